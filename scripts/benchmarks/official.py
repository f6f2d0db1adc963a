"""Scores from the trackeval package: the reference for the tests, and the peer in benchmarks.

Usage: python official.py SEQUENCES RESULTS BENCHMARK
"""

import contextlib
import io
import sys
from pathlib import Path

import trackeval

_RATIOS = ("HOTA", "DetA", "AssA", "LocA", "MOTA", "MOTP", "IDF1", "IDP", "IDR")
_COUNTS = {"FP": "CLR_FP", "FN": "CLR_FN", "IDSW": "IDSW", "Frag": "Frag", "MT": "MT", "ML": "ML"}


def official_scores(sequences: Path, results: Path, benchmark: str) -> dict[str, dict[str, float]]:
    """Return the metrics under our names, for each sequence and `combined`."""
    layout = {
        "GT_FOLDER": str(sequences),
        "TRACKERS_FOLDER": str(results.parent),
        "TRACKERS_TO_EVAL": [results.name],
        "TRACKER_SUB_FOLDER": "",
        "SKIP_SPLIT_FOL": True,
        "BENCHMARK": benchmark,
        "SEQ_INFO": dict.fromkeys(sorted(folder.name for folder in sequences.iterdir())),
    }
    extras = ("PRINT_RESULTS", "OUTPUT_SUMMARY", "OUTPUT_DETAILED", "PLOT_CURVES", "TIME_PROGRESS")
    with contextlib.redirect_stdout(io.StringIO()):
        evaluator = trackeval.Evaluator(dict.fromkeys(extras, False) | {"LOG_ON_ERROR": None})
        metrics = [
            trackeval.metrics.HOTA(),
            trackeval.metrics.CLEAR(),
            trackeval.metrics.Identity(),
        ]
        output, _ = evaluator.evaluate([trackeval.datasets.MotChallenge2DBox(layout)], metrics)
    scores = {}
    for name, by_class in output["MotChallenge2DBox"][results.name].items():
        groups = by_class["pedestrian"]
        flat = {k: v.mean() for k, v in groups["HOTA"].items() if k in _RATIOS}
        flat |= groups["CLEAR"] | groups["Identity"]
        scores["combined" if name == "COMBINED_SEQ" else name] = {
            ratio: 100 * float(flat[ratio]) for ratio in _RATIOS
        } | {ours: int(flat[theirs]) for ours, theirs in _COUNTS.items()}
    return scores


if __name__ == "__main__":
    print(official_scores(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])["combined"])
