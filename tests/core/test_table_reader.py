import datetime
import unicodedata

import openpyxl
import polars as pl
import pytest

from rinktrack.core.dates import date_readings
from rinktrack.core.errors import InputError, InputWarning
from rinktrack.core.number_files import read_number_rows
from rinktrack.core.settings import Settings, override
from rinktrack.core.table_reader import read_table

SCHEMA = {"full_name": pl.String(), "number": pl.Int64(), "x_m": pl.Float64()}
ROWS = [("Åberg, Jan", 7, -10.5), ("Sean O'Neil", 30, 1200.25)]
CLEAN = 'full_name,number,x_m\n"Åberg, Jan",7,-10.5\nSean O\'Neil,30,1200.25\n'
VARIANTS = {
    "semicolons": "full_name;number;x_m\nÅberg, Jan;7;-10,5\nSean O'Neil;30,0;1200,25\n",
    "tabs": "full_name\tnumber\tx_m\nÅberg, Jan\t7\t-10.5\nSean O'Neil\t30\t1.20025e3",
    "quoted decimal commas": CLEAN.replace("-10.5", '"-10,5"').replace("1200.25", '"1200,25"'),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "words": CLEAN.replace("full_name,number,x_m", "Full Name ,NUMBER,X (m)"),
    "padded": 'number, x_m, full_name\n 7 , -10.5, "Åberg, Jan"\n30, 1200.25, Sean O\'Neil \n',
    "title": "sep=,\nLineups, period 2\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "totals": CLEAN + "Total,37,1189.75\n",
    "fence": f"```csv\n{CLEAN}```\n",
    "repeated header": CLEAN.replace("Sean", "full_name,number,x_m\nSean"),
    "loose accents": unicodedata.normalize("NFD", CLEAN),
    "typographic": CLEAN.replace("-", "−").replace("'", "\u2019").replace(" ", "\xa0"),
}


def read(folder, text, **options):
    (folder / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_table(folder / "t.csv", SCHEMA, **options).select(SCHEMA.keys()).rows()


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


@pytest.mark.parametrize("name", VARIANTS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    assert read(tmp_path, VARIANTS[name]) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("number", "nubmer"), "should 'nubmer' be 'number'"),
        (CLEAN.replace('"', ""), "row 1: has more cells than the header"),
        (CLEAN.replace('Jan"', "Jan"), "quotation mark is not closed"),
        (CLEAN.replace("1200.25", '"1,200"'), "row 2: x_m '1,200' .* between thousands"),
        (VARIANTS["semicolons"].replace("1200,25", "1.200"), "row 2: x_m '1.200'"),
        (CLEAN.replace(",7,", ",7.5,"), "row 1: number '7.5' is not a whole number"),
        (CLEAN.replace(",7,", ",n/a,"), "row 1: number is empty"),
        (CLEAN.replace("x_m", "x_m,X m"), "2 columns for 'x_m'"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("", "is empty"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_column_may_have_another_name(tmp_path):
    assert read(tmp_path, CLEAN.replace("number", "#"), also_called={"number": ["#"]}) == ROWS


def test_a_misspelt_optional_column_is_pointed_out(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN.replace("number", "numbers"), encoding="utf-8")
    with pytest.warns(InputWarning, match="'numbers' is not used; did you mean 'number'"):
        read_table(tmp_path / "t.csv", SCHEMA, ["x_m"])


def test_a_workbooks_table_is_found_on_whichever_sheet_holds_it(tmp_path):
    table = [["Lineups"], [], [None, "Full\nname", "Number", "x_m"], *([None, *r] for r in ROWS)]
    path = workbook(tmp_path, notes=[["Made in May"]], players=table)
    assert read_table(path, SCHEMA).select(SCHEMA.keys()).rows() == ROWS
    with pytest.raises(InputError, match="a table on each of home, away"):
        read_table(workbook(tmp_path, home=table, away=table), SCHEMA)


def test_a_workbooks_dates_clocks_and_bare_numbers(tmp_path):
    rows = [["day", "toi"], [datetime.date(2024, 10, 25), datetime.time(0, 19, 58)]]
    assert read_table(workbook(tmp_path, a=rows), {}).rows() == [("2024-10-25", "0:19:58")]
    numbers = read_number_rows(workbook(tmp_path, a=[["Boxes"], [1, 2.5]]), 2, 2, "a, b")
    assert (numbers.values.tolist(), numbers.line.tolist()) == ([[1, 2.5]], [2])


@pytest.mark.parametrize(
    "text", ["2024-10-25 19:00", "25.10.24", "10/25/2024", "25 Oct 2024", "20241025", "45590"]
)
def test_dates_in_other_spellings(text):
    assert {days[0] for days in date_readings([text], "").values()} == {datetime.date(2024, 10, 25)}


class Inner(Settings):
    drop_after_s: float = 1


class Outer(Settings):
    online: Inner = Inner()


@pytest.mark.parametrize(
    ("values", "meant"),
    [
        ({"online": {"Drop-after": 2}}, "online.drop_after_s"),
        ({"drop_after_s": 2}, "online.drop_after_s"),
        ({"onlin": {"drop_after_s": 2}}, "online"),
    ],
)
def test_a_misspelt_or_misplaced_setting_suggests_the_right_one(values, meant):
    with pytest.raises(InputError, match=f"no such setting; did you mean '{meant}'"):
        override(Outer(), values, "mine.toml")
