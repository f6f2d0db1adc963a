from functools import partial

import numpy as np
import pytest

from rinktrack.trackers import Observation, OnlineTracker
from rinktrack.trackers.offline import OfflineSettings, cut_where_in_doubt, finish_scene
from rinktrack.trackers.solver.solving import Solver
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Recorder
from scenes import people_at


@pytest.fixture(params=["solver", "formula"])
def offline(request):
    return partial(track_offline, Solver() if request.param == "solver" else None)


def track_offline(solver, frames, pan_px=None):
    times_s, settings = np.arange(len(frames)) / 30, OfflineSettings()
    motion = np.tile(np.eye(3)[:2], (len(frames), 1, 1))
    motion[:, 0, 2] = 0 if pan_px is None else np.diff(pan_px, prepend=pan_px[0])
    tracker, recorder = OnlineTracker(report_all=True), Recorder()
    for index, (time_s, found) in enumerate(zip(times_s, frames, strict=True)):
        recorder.add(
            index + 1, time_s, tracker.update(Observation(time_s, found, motion[index])), found
        )
    parts = cut_where_in_doubt(recorder.history(), settings)
    return finish_scene(parts, Timeline(1, times_s, motion, (1280, 720)), settings, solver)


def test_a_long_gap_is_linked_and_filled_along_the_cameras_swing(offline):
    pan_px = 150 * np.sin(np.arange(100) / 12)
    true_px = 300 + 4 * np.arange(100) + pan_px
    frames = [people_at() if 30 <= i < 68 else people_at(x) for i, x in enumerate(true_px)]
    (track,) = offline(frames, pan_px)
    assert (~track.detected).sum() == 38
    assert track.xyxy_px[:, 0] == pytest.approx(true_px, abs=1)


def test_people_too_far_apart_or_in_other_kits_are_not_linked(offline):
    def scene(x_px, kit):
        before, after = people_at(100, kit=[[1.0, 0]]), people_at(x_px, kit=[kit])
        return [before] * 20 + [before[:0]] * 10 + [after] * 20

    assert len(offline(scene(110, [1.0, 0]))) == 1
    assert len(offline(scene(900, [1.0, 0]))) == 2
    assert len(offline(scene(110, [0, 1.0]))) == 2


def test_a_track_that_slips_to_the_other_team_is_cut_there(offline):
    frames = [people_at(100, kit=[[0.9, 0.1]])] * 30 + [people_at(100, kit=[[0.1, 0.9]])] * 30
    assert sorted(track.frame[0] for track in offline(frames)) == [1, 31]


def test_a_flicker_is_dropped_and_a_newcomer_is_kept_from_the_first_frame(offline):
    frames = [people_at()] * 9 + [people_at(900)] * 3 + [people_at(100)] * 30
    (track,) = offline(frames)
    assert track.frame[0] == 13


def test_smoothing_lessens_jitter(offline):
    true_px, jitter_px = 100 + 5 * np.arange(90), np.random.default_rng(0).normal(0, 3, 90)
    (track,) = offline([people_at(x) for x in true_px + jitter_px])
    assert np.std(track.xyxy_px[:, 0] - true_px) < 0.7 * np.std(jitter_px)


def test_time_spent_out_of_the_picture_is_not_filled(offline):
    tracks = offline([people_at(0)] * 20 + [people_at()] * 20 + [people_at(0)] * 20)
    assert sum(len(track.frame) for track in tracks) == 40
