import pytest

from made_games import scraper_season
from rinktrack.analytics.ingesting import ingest


@pytest.fixture
def load(tmp_path):
    return lambda *paths, **options: ingest(paths, tmp_path / "games", **options).games


@pytest.fixture(scope="session")
def made_season(tmp_path_factory):
    """Forty games in which player 100 helps and player 205 harms."""
    folder = tmp_path_factory.mktemp("season")
    path = scraper_season(folder / "season.csv", 40, skill={100: 0.05, 205: -0.05})
    return ingest(path, folder / "games").games


@pytest.fixture(scope="session")
def real(vision):
    folder = vision.parent / "analytics"
    if not folder.is_dir():
        pytest.skip("needs the real analytics data beside the vision data")
    return folder
