"""Tables on standard output."""

import polars as pl

from rinktrack.core.tables import spreadsheet_safe


def print_table(table: pl.DataFrame, as_csv: bool, note: str = "") -> None:
    """Print CSV alone, or aligned columns and then the note. No number is ever cut short."""
    if as_csv:
        print(spreadsheet_safe(table).write_csv(), end="")
        return
    with pl.Config(
        tbl_formatting="NOTHING",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_cell_numeric_alignment="RIGHT",
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=-1,
        fmt_str_lengths=1000,
        float_precision=3,
    ):
        print(table)
    if note:
        print(note)
