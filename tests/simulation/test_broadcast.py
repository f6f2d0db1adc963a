import cv2
import numpy as np
import polars as pl
import pytest

from rinktrack.core.people import SKATER
from rinktrack.core.rink import NHL
from rinktrack.simulation import Broadcast
from rinktrack.simulation.lineup import ROLE, TEAM
from rinktrack.simulation.play import STEP_S, simulate_play


def test_a_seed_fixes_the_picture():
    first, again, other = (Broadcast(seed, 1, (320, 180)).render(0.5).image for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", range(3))
def test_play_is_physically_possible_and_eventful(seed):
    play = simulate_play(NHL, 90, np.random.default_rng(seed))
    assert np.nanmax(NHL.beyond_boards_m(play.xy_m)) < -0.5
    assert NHL.keep_inside(play.puck_m, 0) == pytest.approx(play.puck_m)
    assert np.nanmax(np.linalg.norm(np.diff(play.xy_m, axis=0), axis=2)) / STEP_S < 9
    passes = [event for event in play.events if event.type == "pass"]
    assert len(passes) > 10
    assert {"shot", "missed_shot", "goal"} & {event.type for event in play.events}
    for event in passes:
        assert TEAM[event.person] == TEAM[event.receiver]
        assert play.puck_m[round(event.time_s / STEP_S)] == pytest.approx([event.x_m, event.y_m])


def test_lines_change_at_the_bench_and_numbers_are_seldom_legible():
    broadcast = Broadcast(21, 70)
    on_ice = np.isfinite(broadcast.play.xy_m[..., 0])
    for team in (0, 1):
        skaters = on_ice[:, (team == TEAM) & (ROLE == SKATER)]
        assert skaters.sum(axis=1).min() == 5
        assert skaters.sum(axis=1).mean() < 5.2
        assert skaters.any(axis=0).sum() >= 10
        numbers = [broadcast.outfits[person].number for person in np.flatnonzero(team == TEAM)]
        assert len(set(numbers)) == 19
    step, person = np.nonzero(on_ice[1:] != on_ice[:-1])
    x_m, y_m = broadcast.play.xy_m[step + on_ice[step + 1, person], person].T
    assert y_m == pytest.approx(NHL.width_m / 2 - 0.6)
    assert np.abs(x_m).max() < 14
    views = [broadcast.render(time_s) for time_s in range(0, 70, 4)]
    legible = np.concatenate([view.legible[ROLE[view.person] == SKATER] for view in views])
    assert 0.08 < legible.mean() < 0.3


def test_labels_agree_with_the_picture():
    view = Broadcast(4, 2).render(1)
    blue_line_px, _ = view.camera.project(
        np.linspace([7.77, -8, 0], [7.77, 8, 0], 40) * [[[1, 1, 1]], [[-1, 1, 1]]]
    )
    x, y = (
        blue_line_px[((blue_line_px > 0) & (blue_line_px < view.camera.size)).all(axis=2)]
        .astype(int)
        .T
    )
    blue, _, red = np.median(view.image[y, x], axis=0)
    assert len(x) > 10
    assert blue > red + 30
    assert view.image[int(view.puck_px[1]), int(view.puck_px[0])].max() < 110


def test_the_written_camera_maps_skates_to_their_metres(clip):
    frames, tracks = (pl.read_parquet(clip / f"gt/{name}.parquet") for name in ("frames", "tracks"))
    people = tracks.filter(pl.col("visibility") > 0.98, frame=40)
    skates_px = people.select((pl.col("x1_px") + pl.col("x2_px")) / 2, "y2_px").to_numpy()
    image_to_rink = np.reshape(frames["image_to_rink"][39], (3, 3))
    skates_m = cv2.perspectiveTransform(skates_px[None], image_to_rink)[0]
    assert len(people) >= 4
    assert np.abs(skates_m - people.select("x_m", "y_m").to_numpy()).max() < 0.9
    assert people.filter(role="skater")["jersey"].null_count() == 0
