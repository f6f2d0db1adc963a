import json
import shutil

import numpy as np
import polars as pl
import pytest

from rinktrack.analytics.passing import lanes_by_frame
from rinktrack.analytics.value import open_value_model, value_curve
from rinktrack.report import write_report
from rinktrack.report.clip import motion

PLACES = """() => [...document.querySelectorAll("#map .person")].map((person) => {
    const { e, f } = person.transform.baseVal[0].matrix;
    return [Number(person.dataset.track), e, -f];
})"""


@pytest.fixture(scope="module")
def report(run_folder):
    return write_report(run_folder)


def frame_of(page):
    return int(page.get_attribute("body", "data-frame"))


def wait_for_frame(page, frame):
    page.wait_for_selector(f"body[data-frame='{frame}']")


def check_map(page, run, frame, tolerance_m=0.01):
    there = run.tracks.filter(frame=frame).drop_nulls("x_m").sort("track_id")
    assert len(there) > 3
    expected = there.select("track_id", "x_m", "y_m").to_numpy()
    np.testing.assert_allclose(sorted(page.evaluate(PLACES)), expected, atol=tolerance_m)


def column(page, table, place):
    return page.locator(f"#{table} tbody td:nth-child({place})").all_inner_texts()


def test_seeking_the_video_moves_the_map_to_that_frame(visit, report, clip_run):
    page = visit(report)
    page.evaluate("document.querySelector('video').currentTime = 60.5 / 30")
    wait_for_frame(page, 61)
    check_map(page, clip_run, 61)


def test_keys_step_frames_and_playing_keeps_the_map_in_step(visit, report, clip_run):
    page = visit(report)
    for key in ("Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert frame_of(page) == 32
    assert int(page.evaluate("document.querySelector('video').currentTime") * 30) + 1 == 32
    check_map(page, clip_run, 32)
    page.wait_for_function("!document.querySelector('video').seeking")
    page.keyboard.press("Space")
    wait_for_frame(page, 90)


def test_a_click_on_an_event_or_on_the_timeline_seeks(visit, report, clip_run):
    page = visit(report)
    events = clip_run.events.filter(~pl.col("type").is_in(["puck_control", "possession"]))
    page.locator("#timeline .event").last.click()
    assert frame_of(page) == events["frame"].max()
    page.locator("#events tbody tr").first.click()
    assert frame_of(page) == events["frame"].min()
    area = page.locator("#timeline").bounding_box()
    page.click("#timeline", position={"x": area["width"] / 2, "y": area["height"] - 24})
    assert frame_of(page) == pytest.approx(45, abs=2)


def test_the_value_curve_is_drawn_and_lanes_come_on_request(visit, report, run_folder):
    lanes = lanes_by_frame(run_folder, outlines=False).drop_nulls("gamma")
    frame = lanes["frame"][len(lanes) // 2]
    page = visit(report)
    page.fill("#position", str(frame - 1))
    value = value_curve(run_folder).filter(frame=frame)["value"].item()
    assert page.inner_text("#value") == f"Value {value:.1%}".replace("-", "−")
    assert page.locator("#timeline .line").count() > 0
    assert page.locator("#map .lane").count() == 0
    page.check("#lanes")
    for mark in ("lane", "course"):
        assert page.locator(f"#map .{mark}").count() == len(lanes.filter(frame=frame))


def test_players_sort_by_number_and_the_chosen_one_is_marked(visit, report):
    page = visit(report)
    place = page.locator("#players th").all_inner_texts().index("Distance (m)") + 1
    for falls in (True, False):
        page.click("#players th >> text=Distance")
        metres = [int(cell) for cell in column(page, "players", place) if cell != "–"]
        assert metres == sorted(metres, reverse=falls)
        assert metres[0] != metres[-1]
    everyone = page.get_attribute("#heat image", "href")
    page.click("#players td >> text=script")
    assert page.locator("#map .chosen").count() == 1
    assert page.get_attribute("#heat image", "href") != everyone


def test_a_name_stays_text_in_the_page_and_in_its_csv(visit, report, hostile):
    page = visit(report)
    page.fill("#players input", "SCRIPT")
    (name,) = column(page, "players", 1)
    assert name.endswith(hostile)
    assert page.title() != "ran"
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.click("#players .download")
    assert f"'{hostile}" in pl.read_csv(download.value.path())["name"]


def test_the_page_and_not_the_terminal_says_what_values_rest_on(run_folder, tmp_path, caplog):
    page = write_report(run_folder, tmp_path / "page.html")
    assert open_value_model().caveat in page.read_text(encoding="utf-8")
    assert caplog.text == ""


def test_a_phone_needs_no_sideways_scrolling(visit, report):
    page = visit(report)
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_long_video_keeps_fewer_frames_and_interpolates(
    visit, run_folder, clip_run, tmp_path, monkeypatch
):
    monkeypatch.setattr(motion, "MAX_SAMPLES", 30)
    page = visit(write_report(run_folder, tmp_path / "elsewhere.html"))
    page.fill("#position", "40")
    assert page.evaluate("DATA.stride") == 3
    check_map(page, clip_run, 41, tolerance_m=0.1)


@pytest.mark.parametrize("has_people", [True, False])
def test_a_run_of_boxes_alone_plays_without_video_or_rink(visit, run_folder, tmp_path, has_people):
    info = json.loads((run_folder / "run.json").read_text(encoding="utf-8"))
    info["source"]["path"], info["rink"] = str(tmp_path / "gone.mp4"), None
    (tmp_path / "run.json").write_text(json.dumps(info))
    shutil.copy(run_folder / "frames.parquet", tmp_path)
    tracks = pl.read_parquet(run_folder / "tracks.parquet").filter(has_people)
    tracks.select("frame", "track_id", "^.*_px$").write_parquet(tmp_path / "tracks.parquet")
    page = visit(write_report(tmp_path))
    assert "tracked people only" in page.inner_text("#notes")
    page.select_option("#speed", "2")
    page.click("#play")
    wait_for_frame(page, 90)
    assert page.locator("#boxes rect").count() == len(tracks.filter(frame=90))


def test_without_an_annotated_video_the_page_links_to_the_source(run_folder, tmp_path):
    folder = shutil.copytree(run_folder, tmp_path / "run", ignore=shutil.ignore_patterns("*.mp4"))
    assert '/game/video.mp4"' in write_report(folder).read_text(encoding="utf-8")


def test_the_command_replaces_only_its_own_pages(cli, run_folder, tmp_path):
    page = tmp_path / "page.html"
    assert cli("report", run_folder, "-o", page)[0] == cli("report", run_folder, "-o", page)[0] == 0
    page.write_text("my notes")
    assert "--overwrite" in cli("report", run_folder, "-o", page)[2]
    assert "must end in .html" in cli("report", run_folder, "-o", tmp_path / "page.pdf")[2]
    assert "not a games folder or a run" in cli("report", tmp_path)[2]
