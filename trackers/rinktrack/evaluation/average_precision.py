"""COCO's average precision, computed by pycocotools."""

import contextlib
import io
from typing import Any

import polars as pl

from rinktrack.core.tables import CORNER_AND_SIZE

_SCHEMA = {"role": pl.String, "boxes": pl.Int64} | dict.fromkeys(("AP", "AP50", "AP75"), pl.Float64)


def average_precision(truth: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """Return AP, AP50 and AP75 in percent: one row for `all` people, then one for each role.

    Both tables have `frame`, the box columns and `role`, and `found` has `score`. The row `all`
    pays no heed to roles. True boxes marked `ignored` count neither way.
    """
    rows = [("all", *_evaluate(truth, found))]
    if found["role"].is_not_null().any():
        for role in truth["role"].drop_nulls().unique().sort():
            rows.append((role, *_evaluate(truth.filter(role=role), found.filter(role=role))))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _evaluate(truth: pl.DataFrame, found: pl.DataFrame) -> tuple[float | None, ...]:
    from pycocotools.cocoeval import COCOeval

    count = len(truth) - (int(truth["ignored"].sum()) if "ignored" in truth.columns else 0)
    if not count:
        return 0, None, None, None
    frames = pl.concat([truth["frame"], found["frame"]]).unique().to_list()
    with contextlib.redirect_stdout(io.StringIO()):
        job = COCOeval(_as_coco(truth, frames), _as_coco(found, frames), "bbox")
        job.params.areaRng, job.params.maxDets = [[0, 1e10]], [100]
        job.evaluate()
        job.accumulate()
    by_overlap = 100 * job.eval["precision"].mean(axis=(1, 2, 3, 4))  # 0.5 to 0.95
    return count, by_overlap.mean(), by_overlap[0], by_overlap[5]


def _as_coco(table: pl.DataFrame, frames: list[int]) -> Any:
    from pycocotools.coco import COCO

    *_, width, height = CORNER_AND_SIZE
    notes = table.select(
        id=pl.int_range(1, pl.len() + 1),
        image_id="frame",
        category_id=1,
        bbox=pl.concat_list(CORNER_AND_SIZE),
        area=width * height,
        iscrowd=pl.col("ignored").fill_null(False) if "ignored" in table.columns else False,
        score=pl.col("score").fill_null(1.0),
    )
    coco = COCO()
    coco.dataset = {
        "images": [{"id": frame} for frame in frames],
        "categories": [{"id": 1}],
        "annotations": notes.to_dicts(),
    }
    coco.createIndex()
    return coco
