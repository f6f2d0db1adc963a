"""The manual's examples run, in a folder that holds the files which they name."""

import pkgutil
import re
import shlex
import shutil
import tarfile
import textwrap
from pathlib import Path

import pytest
from typer.main import get_command

from made_games import scraper_season
from rinktrack.analytics.ingesting import ingest
from rinktrack.cli import app
from rinktrack.cv.models import SHIPPED_MODELS
from rinktrack.labelling import convert
from rinktrack.pipeline import detect, track
from rinktrack.simulation import Broadcast, write_clip

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CARDS = sorted(ROOT.glob("*/rinktrack/*/weights/*/README.md"))
# These take minutes, a cluster or a real game. They are only parsed here, and have their own tests.
HEAVY = re.compile(
    r"^(train|draft|compare sequences|habits (rate|score|microstats))|--ray|--clock|INPUT"
    r"|analyze (passes|value) games"
)


def found(pattern, pages):
    texts = (page.read_text(encoding="utf-8") for page in pages)
    return list(dict.fromkeys(m for text in texts for m in re.findall(pattern, text, re.M | re.S)))


COMMANDS = found(r"(?:^    |^(?=rinktrack \w+ [^\n]* (?:-o|#) ))rinktrack ([^\n]+)", PAGES)
PROGRAMS = found(r"^```python\n(.*?)^```", PAGES)


def block_starting(text):
    (block,) = found(rf"^(?:    |```\w+\n)({re.escape(text)}.*?)(?:\n\n(?=\S)|^```)", PAGES)
    return textwrap.dedent(block).replace("\n    ", "\n") if "," in text else block


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    home = tmp_path_factory.mktemp("manual")
    clip = write_clip(Broadcast(3, 0.5), home / "MOT17/train/MOT17-02-FRCNN").parent
    run = track(shutil.copy(clip / "video.mp4", home / "game.mp4"), home / "runs").folder
    copies = {
        clip: [f"sequences/{game}_001" for game in ("one", "two", "three")],
        clip / "video.mp4": ["practice.mp4"],
        clip / "gt/gt.txt": ["gt.txt"],
        run: ["runs/clip", "runs/demo"],
        run / "mot.txt": ["result.txt", *(f"results/{name}/{clip.name}.txt" for name in "ab")],
        SHIPPED_MODELS / "centre-point": ["models/mine"],
        SHIPPED_MODELS / "reid": ["models/reid"],
    }
    for source, names in copies.items():
        for name in names:
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            source.copy(home / name, preserve_metadata=True)
    for name in ("labels.xml", "corrected.xml"):
        convert(clip / "gt/tracks.parquet", home / name, video=home / "game.mp4")
    detect(home / "game.mp4").write_parquet(home / "boxes.parquet")
    for name in ("season", "shifts"):
        (home / name).mkdir()
        season = scraper_season(home / name / "plays.csv", 2)
    with tarfile.open(home / "season.tar.xz", "w:xz") as archive:
        archive.add(season, season.name)
    ingest(season, home / "games")
    (home / "fixes.csv").write_text("action,track_id,name\nname,1,A. Centre\n")
    (home / "roster.csv").write_text(block_starting("team,number,name"))
    (home / "points.csv").write_text(block_starting("u_px,v_px"))
    (home / "mine.py").write_text(next(p for p in PROGRAMS if p.startswith("# mine.py")))
    return home


@pytest.fixture
def home(files, tmp_path, monkeypatch):
    monkeypatch.chdir(files.copy(tmp_path / "home", preserve_metadata=True))


@pytest.mark.parametrize("command", [c for c in COMMANDS if not HEAVY.search(c)])
def test_a_command_runs(command, home, cli):
    words = shlex.split(command.replace("--frame 120", "--frame 12"), comments=True)
    words = [str(path) for word in words for path in (Path().glob(word) if "*" in word else [word])]
    if words[0] == "track":
        shutil.rmtree("runs")
        words += ["--end", "0.1"]
    if words[0] == "detect":
        Path(words[-1]).unlink()
    status, _, messages = cli(*words)
    assert status == 0, messages


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.splitlines()[0][:60])
def test_a_program_runs(program, home):
    exec(
        program.replace("duration_s=20", "duration_s=0.2").replace("=3.5", "=0.1"),
        names := {"my_frames": []},
    )
    assert len(names) > 2


def test_every_other_command_has_real_options():
    in_cards = found(r"`rinktrack (train \w+ [A-Z][^`]+)`", CARDS)
    for line in (*filter(HEAVY.search, COMMANDS), *in_cards):
        command, words = get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context(command.name, words).params


def test_every_link_leads_somewhere():
    for page in (*PAGES, *CARDS):
        for link in found(r"\]\((?!http)([^)\n]+)\)", [page]):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), f"{page}: {link}"
            if anchor:
                titles = (t.lower() for t in found(r"^#+ ([^\n]+)", [target]))
                slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in slugs, f"{page}: {link}"


def test_every_papers_function_exists():
    names = found(
        r"`((?:pipeline|trackers|evaluation|analytics)\.[\w.]+)`", [ROOT / "docs/papers.md"]
    )
    assert len(names) > 15
    assert all(pkgutil.resolve_name(f"rinktrack.{name}") for name in names)
