import polars as pl
import pytest
from typer.main import get_command

from rinktrack.analytics.scouting import catalogue
from rinktrack.cli import app

HEADER = "Title,Category,Keywords,Gender,Credit,Terms,Address\n"


def test_the_shipped_catalogue_has_no_duplicates_and_only_real_commands():
    entries = catalogue.read_catalogue()
    assert catalogue.find_duplicates(entries).is_empty()
    named = {command.split()[1] for command in entries["command"].drop_nulls()}
    assert named <= set(get_command(app).commands)


def test_words_and_filters_narrow_the_search():
    entries = catalogue.read_catalogue()

    def titles(*words, **filters):
        return catalogue.search_catalogue(entries, words, **filters)["title"].to_list()

    assert titles("DRAFT", "rank", year=2019) == ["Draft rankings 2019"]
    assert titles("safvenberger") == ["Goal-based performance measures"]
    assert "Their Hockey Counts" in titles(league="ncaa", gender="Women's", category="websites")
    assert "Their Hockey Counts" not in titles(gender="men") + titles("men") + titles(readable=True)
    assert titles("[zzz") == []


@pytest.mark.parametrize("by", ["category", "year"])
def test_counts_cover_every_entry(by):
    entries = catalogue.read_catalogue()
    assert catalogue.count_entries(entries, by)["entries"].sum() == len(entries)


def test_own_entries_are_checked_compared_and_exported(cli, tmp_path):
    own = tmp_path / "own.csv"
    own.write_text(f"{HEADER}=Mine,Website,a;b;c,Women's,Me,MIT,http://www.Pick224.com/women/\n")
    assert (
        "Pick224,'=Mine,address" in cli("datasets", "--catalogue", own, "--duplicates", "--csv")[1]
    )
    cli("datasets", "mine", "--catalogue", own, "-o", tmp_path / "found.csv")
    assert pl.read_csv(tmp_path / "found.csv")["gender"].to_list() == ["women"]
    own.write_text(f"{HEADER}Mine,podcast,a;b;c,,Me,MIT,https://example.org\n")
    status, _, message = cli("datasets", "--catalogue", own)
    assert status == 2
    assert "data row 1 (Mine): category must be" in message
