"""One file of boxes: a table with named columns, or MOTChallenge text."""

from pathlib import Path

import polars as pl

from rinktrack.core.files import read_text
from rinktrack.core.tables import BOX_COLUMNS, DETECTIONS, header_line, read_table
from rinktrack.evaluation.formats.mot import read_mot

_REQUIRED = {name: DETECTIONS[name] for name in ("frame", *BOX_COLUMNS)}


def read_boxes_file(path: Path) -> pl.DataFrame:
    """Return at least `frame`, the box columns and `score`, which may be null."""
    suffix = path.suffix.lower()
    if suffix == ".parquet" or (suffix == ".csv" and header_line(read_text(path), BOX_COLUMNS[:1])):
        table = read_table(path, _REQUIRED)
        score = pl.col("score") if "score" in table.columns else pl.lit(None)
        return table.with_columns(score=score.cast(pl.Float64, strict=False))
    return read_mot(path)
