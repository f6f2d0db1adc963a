import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinktrack.core.errors import InputError
from rinktrack.evaluation import read_labels

CLEAN = "1,3,10.5,20,30,40,0.75,-1,-1,-1\n2,3,-11.5,21,30,40,0.5,-1,-1,-1\n"
HEADER = "Frame,ID,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n"
VARIANTS = {
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  " + CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "tabs": CLEAN.replace(",", "\t"),
    "comma and space": CLEAN.replace(",", ", "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "header": HEADER + CLEAN,
    "title": "Game 12, period 2, 2026-10-04\n\n" + HEADER + CLEAN,
    "comments": "# by hand\n" + CLEAN + "# the end\n",
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "float ids": CLEAN.replace(",3,", ".0,3.000e+00,"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,,\n"),
    "quotes": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "seven columns": CLEAN.replace(",-1,-1,-1", ""),
}


def read(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    return read_labels(tmp_path / "a.txt").boxes.drop("line", "role")


@pytest.mark.parametrize("name", VARIANTS)
def test_files_as_people_save_them(tmp_path, name):
    expected = [(1, 3, 10.5, 20, 40.5, 60, 0.75), (2, 3, -11.5, 21, 18.5, 61, 0.5)]
    assert read(tmp_path, VARIANTS[name]).rows() == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (CLEAN + "\n3,3,1O,20,30,40\n", 4),
        (HEADER + CLEAN + "3,3,10,20\n", 4),
        ("l,3,10,20,30,40,1\n" + CLEAN, 1),
        (CLEAN + '3,3,"1,291.5",20,30,40\n', 3),
        (CLEAN + "3,3,10,20,30,40,#DIV/0!\n", 3),
        (CLEAN + "2.5,3,10,20,30,40\n", 3),
        (CLEAN + "3,3.5,10,20,30,40\n", 3),
        (CLEAN + "3,3,10 5,20,30,40\n", 3),
        (CLEAN + "2000000000,3,10,20,30,40\n", 3),
        ("These are my notes.\n", 1),
    ],
)
def test_a_malformed_row_names_its_file_and_line(tmp_path, text, line):
    with pytest.raises(InputError, match=f"a.txt, line {line}: "):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "header", ["id,frame,x,y,w,h", "frame,id,x1,y1,x2,y2", "frame,id,top,left,w,h"]
)
def test_a_header_that_shows_other_columns_is_refused(tmp_path, header):
    with pytest.raises(InputError, match="header"):
        read(tmp_path, f"{header}\n{CLEAN}")


@given(st.text('0123456789,;. \t\n"-e#x', max_size=40), st.integers(0, len(CLEAN)))
def test_any_damage_gives_rows_or_our_own_error(tmp_path_factory, noise, at):
    try:
        rows = read(tmp_path_factory.mktemp("fuzz"), CLEAN[:at] + noise + CLEAN[at:])
    except InputError as error:
        assert "a.txt" in str(error)
    else:
        assert rows["frame"].is_between(0, 10**7).all()
