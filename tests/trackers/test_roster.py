import pytest

from rinktrack.core.errors import InputError
from rinktrack.core.people import GOALIE, SKATER
from rinktrack.trackers.people.roster import Listed, Sides, read_roster

ROSTER = [
    Listed(team, number, f"{team}{number}", "G" if number == 30 else "C")
    for team, numbers in (("A", range(20, 38)), ("B", range(30, 48)))
    for number in numbers
]


def read(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "roster.csv")


def test_a_roster_is_read_as_a_spreadsheet_saves_it(tmp_path):
    text = "Lineups\n\nTeam;Number;Name;Kit\nKärpät;07;Åberg, J.;White\n;;;\nKÄRPÄT;9;Ek;\n"
    assert read(tmp_path, text) == [
        Listed("Kärpät", 7, "Åberg, J.", kit="light"),
        Listed("Kärpät", 9, "Ek"),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "lists nobody"),
        ("A,1,x,\nB,1,y,\nC,1,z,", "row 3: 'C' is a third team"),
        ("A,1,x,\nA,1,y,", "row 2: A 1 is also x"),
        ("A,100,x,", "not from 0 to 99"),
        ("A,1,x,home", "kit 'home'"),
        ("A,1,x,dark\nB,1,y,dark", "row 2: one team must be all dark"),
        ("A,1,x,dark\nA,2,y,light", "row 2: one team must be all dark"),
    ],
)
def test_a_faulty_roster_is_refused_with_its_row(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"team,number,name,kit\n{rows}\n")


@pytest.mark.parametrize(
    ("seen", "clubs"),
    [
        ({(0, 45), (1, 21)}, {"dark": "B", "light": "A"}),
        ({(0, 21), (0, 22), (1, 33)}, {"dark": "A", "light": "B"}),
        (set(), {}),
        ({(0, 31), (1, 32), (1, 33)}, {}),  # both teams have these
        ({(0, 21), (0, 45)}, {}),
        ({(0, 21), (0, 22), *((1, number) for number in range(60, 66))}, {}),  # another game
    ],
)
def test_numbers_decide_which_club_is_which_or_leave_it_open(seen, clubs):
    assert Sides.decide(ROSTER, seen).clubs == clubs


def test_one_stated_kit_settles_both_teams():
    roster = [*ROSTER, Listed("B", 99, "x", kit="dark")]
    assert Sides.decide(roster, {(0, 21), (0, 22)}).clubs == {"dark": "B", "light": "A"}


def test_a_goalies_number_is_unlikely_on_a_skater():
    sides = Sides.decide(ROSTER, {(0, 21), (0, 22)})
    assert sides.prior(0, GOALIE).argmax() == 30
    assert sides.prior(0, SKATER)[30] == sides.prior(0, SKATER)[99] < sides.prior(0, SKATER)[21]
