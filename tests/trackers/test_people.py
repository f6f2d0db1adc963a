from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ideal_stays import ideal_stays

from rinktrack.core.people import GOALIE, SKATER, UNKNOWN
from rinktrack.simulation import Broadcast
from rinktrack.trackers.people.assignment import Known, identify
from rinktrack.trackers.people.doubts import with_doubts
from rinktrack.trackers.people.numbers import ANY_NUMBER, Votes
from rinktrack.trackers.people.stays import Stay
from rinktrack.trackers.timeline import Timeline
from rinktrack.trackers.tracklets import Tracklet

TIMELINE = Timeline(0, np.arange(2000) / 10, np.full((2000, 2, 3), np.nan), (1280, 720))


def vote(*numbers, every_s=1.5, chance=0.9):
    time_s = np.arange(len(numbers)) * every_s
    return Votes.count(time_s, np.array(numbers), np.full(len(numbers), chance)).winner()


def stay(start_s, end_s, xy_m=(22, 0), number=None, role=SKATER, team=0, scene=1, look=()):
    """Somebody who stands still at the picture's left edge."""
    frame = np.arange(round(10 * start_s), round(10 * end_s))
    readings = np.reshape([(f, number, 0.9) for f in frame[::5] if number is not None], (-1, 3))
    xyxy_px, look = np.tile([0.0, 300, 40, 400], (len(frame), 1)), np.array(look, float)
    track = Tracklet(frame, xyxy_px, np.ones(len(frame)), *[np.empty(0)] * 2, look, look, readings)
    return Stay(track, np.tile([*xy_m, 0.0, 0], (len(frame), 1)), scene, TIMELINE, role, team)


def who(*stays):
    """Return for each stay the first stay of its person, and its number."""
    people = identify(stays, lambda team, role: ANY_NUMBER, Known())
    return [min(person.stays) for person, _ in people], [number for _, number in people]


def test_a_number_needs_more_than_one_sure_sighting():
    assert vote() == vote(17) == vote(17, 17, chance=0.3) == UNKNOWN
    assert vote(17, 17, 17) == vote(17, 17, 12, 17, 17, 17) == 17


def test_one_digit_of_two_is_not_taken_for_the_number():
    assert vote(7, 7, 7) == vote(*[7] * 8, every_s=0.1) == UNKNOWN
    assert vote(7, 17, 7, 1, 17, 7) == 17
    assert vote(*[7] * 9) == 7
    assert vote(*[7] * 20, 17, 17) != 7


def test_a_track_that_shows_two_numbers_gets_neither():
    assert vote(*[17] * 9, *[42] * 4) == UNKNOWN


def test_the_fifth_skater_is_known_by_elimination():
    gone, back = stay(0, 3), stay(7, 9, (22, 5))
    in_view = [stay(0, 10, (20, y_m)) for y_m in range(4)]
    assert who(gone, back, *in_view)[0][:2] == [0, 0]
    assert who(gone, back, stay(0, 3, (22, 1)), *in_view[:3])[0][:3] == [0, 1, 2]


@pytest.mark.parametrize(
    "other",
    [
        stay(4, 9, (-22, 0)),  # too far
        stay(40, 49),  # there was time for a change
        stay(4, 9, team=1),
        stay(4, 9, number=42),
        stay(4, 9, scene=2),
    ],
)
def test_somebody_else_gets_a_new_id(other):
    in_view = [stay(0, 50, (20, y_m)) for y_m in range(4)]
    assert who(stay(0, 3, number=17), other, *in_view)[0][:2] == [0, 1]


def test_numbers_carry_people_across_scenes_and_shifts():
    stays = stay(0, 3, number=17), stay(90, 93, number=17, scene=2), stay(5, 9, number=17, team=1)
    assert who(*stays) == ([0, 0, 2], [17, 17, 17])


def test_two_teammates_in_view_together_do_not_share_a_number():
    assert who(stay(0, 3, number=17), stay(1, 4, number=17)) == ([0, 1], [UNKNOWN, UNKNOWN])


def test_a_number_holds_only_up_to_a_tangle_with_a_teammate():
    passer_by = stay(4.8, 5.3)
    unread = stay(0, 5, number=17).followed_by(stay(5, 10))
    (marked, _), (alone,) = with_doubts([unread, passer_by]), with_doubts([unread])
    assert (marked.frames_wearing(17), alone.frames_wearing(17)) == (range(50), range(100))

    swapped = stay(0, 5, number=17).followed_by(stay(5, 10, number=42))
    assert who(*with_doubts([swapped, passer_by])) == ([0, 1, 2], [17, 42, UNKNOWN])
    assert len(with_doubts([swapped, replace(passer_by, team=1)])) == 2


def test_a_goalie_stays_in_one_net():
    nets = [(26, 0), (26, 1), (-26, 0)]
    goalies = [stay(30 * i, 30 * i + 3, xy_m, role=GOALIE) for i, xy_m in enumerate(nets)]
    assert who(*goalies)[0] == [0, 0, 2]


@pytest.mark.parametrize("scale", [0.01, 1])
def test_looks_count_by_what_they_show_in_the_run_whatever_their_scale(scale):
    rng = np.random.default_rng(0)
    stays = [
        stay(start_s, start_s + 5, look=1 + scale * (np.eye(5)[person] + rng.normal(0, 0.03, 5)))
        for start_s in range(0, 70, 7)
        for person in range(5)
    ]
    found = np.array(who(*stays)[0])
    assert (found % 5 == np.arange(50) % 5).all()
    assert len(set(found)) < 25


@given(
    st.lists(
        st.tuples(st.integers(0, 20), st.integers(1, 8), st.sampled_from([None, 17, 42])),
        min_size=1,
        max_size=12,
    )
)
def test_nobody_is_ever_in_two_places(spans):
    stays = [stay(start_s, start_s + length_s, number=n) for start_s, length_s, n in spans]
    for (a, person_a, number_a), (b, person_b, number_b) in combinations(
        zip(stays, *who(*stays), strict=True), 2
    ):
        if a.first_frame_with(b) is not None:
            assert person_a != person_b
            assert number_a != number_b or number_a == UNKNOWN


@pytest.mark.parametrize("is_mapped", [True, False])
def test_most_returns_in_a_simulated_game_are_known_and_no_number_is_wrong(is_mapped):
    broadcast = Broadcast(21, 90)
    stays, people = ideal_stays(broadcast, np.random.default_rng(0))
    if not is_mapped:
        stays = [replace(stay, motion=stay.motion * np.nan) for stay in stays]
    found, numbers = map(np.array, who(*stays))
    people = np.array(people)
    is_return = people[1:] == people[:-1]
    assert (found[1:] == found[:-1])[is_return].mean() > (0.55 if is_mapped else 0.4)
    assert (people[found] == people).mean() > 0.95
    worn = np.array([broadcast.outfits[person].number for person in people])
    assert (numbers == worn).sum() == (numbers != UNKNOWN).sum() > 15
