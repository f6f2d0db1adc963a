import numpy as np
import polars as pl
import pytest
from rink_accuracy import against_labels, against_simulator

from rinktrack.core import tables
from rinktrack.core.rink import IIHF, NHL
from rinktrack.cv.mapping.mapping import transform
from rinktrack.pipeline import Run, track
from rinktrack.pipeline.skating import skating_table
from rinktrack.simulation import Broadcast, write_clip
from rinktrack.simulation.camera import Camera
from videos import read_all, write_at_times


def test_players_and_puck_are_where_the_simulator_put_them(clip, clip_run):
    figures = against_simulator(clip_run, clip)
    assert clip_run.rink == NHL
    assert clip_run.frames["mapping_quality"].is_between(0.6, 1).sum() == 90
    assert (clip_run.puck.schema, len(clip_run.puck)) == (tables.PUCK, 90)
    assert figures["player median m"] < 0.3
    assert figures["puck within 0.5 m %"] > 85


def test_real_footage_is_mapped_and_its_puck_found(vision, tmp_path):
    run = track(vision / "clips/sea_mtl_60fps.mp4", tmp_path, video=False)
    figures = against_labels(run, vision / "clips/sea_mtl_labels")
    assert figures["points mapped"] == "48 of 48"
    assert figures["median m"] < 0.4
    assert figures["within 10 px"] >= 7
    assert figures["top m/s"] < 12


@pytest.mark.parametrize("name", ["clips/lowres/001.avi", "clips/lowres/301.avi"])
def test_real_close_ups_are_not_mapped(vision, tmp_path, name):
    run = track(vision / name, tmp_path, video=False, end_s=0.3, all_frames=True)
    assert run.rink is None
    assert run.frames["image_to_rink"].is_null().all()
    assert run.tracks["x_m"].is_null().all()


def test_a_close_up_between_wide_views_is_null(tmp_path):
    game = Broadcast(8, 1)
    close_up = Camera(np.array([5, -16, 2.5]), game.play.xy_m[0, 0], 4, game.size)
    cameras = [None] * 10 + [close_up] * 10 + [None] * 10
    images = [game.render(frame / 30, camera).image for frame, camera in enumerate(cameras)]
    run = track(
        write_at_times(tmp_path / "a.mp4", images, np.arange(30) / 30), tmp_path, video=False
    )
    assert run.frames["image_to_rink"].is_null().to_list() == [c is close_up for c in cameras]


def test_the_rink_is_found_by_fit_or_given(tmp_path, cli):
    video = write_clip(Broadcast(9, 0.6, rink=IIHF), tmp_path / "wide")
    assert track(video, tmp_path / "auto", video=False).rink == IIHF
    _, output, _ = cli("track", video, "-o", tmp_path, "--rink", "60x29.5", "--no-video")
    assert Run(tmp_path / "video").rink.width_m == 29.5
    assert "mapped in 100% of the frames, 60.0 × 29.5 m" in output


def test_picked_points_map_a_moving_camera(clip, tmp_path):
    truth = np.reshape(pl.read_parquet(clip / "gt/frames.parquet")["image_to_rink"][14], (3, 3))
    pixels = np.array([[200, 300], [1100, 300], [1000, 650], [300, 650.0]])
    columns = np.column_stack([pixels, transform(truth, pixels)])
    points = pl.DataFrame(columns, ["u_px", "v_px", "x_m", "y_m"], orient="row")
    points.with_columns(frame=15).write_csv(tmp_path / "points.csv")
    run = track(clip, tmp_path, rink_points=tmp_path / "points.csv")
    assert "rink" not in run.info["models"]
    assert against_simulator(run, clip)["player median m"] < 0.5


def test_players_only_skips_the_rink_and_the_puck(clip, tmp_path):
    track(clip, tmp_path, end_s=0.2, video=False)
    run = track(clip, tmp_path, end_s=0.2, players_only=True, overwrite=True)
    assert (run.puck, run.skating, list(run.info["models"])) == (None, None, ["detector", "solver"])
    assert run.frames["image_to_rink"].is_null().all()


def test_the_video_shows_the_map_and_on_request_the_lines(clip, clip_run, tmp_path):
    lined = track(clip, tmp_path, end_s=0.2, rink={"draw_lines": True})
    paths = clip / "video.mp4", clip_run.folder / "annotated.mp4", lined.folder / "annotated.mp4"
    plain, mapped, with_lines = (read_all(path)[0][2].astype(int) for path in paths)
    assert mapped[30:120, 1000:1240].mean() > plain[30:120, 1000:1240].mean() + 50
    green = [((image[..., 1] - image[..., 2]) > 60).sum() for image in (mapped, with_lines)]
    assert green[1] > green[0] + 1000


def test_distance_and_top_speed_cover_only_what_was_mapped():
    rows = {
        "track_id": [1, 1, 1, 1, 2, 2],
        "frame": [1, 2, 3, 9, 1, 2],
        "time_s": [0, 0.5, 1, 4, 0, 0.5],
        "x_m": [0, 3, None, 20, None, None],
        "y_m": [0, 4, None, 0, None, None],
        "vx_mps": [6, 6, None, 1, None, None],
        "vy_mps": [8, 8, None, 0, None, None],
    }
    rows = pl.DataFrame(rows, strict=False)
    table = skating_table(tables.conform(rows, tables.TRACKS), tables.conform(rows, tables.FRAMES))
    assert table.select("track_id", pl.col(pl.Float64)).rows() == [
        (1, 1, 0.5, 5, 10),
        (2, 0.5, 0, None, None),
    ]
