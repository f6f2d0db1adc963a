from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinktrack.core.errors import InputError
from rinktrack.core.rink import IIHF, NHL, rink_named
from rinktrack.cv.mapping.camera_path import follow_camera
from rinktrack.cv.mapping.key_frames import choose_rink, fit_key_frames, fit_usual_rinks
from rinktrack.cv.mapping.landmarks import KINDS, landmarks_of
from rinktrack.cv.mapping.line_finder import LineFinder
from rinktrack.cv.mapping.mapping import transform
from rinktrack.cv.mapping.point_pairs import map_by_points, read_point_pairs
from rinktrack.cv.mapping.pose import aimed, back_project, project, projection, view_to_pixels
from rinktrack.cv.mapping.quality import MIN_QUALITY, suits_people
from rinktrack.simulation import Broadcast

ASPECT, SPOT_M, TO_PIXELS = 16 / 9, np.array([0.5, -31, 12.0]), view_to_pixels((1280, 720))
PROBES = np.array([[-0.4, 0], [0.4, 0], [0, 0.2]])


def looking_at(x_m, y_m=2, width_m=22.0, spot_m=SPOT_M):
    return aimed(spot_m, np.array([x_m, y_m], float), width_m)


def points_seen(pose, rink=NHL, kinds=KINDS, seed=0):
    """Noisy points on the lines in view, a tenth of them wrong."""
    rng, landmarks = np.random.default_rng(seed), landmarks_of(rink)
    rows = landmarks.visible_from(pose[:3]) & np.isin(
        landmarks.kind, [KINDS.index(k) for k in kinds]
    )
    along_m = np.linspace(*landmarks.ends_m[rows].swapaxes(0, 1), 3)[:2].reshape(-1, 3)
    seen = project(projection(pose), along_m) + rng.normal(0, 0.001, (len(along_m), 2))
    points = np.column_stack([seen, np.tile(landmarks.kind[rows], 2)])
    points = rng.permutation(points[(np.abs(seen) < (0.5, 0.5 / ASPECT)).all(axis=1)])[:320]
    points[::10, :2] = rng.uniform(-0.28, 0.28, points[::10, :2].shape)
    return np.vstack([points, np.full((320 - len(points), 3), np.nan)])


def miss_m(pose, true_pose):
    found, true = (back_project(projection(each), PROBES, 0) for each in (pose, true_pose))
    return np.linalg.norm(found - true, axis=1).max()


@given(st.floats(-28, 28), st.floats(-10, 12), st.floats(10, 40), st.floats(0, 2))
def test_projecting_and_back_projecting_undo_each_other(x_m, y_m, width_m, height_m):
    matrix = projection(looking_at(x_m, y_m, width_m))
    assert project(matrix, np.array([[x_m, y_m, 0]]))[0] == pytest.approx([0, 0], abs=1e-9)
    places_m = np.insert(back_project(matrix, PROBES, height_m), 2, height_m, axis=1)
    assert project(matrix, places_m) == pytest.approx(PROBES, abs=1e-9)


@pytest.mark.parametrize("rink", [NHL, IIHF])
def test_the_rink_and_the_cameras_are_found_from_nothing(rink):
    true_poses = [looking_at(x_m) for x_m in (-22, -12, 0, 9, 21)]
    points = np.array([points_seen(pose, rink) for pose in true_poses])
    assert choose_rink(fit_usual_rinks(frame, ASPECT) for frame in points) == rink
    poses, qualities = fit_key_frames(points, rink, ASPECT)
    assert qualities.min() > 0.8
    assert max(map(miss_m, poses, true_poses, strict=True)) < 0.15


def test_the_cameras_spot_tells_the_blue_lines_apart():
    true_poses = [looking_at(-20), looking_at(-8, 9, 14), looking_at(8, 9, 14)]
    bare = [
        points_seen(pose, kinds=["boards", "blue_line", "neutral_spot"]) for pose in true_poses[1:]
    ]
    poses, qualities = fit_key_frames(np.array([points_seen(true_poses[0]), *bare]), NHL, ASPECT)
    assert qualities.min() > MIN_QUALITY
    assert max(map(miss_m, poses, true_poses, strict=True)) < 0.4


@pytest.mark.parametrize(
    "points",
    [
        points_seen(looking_at(15, 0, spot_m=np.array([45, 0.01, 14]))),
        points_seen(looking_at(21, 0, spot_m=np.array([31, -15, 4]))),
        points_seen(looking_at(26, 1, 8)),
        points_seen(looking_at(0, 10), kinds=["boards"]),
        np.column_stack(
            [np.random.default_rng(0).uniform(-0.28, 0.28, (320, 2)), np.arange(320) % 8]
        ),
        np.full((320, 3), np.nan),
    ],
    ids=["end camera", "corner camera", "close-up", "one line", "noise", "nothing"],
)
def test_other_views_get_no_camera(points):
    assert fit_key_frames(points[None], NHL, ASPECT)[1][0] < MIN_QUALITY


@pytest.mark.parametrize(("height_m", "is_suited"), [(1.2, True), (2.0, True), (4.0, False)])
def test_a_fit_that_makes_giants_of_the_players_is_refused(height_m, is_suited):
    matrix = TO_PIXELS @ projection(looking_at(0))
    corners_px = project(matrix, np.array([[-0.4, 0, height_m], [0.4, 0, 0]]))
    assert suits_people(matrix, corners_px.reshape(1, 4)) is is_suited


def test_black_bars_are_not_taken_for_the_boards():
    image = Broadcast(3, 1).render(0).image
    image[-90:] = image[:, :120] = 0
    (points,) = LineFinder()([image])
    found_px = transform(TO_PIXELS, points[np.isfinite(points[:, 2]), :2])
    assert len(found_px) > 100
    assert (found_px[:, 0] > 125).all()
    assert (found_px[:, 1] < 625).all()


def test_camera_motion_bridges_short_gaps_and_outvotes_a_wrong_fit():
    time_s = np.arange(300) / 30
    true_poses = np.array([looking_at(6 * np.sin(t)) for t in time_s])
    to_image = (TO_PIXELS @ projection(true_poses))[..., [0, 1, 3]]
    centre_px = np.array([640, 360.0])
    motion = np.tile(np.eye(3)[:2], (300, 1, 1))
    motion[1:, :, 2] = transform(to_image[1:] @ np.linalg.inv(to_image[:-1]), centre_px) - centre_px
    key = np.r_[0:90:8, 140:200:8]
    poses = true_poses[key]
    poses[5] = looking_at(-15)
    mapping = follow_camera(time_s, motion, key, poses, np.full(len(key), 0.9), TO_PIXELS)
    found_m, true_m = (
        transform(h[:200], centre_px) for h in (mapping.image_to_rink, np.linalg.inv(to_image))
    )
    assert np.abs(found_m - true_m).max() < 0.2
    assert mapping.quality[115] < mapping.quality[88]
    assert np.isnan(mapping.image_to_rink[215:]).all()


SQUARE = "u_px,v_px,x_m,y_m\n100,600,-10,-5\n1100,600,10,-5\n900,200,10,5\n300,200,-10,5\n"


def test_picked_points_follow_the_camera_from_their_frame(tmp_path):
    (tmp_path / "a.csv").write_text(
        "frame;" + SQUARE.strip().replace(",", ";").replace("\n", "\n3;")
    )
    motion = np.tile([[1, 0, -20.0], [0, 1, 0]], (5, 1, 1))
    views = read_point_pairs(tmp_path / "a.csv")
    corner_px = np.column_stack([140 - 20 * np.arange(5), np.full(5, 600)])
    mapping = map_by_points(views, np.arange(1, 6), motion)
    assert transform(mapping.image_to_rink, corner_px) == pytest.approx(np.tile([-10, -5], (5, 1)))
    assert np.isnan(map_by_points(views, np.arange(6, 11), motion).quality).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SQUARE.rpartition("300")[0], "four or more"),
        (SQUARE.replace("300,200,-10,5", "600,600,0,-5"), "one line"),
        (SQUARE.replace(",10,", ",89,"), "metres"),
        (SQUARE.replace("200,10,", "200,-10,").replace("300,200,-10", "300,200,10"), "swapped"),
        (SQUARE.replace(",-5\n", ",7\n"), "mirrored"),
        (SQUARE.replace("x_m", "x"), "x_m"),
    ],
)
def test_bad_points_are_refused_with_their_cause(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=f"a.csv: .*{cause}"):
        read_point_pairs(tmp_path / "a.csv")


def test_a_custom_rink_keeps_its_goal_lines_four_metres_from_the_ends():
    assert rink_named("60X30") == rink_named("IIHF")
    assert (rink_named("56x26").goal_line_x_m, rink_named("56x26").width_m) == (24, 26)
    with pytest.raises(InputError, match="60x28"):
        rink_named("200x85")
    with pytest.raises(ValueError, match="no rink"):
        replace(NHL, goal_line_x_m=89)
