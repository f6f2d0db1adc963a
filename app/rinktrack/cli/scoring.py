"""The `eval` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from rinktrack.cli.options import Overwrite, check_writable
from rinktrack.core.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from rinktrack.evaluation import Scores


def evaluate(
    truth: Annotated[Path, Argument(help="A label file, a sequence or a folder of sequences.")],
    results: Annotated[list[Path], Argument(help="A file, a run or a folder for each tracker.")],
    benchmark: Annotated[
        str | None, Option(help="MOT15, MOT16, MOT17, MOT20, SportsMOT, DanceTrack or plain.")
    ] = None,
    frames: Annotated[
        str | None, Option(help="all or labelled; else the labelled stretch.")
    ] = None,
    by: Annotated[str | None, Option(help="An identity is a `stay` in view or a `person`.")] = None,
    sequences: Annotated[
        Path | None, Option(help="A file that lists the sequences to score.")
    ] = None,
    shift_truth: Annotated[int | None, Option(help="Add this to the truth's frames.")] = None,
    shift_result: Annotated[int | None, Option(help="Add this to the result's frames.")] = None,
    detections: Annotated[bool, Option("--detections", help="Give COCO's AP; ignore ids.")] = False,
    pan: Annotated[bool, Option("--pan", help="Count the switches that pans cause.")] = False,
    delta: Annotated[int | None, Option(min=0, help="δ in frames; by default 1.33 s.")] = None,
    switches: Annotated[Path | None, Option(help="List every switch in this table file.")] = None,
    chart: Annotated[Path | None, Option(help="Draw the pan analysis in this file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Score trackers with HOTA, CLEAR and Identity, or detections with AP."""
    from rinktrack import evaluation
    from rinktrack.cli.tables import print_table

    options: dict[str, Any] = {
        "benchmark": benchmark,
        "frames": frames,
        "by": by,
        "sequences": sequences,
    }
    options |= {"shift_truth": shift_truth, "shift_result": shift_result, "delta_frames": delta}
    if as_json and as_csv:
        raise InputError("choose one of --json and --csv")
    if (len(results) > 1 or detections) and (pan or switches or chart):
        raise InputError("--pan, --switches and --chart go with the tracks of one result")
    for path in filter(None, (switches, chart)):
        check_writable(path, overwrite)

    document: dict[str, Any]
    if detections:
        if len(results) > 1:
            raise InputError("--detections scores one result at a time")
        table = evaluation.evaluate_detections(truth, results[0], **options)
        by_role = {row.pop("role"): row for row in table.to_dicts()}
        document, note = {"combined": by_role.pop("all"), "roles": by_role}, ""
    else:
        scores = evaluation.evaluate_many(truth, results, **options)
        first = next(iter(scores.values()))
        _write_files(first, switches, chart)
        table, document = _present(scores, pan)
        note = _describe(first)
    if as_json:
        print(json.dumps(document, indent=2))
    else:
        print_table(table, as_csv, note)


def _write_files(scores: Scores, switches: Path | None, chart: Path | None) -> None:
    from rinktrack.core.tables import write_table
    from rinktrack.evaluation.charts import save_pan_charts

    if switches:
        write_table(scores.switches(), switches)
    if chart:
        save_pan_charts(scores, chart)


def _present(scores: dict[str, Scores], pan: bool) -> tuple[pl.DataFrame, dict[str, Any]]:
    from rinktrack.evaluation import comparison_table

    if len(scores) > 1:
        return comparison_table(scores), {"trackers": {n: s.as_dict() for n, s in scores.items()}}
    (only,) = scores.values()
    if not pan:
        return only.table(), only.as_dict()
    table = only.pan_switches()
    return table, only.as_dict() | {
        "pan": table.to_dicts(),
        "pan_curve": only.pan_curve().to_dicts(),
    }


def _describe(scores: Scores) -> str:
    """Say which rules and which frames were used."""
    sequences = list(scores.sequences.values())
    rules = ", ".join(sorted({sequence.rules for sequence in sequences}))
    lines = [f"Scored {sum(s.frames.count for s in sequences):,} frames by the {rules} rules."]
    for sequence in sequences:
        scored = sequence.frames
        if len(sequences) == 1 or scored.result_boxes_left_out:
            lines.append(
                f"{sequence.name}: {scored.count:,} frames, {scored.first} to {scored.last}."
            )
    return "\n".join(lines)
