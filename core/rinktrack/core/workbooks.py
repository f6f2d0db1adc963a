"""Excel workbooks, as the CSV that each sheet would be saved as."""

import csv
import io
import warnings
import zipfile
from datetime import datetime, time, timedelta
from typing import Any

from rinktrack.core.errors import InputError

MAX_UNPACKED_BYTES, MAX_CELLS = 200 * 2**20, 5_000_000
_EXCEL_ROWS = 2**20


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data


def sheets_as_csv(data: bytes, origin: object) -> dict[str, bytes]:
    """Return the visible sheets that hold anything, by name. Formulas give their saved values."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large(origin)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            sheets = {sheet.title: _as_csv(sheet, origin) for sheet in shown}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever damaged XML leads to
        raise InputError(f"{origin}: a damaged workbook; save it again, or as CSV") from error
    return {name: text for name, text in sheets.items() if text.strip(b',"\n')}


def _as_csv(sheet: Any, origin: object) -> bytes:
    text, count = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    sheet.reset_dimensions()  # some programs state them wrongly
    rows: list[list[str]] = []
    for row in sheet.iter_rows():
        count += len(row)
        if count > MAX_CELLS or len(rows) > _EXCEL_ROWS:
            raise _too_large(origin)
        cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(cells)
    width = max(map(len, rows), default=0)
    if width * sum(map(bool, rows)) > MAX_CELLS:
        raise _too_large(origin)
    writer.writerows(row and row + [""] * (width - len(row)) for row in rows)
    return text.getvalue().encode(errors="replace")


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case datetime() as moment:
            return str(moment).removesuffix(" 00:00:00")
        case time(hour=hours, minute=minutes, second=seconds):
            return _clock(3600 * hours + 60 * minutes + seconds, cell.number_format)
        case timedelta() as span:
            return _clock(round(span.total_seconds()), cell.number_format)
        case str() as text:
            return text.replace("\n", " ")
    return str(cell.value)


def _clock(seconds: int, number_format: str) -> str:
    """Excel stores a typed 19:58 as hours and minutes; only its format says how it was typed."""
    if "h" not in number_format.lower():
        return f"{seconds // 60}:{seconds % 60:02}"
    short = f"{seconds // 3600}:{seconds // 60 % 60:02}"
    return f"{short}:{seconds % 60:02}" if "s" in number_format.lower() else short


def _too_large(origin: object) -> InputError:
    limits = f"{MAX_CELLS:,} cells a sheet and {MAX_UNPACKED_BYTES >> 20} MB unpacked"
    return InputError(f"{origin}: a workbook is limited to {limits}; save it as CSV")
