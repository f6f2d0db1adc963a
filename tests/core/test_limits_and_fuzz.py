"""Any file gives a result or one of our own messages, and one past a limit is refused."""

import json
import re
import warnings
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rinktrack.analytics.readers.reading import read_paths
from rinktrack.analytics.scouting.draft import read_rankings
from rinktrack.analytics.scouting.habits import read_microstats
from rinktrack.core import workbooks
from rinktrack.core.errors import InputError, InputWarning
from rinktrack.core.picture_size import upright_size
from rinktrack.core.rink import NHL
from rinktrack.core.settings import read_toml
from rinktrack.core.table_reader import read_table
from rinktrack.cv.mapping.point_pairs import read_point_pairs
from rinktrack.evaluation import read_labels
from rinktrack.pipeline.corrections import read_corrections
from rinktrack.trackers.people.roster import read_roster

BOX = '<box frame="0" outside="0" xtl="1" ytl="2" xbr="3" ybr="4"/>'
TRACK = f'<track id="0" label="skater">{BOX}</track>'
CVAT = f"<annotations><meta><task><size>3</size></task></meta>{TRACK}</annotations>"
COCO = json.dumps(
    {
        "images": [{"id": 1, "frame_id": 1, "file_name": "a.jpg", "width": 9, "height": 9}],
        "categories": [{"id": 1, "name": "skater"}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 2, 3, 4], "attributes": {}}],
    }
)
SAMPLES = {
    "roster.csv": (read_roster, 'team,number,name,kit\nA,7,"Ek, J.",dark\nB,9,Aho,\n'),
    "fixes.csv": (read_corrections, "action;track_id;frame;name\nsplit;1;5;\nname;2;;Ek\n"),
    "points.csv": (read_point_pairs, "u_px,v_px,x_m,y_m\n0,9,-5,-5\n9,9,5,-5\n8,1,5,5\n1,1,-5,5\n"),
    "ranks.csv": (read_rankings, "player,2023-05-13,1 June 2023\nAnn,1,2\nBea,2,T-1\n"),
    "lists.csv": (read_rankings, "One,Two\nAnn,Bea\nBea,Ann\n"),
    "stats.csv": (read_microstats, "player,toi,shots,cf/60\nAnn,7:30,1,8.5\n"),
    "boxes.csv": (read_labels, "frame,x1_px,y1_px,x2_px,y2_px,role\n1,1,2,3,4.5,skater\n"),
    "mot.txt": (read_labels, "1,3,10.5,20,30,40,1\n2,3,11,21,30,40,1\n"),
    "cvat.xml": (read_labels, CVAT),
    "coco.json": (read_labels, COCO),
    "settings.toml": (read_toml, "[online]\ndrop_after_s = 1.5\nsizes = [1, 2]\n"),
    "positions.csv": (
        lambda path: list(read_paths([path], NHL)),
        "date,time_s,x_m,y_m,role,team,player_id\n2024-10-25,0.5,1,2,skater,A,7\n",
    ),
}
NOISE = st.sampled_from(
    [*'",;\t\n\r .-0[]{}<>#é\x00', "", "null", "NaN", "inf", "1e999", "9" * 25, "-1", "^a$", "*"]
)


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=st.lists(st.tuples(st.integers(0, 200), NOISE, st.booleans()), max_size=3))
def test_a_damaged_file_gives_a_result_or_our_own_error(tmp_path_factory, name, edits):
    read, text = SAMPLES[name]
    parts = re.findall(r"(?s)\w+|.", text)
    for place, noise, replaces in edits:
        start = place % len(parts)
        parts[start : start + replaces] = [noise]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes("".join(parts).encode())
    allowed = [InputError] if edits else []
    with suppress(*allowed), warnings.catch_warnings(action="ignore", category=InputWarning):
        assert read(path) is not None


@given(st.integers(0, 10**4), st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook_gives_a_result_or_our_own_error(small_workbook, place, noise):
    data = bytearray(small_workbook.read_bytes())
    data[place % len(data) : place % len(data) + len(noise)] = noise
    with suppress(InputError):
        assert workbooks.sheets_as_csv(bytes(data), "").keys() <= {"Sheet"}


@pytest.fixture(scope="module")
def small_workbook(tmp_path_factory):
    book, path = openpyxl.Workbook(), tmp_path_factory.mktemp("book") / "book.xlsx"
    book.active.append(["player", "rank"])
    book.save(path)
    return path


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
PAST_A_LIMIT = {
    "laughs.xml": (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>', "DOCTYPE"),
    "deep.xml": ("<annotations>" + "<a>" * 10**5, "nested more than 50"),
    "long.xml": (CVAT.replace(">3<", ">2000000000<"), "frames must be"),
    "full.xml": (CVAT.replace(">3<", ">9000000<"), "more than 5,000,000 boxes"),
    "deep.json": ("[" * 10**5, "not a COCO file"),
    "late.json": (COCO.replace('"frame_id": 1', '"frame_id": 2000000000'), "frames must be"),
    "late.csv": ("frame,x1_px,y1_px,x2_px,y2_px\n2000000000,1,2,3,4\n", "frames must be"),
    "wide.csv": ("frame,x1_px,y1_px,x2_px,y2_px" + "," * 6000, "5,000 columns"),
    "crowd.txt": ("7,-1,1,2,3,4\n" * 5001, "frame 7 has over 5,000 boxes"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_labels_past_a_limit_are_refused(tmp_path, name):
    text, message = PAST_A_LIMIT[name]
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / name)


def test_a_huge_picture_is_refused_by_its_header(tmp_path):
    Image.new("1", (16_385, 1)).save(tmp_path / "wide.png")
    with pytest.raises(InputError, match="too large"):
        upright_size(tmp_path / "wide.png")


def test_a_workbook_that_unpacks_to_too_much_is_refused(small_workbook, tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10**5)
    (path := tmp_path / "big.xlsx").write_bytes(small_workbook.read_bytes())
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", " " * 10**5)
    with pytest.raises(InputError, match="a workbook is limited"):
        read_table(path, {})


def test_yaml_runs_no_code_and_expands_no_aliases(tmp_path):
    Image.new("L", (8, 8)).save(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(12))
    call = f"!!python/object/apply:os.mkdir ['{tmp_path / 'ran'}']"
    for text in (f"a0: &a0 x\n{aliases}names: *a12", f"names: [{call}]"):
        (tmp_path / "data.yaml").write_text(text)
        with pytest.raises(InputError, match="`names` entry"):
            read_labels(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_deep_settings_are_refused(tmp_path):
    (tmp_path / "deep.toml").write_text("a = " + "[" * 10**5)
    with pytest.raises(InputError, match="not valid TOML"):
        read_toml(tmp_path / "deep.toml")
