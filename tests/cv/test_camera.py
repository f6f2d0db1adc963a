import cv2
import numpy as np
import pytest

from rinktrack.core import boxes
from rinktrack.cv.camera import CameraWatcher, make_sketch, sketch_size
from rinktrack.cv.images import resize
from rinktrack.simulation import Broadcast

SIZE = (1280, 720)


@pytest.fixture(scope="module")
def game():
    return Broadcast(seed=5, duration_s=8)


def watch(images, people=None):
    watcher = CameraWatcher(SIZE)
    return [
        watcher.step(
            make_sketch(resize(image, sketch_size(SIZE))), index / 30, people and people[index]
        )
        for index, image in enumerate(images)
    ]


def test_motion_agrees_with_the_true_camera(game):
    views = [game.render(frame / 30) for frame in range(45, 60)]
    steps = watch([view.image for view in views], [view.xyxy_px for view in views])
    spot_px = start_px = np.array(SIZE) / 2
    for step in steps[1:]:
        assert not step.is_cut
        spot_px = step.motion @ [*spot_px, 1]
    true_px, _ = views[-1].camera.project(np.append(views[0].camera.aim_m, 0))
    assert np.linalg.norm(true_px - start_px) > 40
    assert np.linalg.norm(spot_px - true_px) < 0.15 * np.linalg.norm(true_px - start_px)


def test_a_cut_is_found_even_under_a_graphic_that_stays(game):
    other = Broadcast(seed=6, duration_s=1)
    images = [source.render(frame / 30).image for source in (game, other) for frame in range(3)]
    for image in images:
        image[30:90, 40:400] = np.kron(
            np.random.default_rng(0).integers(0, 255, (6, 36, 1)), np.ones((10, 10, 3))
        )
    assert [step.is_cut for step in watch(images)] == [False] * 3 + [True] + [False] * 2


def test_an_edit_that_keeps_the_view_but_moves_the_people_is_a_cut(game):
    view = game.render(1)
    elsewhere = view.xyxy_px + np.tile(boxes.sizes(view.xyxy_px), 2) * 3
    steps = watch([view.image] * 3, [view.xyxy_px, view.xyxy_px, elsewhere])
    assert [step.is_cut for step in steps] == [False, False, True]


@pytest.mark.parametrize("shade", [0, 235, 255])
def test_case_14_featureless_frames_have_no_estimate_and_the_next_one_recovers(game, shade):
    images = [game.render(2 + frame / 30).image for frame in range(5)]
    images[2][:] = images[3][:] = shade
    steps = watch(images)
    assert [step.motion is not None for step in steps] == [False, True, False, False, True]
    assert not any(step.is_cut for step in steps)


def test_a_flash_is_no_cut(game):
    images = [game.render(2 + frame / 30).image for frame in range(4)]
    images[2] = (images[2] * 1.4 + 40).clip(0, 255).astype(np.uint8)
    assert not any(step.is_cut for step in watch(images))


def test_a_pan_too_fast_for_one_leap_is_followed_through_the_frames_between(game):
    picture = cv2.resize(game.render(0).image, sketch_size(SIZE))
    first, *between, last = (make_sketch(np.roll(picture, 15 * i, axis=1)) for i in range(9))
    steps = []
    for given in ([], between):
        watcher = CameraWatcher(SIZE)
        watcher.step(first, 0)
        steps.append(watcher.leap(((sketch, 0) for sketch in given), last, 0.3, None))
    assert [step.is_cut for step in steps] == [True, False]
    assert steps[1].motion[0, 2] == pytest.approx(120 * SIZE[0] / picture.shape[1], rel=0.05)
