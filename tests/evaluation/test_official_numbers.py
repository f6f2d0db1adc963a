import motmetrics
import numpy as np
import pytest
from official import official_scores

from mot_files import write_rows, write_sequence
from rinktrack.core import boxes
from rinktrack.evaluation import evaluate, to_motmetrics

LENGTH = 30
MOTMETRICS_NAMES = {"num_false_positives": "FP", "num_misses": "FN", "num_switches": "IDSW"}


def random_scene(rng, grid_px=0.0, with_classes=False):
    """A crowd with gaps, swaps, doubles and empty frames. On a coarse grid, overlaps tie."""
    truth, result = [], []
    count = rng.integers(1, 9)
    classes = rng.choice([1, 1, 1, 1, 2, 3, 6, 7, 8, 12], count) if with_classes else [1] * count
    box = np.hstack([rng.uniform(-20, 60, (count, 2)), rng.uniform(25, 50, (count, 2))])
    reported_id = np.arange(count) * 2
    for frame in range(1, LENGTH + 1):
        box[:, :2] += rng.normal(0, 3, (count, 2))
        if rng.random() < 0.15:
            reported_id = np.roll(reported_id, 1) + 100 * rng.integers(2)
        for person in rng.permutation(count) if rng.random() < 0.93 or frame == 1 else ():
            if rng.random() < 0.85 or frame == 1:
                flag = int(classes[person] == 1 and (not with_classes or rng.random() < 0.9))
                truth.append(
                    (frame, person + 1, *snap(box[person], grid_px), flag, classes[person], 1)
                )
        for person in rng.permutation(count) if rng.random() < 0.93 else ():
            for double in range(rng.choice(3, p=[0.15, 0.65, 0.2])):
                seen = snap(box[person] + rng.normal(0, 4, 4), grid_px)
                result.append((frame, reported_id[person] + double, *seen, 1, -1, -1, -1))
    return truth, result


def snap(values, grid_px):
    return np.round(values / grid_px) * grid_px if grid_px else values


@pytest.mark.parametrize("rules", ["MOT15", "MOT16", "MOT17", "MOT20"])
@pytest.mark.parametrize("grid_px", [0, 1, 20])
def test_every_metric_equals_trackeval_on_random_scenes(tmp_path, rules, grid_px):
    for index in range(25):
        rng = np.random.default_rng([int(rules[3:]), grid_px, index])
        truth, result = random_scene(rng, grid_px, with_classes=index % 2)
        write_sequence(tmp_path / f"truth/s{index}", truth, LENGTH)
        write_rows(tmp_path / f"result/s{index}.txt", result if index else [])
    folders = tmp_path / "truth", tmp_path / "result"
    official = official_scores(*folders, rules)
    ours = evaluate(*folders, benchmark=rules).table().to_dicts()
    assert len(ours) == len(official) == 26
    for row in ours:
        name = row.pop("sequence")
        assert row == pytest.approx(official[name], abs=1e-6), name


def motmetrics_scores(accumulator):
    summary = motmetrics.metrics.create().compute(
        accumulator, [*MOTMETRICS_NAMES, "mota", "motp", "idf1", "idp", "idr"]
    )
    row = summary.iloc[0]
    ratios = {name.upper(): 100 * row[name] for name in ("mota", "idf1", "idp", "idr")}
    counts = {ours: row[theirs] for theirs, ours in MOTMETRICS_NAMES.items()}
    return ratios | counts | {"MOTP": 100 * (1 - row["motp"])}


def motmetrics_by_itself(truth, result):
    accumulator = motmetrics.MOTAccumulator(auto_id=True)
    for frame in range(1, LENGTH + 1):
        sides = [
            np.array([r[:6] for r in rows if r[0] == frame]).reshape(-1, 6)
            for rows in (truth, result)
        ]
        iou = boxes.iou_matrix(*(np.hstack([s[:, 2:4], s[:, 2:4] + s[:, 4:]]) for s in sides))
        accumulator.update(sides[0][:, 1], sides[1][:, 1], np.where(iou >= 0.5, 1 - iou, np.nan))
    return motmetrics_scores(accumulator)


def test_motmetrics_gets_our_numbers_from_our_accumulator_and_by_itself(tmp_path):
    agreements = 0
    for seed in range(30):
        truth, result = random_scene(np.random.default_rng(seed))
        folders = tmp_path / f"{seed}/truth", tmp_path / f"{seed}/result"
        write_sequence(folders[0] / "s", truth, LENGTH)
        write_rows(folders[1] / "s.txt", result)
        scores = evaluate(*folders, frames="all")
        from_ours = motmetrics_scores(to_motmetrics(scores.sequences["s"]))
        ours = {name: scores.combined[name] for name in from_ours}
        assert from_ours == pytest.approx(ours, abs=1e-6)
        alone, official = (
            motmetrics_by_itself(truth, result),
            official_scores(*folders, "MOT15")["s"],
        )
        agreed = [name for name in alone if alone[name] == pytest.approx(official[name])]
        assert {"IDF1", "IDP", "IDR"} <= set(agreed)
        assert [ours[name] for name in agreed] == pytest.approx([alone[name] for name in agreed])
        agreements += "MOTA" in agreed
    assert agreements >= 5


@pytest.mark.parametrize("rules", ["MOT17", None])
@pytest.mark.parametrize(
    ("split", "tracker", "published"),
    [
        ("train", "MPNTrack", [61.766, 63.764, 71.271, 158]),
        ("val_half", "BoostTrack", [68.525, 75.454, 81.396, 116]),
    ],
)
def test_published_mot17_scores(unpack, rules, split, tracker, published):
    mot17 = unpack("mot17")
    scores = evaluate(mot17 / split, mot17 / "results" / split / tracker, benchmark=rules)
    assert [
        round(scores.combined[name], 3) for name in ("HOTA", "MOTA", "IDF1", "IDSW")
    ] == published
