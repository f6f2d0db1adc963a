import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rinktrack.core.errors import InputWarning
from rinktrack.trackers import Detections, Observation, OnlineTracker, SortTracker
from scenes import people_at

both = pytest.mark.parametrize("make", [SortTracker, OnlineTracker])


def ids_over(tracker, frames, fps=30, motion=None):
    """For each frame, the id of each detection that got one."""
    results = (
        tracker.update(Observation(i / fps, found, motion)) for i, found in enumerate(frames)
    )
    return [dict(zip(r.detection.tolist(), r.track_id.tolist(), strict=True)) for r in results]


@both
def test_case_09_empty_frames_give_the_usual_shapes_and_age_lost_tracks(make):
    tracks = make().update(Observation(0, Detections.empty()))
    assert (tracks.track_id.shape, tracks.xyxy_px.shape) == ((0,), (0, 4))
    ids = ids_over(make(), [people_at(100)] * 9 + [people_at()] * 90 + [people_at(100)] * 9)
    assert (ids[8], ids[50], ids[-1]) == ({0: 1}, {}, {0: 2})


@both
def test_case_10_two_trackers_do_not_disturb_each_other(make):
    frames = [people_at(100 + i, *([500] if i > 10 else [])) for i in range(30)]
    first, second, together = make(), make(), []
    for index, found in enumerate(frames):
        if index == 8:
            second.reset()
        other = second.update(Observation(index / 30, found))
        together.append(first.update(Observation(index / 30, found)).track_id.tolist())
    assert together == [list(ids.values()) for ids in ids_over(make(), frames)]
    assert other.track_id.tolist() == [2, 3]


@both
def test_case_11_finished_tracks_are_let_go(make):
    tracker, sizes = make(), []
    for index in range(6000):
        found = people_at(index // 6 % 20 * 500, embedding=[[1.0, 0]])
        tracks = tracker.update(Observation(index / 30, found))
        if index in (599, 5999):
            sizes.append(len(pickle.dumps(tracker)))
    assert tracks.track_id[0] == 1000
    assert sizes[1] < 1.1 * sizes[0]


@pytest.mark.parametrize("fps", [12.5, 25, 30, 60])
@pytest.mark.parametrize(("hidden_s", "last_id"), [(0.8, 1), (1.2, 2)])
def test_case_12_a_lost_player_is_remembered_for_the_same_time_at_any_rate(fps, hidden_s, last_id):
    times_s = np.arange(3 * fps) / fps
    frames = [people_at() if 1 < t < 1 + hidden_s else people_at(100 + 150 * t) for t in times_s]
    assert ids_over(OnlineTracker(), frames, fps)[-1] == {0: last_id}


@both
def test_prediction_uses_the_real_gap_between_frames(make):
    tracker = make()
    for time_s in np.arange(30) / 30:
        tracker.update(Observation(time_s, people_at(300 * time_s)))
    assert tracker.update(Observation(1.4, people_at(290, 420))).detection.tolist() == [1]


@both
def test_a_skipped_frame_gets_predicted_boxes(make):
    tracker = make()
    ids_over(tracker, [people_at(10 * i) for i in range(30)])
    tracks = tracker.update(Observation(1.0, None))
    assert tracks.detection.tolist() == [-1]
    assert tracks.xyxy_px[0, 0] == pytest.approx(300, abs=2)


@both
def test_case_15_a_track_keeps_its_class_and_ids_are_unique_across_classes(make):
    frames = [people_at(100, 102, class_id=[0, 1])] * 6 + [people_at(100, 102, class_id=[1, 0])] * 6
    ids = ids_over(make(), [*frames, people_at(101, class_id=[1])])
    assert (ids[5], ids[11], ids[12][0]) == ({0: 1, 1: 2}, {1: 1, 0: 2}, 2)


@both
def test_case_16_degenerate_boxes_are_dropped_and_counted(make):
    bad = [[5, 5, 5, 50], [50, 50, 40, 90], [np.nan, 0, 9, 9], [0, 0, np.inf, 9]]
    found = Detections(np.vstack([bad, people_at(100).xyxy_px]), np.full(5, 0.9))
    with pytest.warns(InputWarning, match="dropped 4 boxes"):
        tracks = make().update(Observation(0, found))
    assert tracks.xyxy_px == pytest.approx(people_at(100).xyxy_px)


@both
@given(seed=st.integers(0, 10**6))
def test_any_input_gives_unique_ids_and_sound_boxes(make, seed):
    rng, tracker = np.random.default_rng(seed), make()
    for time_s in rng.uniform(0, 0.1, 25).cumsum():
        corner = rng.uniform(0, 60, (rng.integers(0, 7), 2))
        xyxy_px = np.hstack([corner, corner + rng.uniform(0.1, 120, corner.shape)])
        tracks = tracker.update(Observation(time_s, Detections(xyxy_px, rng.random(len(corner)))))
        detected = tracks.detection[tracks.detection >= 0]
        assert (len(set(tracks.track_id)), len(set(detected))) == (len(tracks), len(detected))
        assert Detections(tracks.xyxy_px, np.ones(len(tracks))).is_sound().all()


def test_online_follows_people_through_a_fast_pan_only_with_the_cameras_motion():
    frames = [people_at(900 - 90 * i, 990 - 90 * i) for i in range(8)]
    pan = np.array([[1, 0, -90.0], [0, 1, 0]])
    assert ids_over(OnlineTracker(), frames, motion=pan)[-1] == {0: 1, 1: 2}
    assert ids_over(OnlineTracker(), frames)[-1] != {0: 1, 1: 2}


def test_low_scores_continue_a_track_but_never_start_one():
    frames = [people_at(100)] * 5 + [people_at(100, 600, score=0.35)] * 40
    assert ids_over(OnlineTracker(), frames)[-1] == {0: 1}


@pytest.mark.parametrize("cue", ["embedding", "kit"])
def test_case_13_appearance_decides_who_is_who_after_a_scrum(cue):
    def scene(**looks):
        return (
            [people_at(100, 130, **looks)] * 15
            + [people_at()] * 15
            + [people_at(125, 105, **looks)]
        )

    assert ids_over(OnlineTracker(), scene(**{cue: np.eye(2)}))[-1] == {0: 1, 1: 2}
    assert ids_over(OnlineTracker(), scene())[-1] == {0: 2, 1: 1}


def test_sort_confirms_on_the_third_match_and_forgets_after_two_misses():
    here, gone = people_at(100), people_at()
    ids = ids_over(SortTracker(), [gone, *[here] * 4, gone, *[here] * 4, gone, gone, *[here] * 4])
    assert [found.get(0, 0) for found in ids] == [0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 2]
