"""What is not live play: adverts, close-ups, replays and warm-ups."""

import cv2
import numpy as np
import polars as pl
import pytest

from rinktrack.core import tables
from rinktrack.core.errors import InputError
from rinktrack.pipeline import track
from rinktrack.pipeline.replays import with_replays
from rinktrack.pipeline.warm_ups import with_warm_ups
from videos import encode, read_all

QUIET = {"video": False, "report": False}


def advert(count):
    blobs = np.random.default_rng(0).integers(0, 255, (18, 32, 3), np.uint8) // [1, 3, 6]
    return [cv2.resize(blobs.astype(np.uint8), (1280, 720), interpolation=0)] * count


@pytest.fixture(scope="module")
def live(clip):
    return [image for _, _, image in read_all(clip)[:60]]


def test_an_advert_is_skipped_and_a_slowed_replay_yields_nothing_twice(live, tmp_path):
    slowed = [live[10 + 2 * index // 3] for index in range(51)]
    run = track(encode(tmp_path / "a.mp4", live + advert(11) + slowed), tmp_path, **QUIET)
    assert run.frames["scene"].to_list() == [1] * 60 + [2] * 11 + [3] * 51
    assert run.frames["view"][62:69].to_list() == ["no-ice"] * 7
    assert run.frames["replay"].to_list() == [False] * 60 + [None] * 11 + [True] * 51
    assert set(run.tracks["frame"]) == {*range(1, 61), *range(72, 123)}
    assert 0 < run.events["frame"].max() <= 60
    assert run.skating["seen_s"].max() < 2
    assert len(run.skating) < run.tracks["track_id"].n_unique()


def test_a_run_in_which_every_frame_is_skipped_is_an_error(tmp_path):
    video = encode(tmp_path / "advert.mp4", advert(6))
    with pytest.raises(InputError, match=r"every frame was skipped.*--all-frames"):
        track(video, tmp_path / "runs", **QUIET)
    assert not list((tmp_path / "runs").iterdir())
    assert track(video, tmp_path, all_frames=True, **QUIET).frames["view"].is_null().all()


def made_up_run(*scenes):
    """Take each scene as (frames, people, 2) metres at 10 frames/s."""
    scene = np.repeat(np.arange(len(scenes)) + 1, list(map(len, scenes)))
    frames = pl.DataFrame({"scene": scene}).with_row_index("frame", 1)
    frames = frames.with_columns(time_s=pl.col("frame") / 10, view=pl.lit("play"))
    frames = tables.conform(frames.with_columns(image_to_rink=[1.0] * 9), tables.FRAMES)
    moments = [m for s in scenes for m in np.concatenate([s, 10 * np.gradient(s, axis=0)], 2)]
    rows = [
        (frame, *state, "skater", ("dark", "light")[index % 2])
        for frame, moment in enumerate(moments, 1)
        for index, state in enumerate(moment)
    ]
    names = "frame", "x_m", "y_m", "vx_mps", "vy_mps", "role", "team"
    return frames, pl.DataFrame(rows, names, orient="row")


def skating(seed, frames=100, people=8):
    rng = np.random.default_rng(seed)
    speed_mps = rng.normal(0, 0.5, (frames, people, 2)).cumsum(axis=0)
    return rng.uniform(-10, 10, (people, 2)) + speed_mps.cumsum(axis=0) / 10


def test_only_what_was_seen_before_is_a_replay():
    play, face_off = skating(0), np.repeat(skating(1)[:1], 40, axis=0)
    scenes = play[:60], face_off, skating(2), face_off, play[20:]
    frames = with_replays(*made_up_run(*scenes))
    by_scene = frames.group_by("scene", maintain_order=True).agg(pl.sum("replay"))["replay"]
    assert by_scene.to_list() == pytest.approx([0, 0, 0, 0, 40], abs=5)


def test_a_crowded_rink_is_a_warm_up_and_so_is_a_lull_in_it():
    scenes = [skating(seed, 20, people) for seed, people in enumerate((24, 6, 20, 12))]
    frames = with_warm_ups(*made_up_run(*scenes))
    assert frames["view"].to_list() == ["warm-up"] * 60 + ["play"] * 20
    assert len(frames.filter(tables.IS_LIVE)) == 20
