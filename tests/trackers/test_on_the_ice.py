import numpy as np
import pytest

from rinktrack.core.rink import BOARDS_HEIGHT_M, NHL
from rinktrack.cv.mapping.mapping import Mapping
from rinktrack.cv.mapping.pose import aimed, project, projection, view_to_pixels
from rinktrack.trackers.positions import place_on_rink
from rinktrack.trackers.puck import follow_puck
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

FRAME, TIME_S = np.arange(1, 91), np.arange(90) / 30
TIMELINE = Timeline(1, TIME_S, np.full((90, 2, 3), np.nan), (1280, 720))
CAMERA = view_to_pixels((1280, 720)) @ projection(
    aimed(np.array([0, -30, 11.0]), np.zeros(2), 36.0)
)


def placed(xy_m, mapped=slice(None), jitter_px=0.0):
    """Box somebody 1.7 m tall as far as the near boards let them show, and place those boxes."""
    foot_px, head_px = (project(CAMERA, np.insert(xy_m, 2, z_m, axis=1)) for z_m in (0, 1.7))
    rail_px = project(CAMERA, np.array([[0, -NHL.width_m / 2, BOARDS_HEIGHT_M]]))[0, 1]
    bottom_px = np.minimum(foot_px[:, 1] + 0.06 * (foot_px - head_px)[:, 1], rail_px)
    xyxy_px = np.column_stack([foot_px[:, 0] - 15, head_px[:, 1], foot_px[:, 0] + 15, bottom_px])
    xyxy_px += np.random.default_rng(0).normal(0, jitter_px, xyxy_px.shape)
    mapping = Mapping.unknown(90)
    mapping.projection[mapped], mapping.quality[mapped] = CAMERA, 1
    mapping.image_to_rink[mapped] = np.linalg.inv(CAMERA[:, [0, 1, 3]])
    track = Tracklet(FRAME, xyxy_px, np.ones(90), *np.empty((4, 0)))
    return place_on_rink(track, TIMELINE, mapping, NHL)


def test_jittery_boxes_give_a_steady_velocity():
    path_m = np.linspace([-9, 0], [9, 3], 90)
    _, motion = placed(path_m, jitter_px=2)
    assert np.abs(motion[:, :2] - path_m).max() < 0.25
    assert np.abs(motion[5:-5, 2:] - np.array([18, 3]) / TIME_S[-1]).max() < 0.5


def test_somebody_behind_the_near_boards_is_placed_by_their_head():
    path_m = np.linspace([0, -6], [2, -12.5], 90)
    assert placed(path_m)[1][-1, :2] == pytest.approx(path_m[-1], abs=0.2)


def test_somebody_on_the_far_bench_is_dropped():
    track, motion = placed(np.tile([3.0, 16], (90, 1)))
    assert len(track.frame) == len(motion) == 0


def test_unmapped_frames_keep_their_boxes_and_get_no_place():
    track, motion = placed(np.zeros((90, 2)), mapped=slice(30))
    assert len(track.frame) == 90
    assert np.isfinite(motion).all(axis=1).tolist() == [True] * 30 + [False] * 60


def followed(*candidates, box_px=(0, 0, 30, 80), is_mapped=True):
    """Each kind of candidate is its frames, its pixels on every frame, and its score."""
    rows = np.vstack([np.column_stack([FRAME, uv, np.full(90, s)])[at] for at, uv, s in candidates])
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    person = Tracklet(FRAME, box_px + np.zeros((90, 4)), np.ones(90), *np.empty((4, 0)))
    return follow_puck(
        rows[:, 0].astype(int), rows[:, 1:3], rows[:, 3], TIMELINE, [person], is_mapped
    )


BOUNCE_PX = np.column_stack([1200 - np.abs(FRAME - 45) * 25.0, 200 + 3.0 * FRAME])


def test_case_17_a_small_fast_puck_is_one_path_and_its_bounce_stays_sharp():
    rng = np.random.default_rng(0)
    clutter = rng.random(90) < 0.3, rng.uniform(0, 700, (90, 2)), 0.8
    mark_on_the_glass = slice(None), np.tile([300.0, 600], (90, 1)), 0.7
    path_px, seen = followed((slice(None), BOUNCE_PX, 0.6), clutter, mark_on_the_glass)
    assert seen.all()
    assert path_px == pytest.approx(BOUNCE_PX)


def test_short_hiding_is_bridged_and_long_hiding_is_null():
    path_px, seen = followed((np.r_[0:10, 20:40, 70:90], BOUNCE_PX, 0.7))
    assert path_px[:40] == pytest.approx(BOUNCE_PX[:40])
    assert not seen[10:20].any()
    assert np.isnan(path_px[40:70]).all()


def test_a_bounce_that_nobody_saw_is_not_cut_short_by_a_straight_line():
    path_px, _ = followed((np.r_[0:38, 50:90], BOUNCE_PX, 0.7))
    assert np.flatnonzero(np.isnan(path_px[:, 0])).tolist() == list(range(38, 50))


def test_a_spot_on_a_helmet_is_no_puck_but_one_at_the_skates_is():
    box_px = np.add([300, 300, 330, 380], 5.0 * FRAME[:, None] * [1, 0, 1, 0])
    for down_px, is_puck in ((5, False), (75, True)):
        spot = slice(None), box_px[:, :2] + [15, down_px], 0.55
        assert followed(spot, box_px=box_px)[1].mean() == is_puck


def test_a_scene_with_no_rink_needs_a_clear_puck():
    path_px = BOUNCE_PX / 5 + 100
    for score, is_puck in ((0.6, False), (0.9, True)):
        assert followed((slice(None), path_px, score), is_mapped=False)[1].mean() == is_puck


def test_clutter_alone_is_no_puck():
    for count in (0, 90):
        scattered = slice(count), np.random.default_rng(1).uniform(0, 700, (90, 2)), 0.35
        assert np.isnan(followed(scattered)[0]).all()
