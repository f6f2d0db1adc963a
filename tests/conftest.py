import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

from rinktrack.cli import main
from rinktrack.pipeline import track
from rinktrack.simulation import Broadcast, write_clip

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests leave the user's cache alone, unless RINKTRACK_CACHE names one."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        folder = os.environ.get("RINKTRACK_CACHE") or shared / "cache"
        patch.setenv("RINKTRACK_CACHE", str(folder))
        yield


@pytest.fixture(scope="session")
def vision():
    """The real footage and labels, which are not part of the project."""
    beside_checkout = Path(__file__).parents[2] / "shared/data/vision"
    folder = Path(os.environ.get("RINKTRACK_VISION_DATA", beside_checkout))
    if not folder.is_dir():
        pytest.skip("needs the real data; set RINKTRACK_VISION_DATA")
    return folder


@pytest.fixture
def unpack(vision, tmp_path):
    def unpack(name):
        with tarfile.open(vision / f"{name}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        return tmp_path / name

    return unpack


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Three simulated seconds as a sequence folder, with video.mp4 and exact labels."""
    return write_clip(
        Broadcast(seed=3, duration_s=3), tmp_path_factory.mktemp("clips") / "game"
    ).parent


@pytest.fixture(scope="session")
def clip_run(clip, tmp_path_factory):
    return track(clip, tmp_path_factory.mktemp("runs"))


@pytest.fixture
def cli(capsys):
    """Run a command in this process; return its exit status, output and messages."""

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, words)))
        return stop.value.code or 0, *capsys.readouterr()

    return run
