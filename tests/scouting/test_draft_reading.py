from datetime import date

import numpy as np
import pytest

from rinktrack.analytics.scouting.draft import read_rankings
from rinktrack.analytics.scouting.names import near_duplicates
from rinktrack.core.errors import InputError, InputWarning

LAYOUTS = {
    "lists": {
        "a 2023-05-13.txt": "Ann Aho\r\nBea Berg\r\n\r\nCy Cole\r\n",
        "b_2023-05-13.txt": "Final list\n1. Bea Berg\n2. Ann Aho\n",
    },
    "sheets": {
        "a 13 May 2023.csv": "Rank,Name,Age\n1,Ann Aho,18\n3,Cy Cole,17\n2,Bea Berg,18\n",
        "b May 13, 2023.csv": "Bea Berg\nAnn Aho\n",
    },
    "wide": {
        "r.csv": 'Skater,Height,Weight,5/13/2023,5/13/2023\nAnn Aho,"5\' 9""",170,1,2\n'
        "Bea Berg,,160,2,1\nCy Cole,,150,3\n"
    },
    "untidy": {
        "r.csv": "Our lists\n\nPLAYER;A 13.5.2023;B 13.5.2023\nCy Cole;3,0;NR\n;;\n"
        " Ann Aho ;1;2\nBea Berg;2;1\n"
    },
    "names down": {
        "r.csv": "Rank,A 2023-05-13,B 2023-05-13\n1,Ann Aho,Bea Berg\n2,Bea Berg,Ann Aho\n"
        "3,Cy Cole,\n"
    },
    "long": {
        "r.csv": "source,date,player,rank\nA,2023-05-13,Ann Aho,1\nB,2023-05-13,Ann Aho,2\n"
        "A,2023-05-13,Bea Berg,2\nB,2023-05-13,Bea Berg,1\nA,2023-05-13,Cy Cole,3\n"
    },
}


def read(folder, files, **options):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return read_rankings(folder, **options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_rankings(tmp_path, layout):
    rankings = read(tmp_path, LAYOUTS[layout])
    assert rankings.players == ["Ann Aho", "Bea Berg", "Cy Cole"]
    np.testing.assert_equal(rankings.ranks, [[1, 2, 3], [2, 1, np.nan]])
    assert rankings.dates == [date(2023, 5, 13)] * 2


def test_undated_columns_are_told_from_measurements_and_keep_ties(tmp_path):
    text = "player,Games,mass,A,B\nAnn Aho,3,170,1,T-1\nBea Berg,2,160,2,T-1\nCy Cole,1,150,3,3\n"
    rankings = read(tmp_path, {"r.csv": text})
    assert rankings.ranks.tolist() == [[1, 2, 3], [1, 1, 3]]
    assert rankings.dates is None


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"r.csv": "player,2023-05-01\nAnn,1\nBea,two\n"}, "'two' for Bea is not a rank"),
        ({"r.txt": "Ann\nBea\nAnn\n"}, "ranks 'Ann' twice"),
        ({"r.csv": "player,3/4/2023,5/4/2023\nAnn,1,2\nBea,2,1\n"}, "--day-first"),
        ({"r.csv": "player,2023-02-30\nAnn,1\nBea,2\n"}, "cannot read the date"),
        ({"2023-05-01.txt": "Ann\nBea\n", "b.txt": "Bea\nAnn\n"}, "b.txt.* has no date"),
        ({"r.csv": "Ann,Bea\nBea,Ann\nCy,Cy\nDi,Di\n"}, "must have a header"),
        ({}, "holds no ranking"),
    ],
)
def test_mistakes_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)


def test_one_clear_date_or_an_option_settles_the_order(tmp_path):
    clear = read(tmp_path, {"r.csv": "player,3/4/23,13/4/23\nAnn,1,2\nBea,2,1\n"})
    assert clear.dates == [date(2023, 4, 3), date(2023, 4, 13)]
    told = read(tmp_path, {"r.csv": "player,3/4/2023\nAnn,1\nBea,2\n"}, day_first=False)
    assert told.dates == [date(2023, 3, 4)]


def test_similar_names_are_reported_and_merged_only_on_request(tmp_path):
    files = {"a.txt": "Cam York\nAnn Aho\n", "b.txt": "Ann Aho\nCameron York\n"}
    with pytest.warns(InputWarning, match="'Cam York' and 'Cameron York' are kept as two"):
        assert len(read(tmp_path, files).players) == 3
    files["same.csv"] = "name,same_as\nCameron York,Cam York\n"
    assert read(tmp_path, files, aliases=tmp_path / "same.csv").players == ["Ann Aho", "Cam York"]


def test_near_duplicates():
    for pair in ("Danil But", "Daniil But"), ("ŠALÉ, EDUARD", "Eduard Sale"):
        assert near_duplicates(pair) == [(0, 1)]
    assert not near_duplicates(["Jack Hughes", "Luke Hughes", "Player 11", "Player 12"])
