"""Filling the pages in web/, with their scripts, tables and arrays inside them."""

import base64
import io
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import jinja2
import numpy as np
import polars as pl
from numpy.typing import NDArray

from rinktrack.core import figures
from rinktrack.core.tables import spreadsheet_safe

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = ("blue", "orange", "green", "vermilion", "ink", "grey", "faint")


class Column(NamedTuple):
    title: str
    style: Literal["text", "number", "signed", "percent", "clock"] = "text"
    digits: int = 0
    meaning: str = ""


def render(template: str, **context: Any) -> str:
    """Everything in `context` is escaped, and its `data` reaches the scripts as DATA."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("web")),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    colours = {name: getattr(figures, name.upper()) for name in _COLOURS}
    return pages.get_template(template).render(
        context, colours=colours, version=version("rinktrack")
    )


def page_table(table: pl.DataFrame, columns: dict[str, Column]) -> dict[str, Any]:
    """The page shows those of `columns` that hold anything, and its CSV has all of the table."""
    floats = pl.col(pl.Float32, pl.Float64)
    table = table.with_columns(pl.when(floats.is_finite()).then(floats.cast(pl.Float64).round(5)))
    shown = [name for name in columns if name in table.columns and table[name].count()]
    return {
        "columns": [columns[name]._asdict() for name in shown],
        "rows": table.select(shown).cast({pl.Date: pl.String}).rows(),
        "csv": spreadsheet_safe(table).write_csv(),
        "groups": None,
    }


def page_picture(ax: Axes) -> str:
    """Return the figure as the address of an image, which no text in it can break out of."""
    image = io.BytesIO()
    figures.figure_of(ax).savefig(image, format="svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def packed(**arrays: NDArray[Any]) -> dict[str, dict[str, str]]:
    """Encode arrays for JavaScript's typed ones, which hold a game in a fraction of JSON's size."""
    return {
        name: {
            "type": array.dtype.name.capitalize(),
            "base64": base64.b64encode(np.ascontiguousarray(array).tobytes()).decode(),
        }
        for name, array in arrays.items()
    }
