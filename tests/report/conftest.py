import shutil

import polars as pl
import pytest

HOSTILE = '=<script>document.title = "ran"</script><img src=x>'
_FLAGS = "gpu quic background-networking component-update sync"


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def run_folder(clip_run, tmp_path_factory):
    """A run in a folder with an awkward name, whose most seen player has a hostile one."""
    folder = shutil.copytree(clip_run.folder, tmp_path_factory.mktemp("report") / "erä #1 50%")
    most_seen = clip_run.tracks.filter(role="skater")["player_id"].mode().min()
    name = pl.when(pl.col("player_id") == most_seen).then(pl.lit(HOSTILE))
    clip_run.tracks.with_columns(name=name).write_parquet(folder / "tracks.parquet")
    return folder


@pytest.fixture(scope="session")
def browser():
    driver = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    with driver.sync_playwright() as playwright:
        flags = [f"--disable-{flag}" for flag in _FLAGS.split()]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Open a page from disk. The test fails on any console error or network request."""
    faults, page = [], browser.new_page(viewport={"width": 1366, "height": 768})
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    local = ("file:", "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))

    def visit(path):
        page.goto(path.absolute().as_uri())
        return page

    yield visit
    page.close()
    assert faults == []
