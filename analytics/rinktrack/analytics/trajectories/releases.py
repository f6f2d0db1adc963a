"""What a player did on parting with the puck: a shot, a pass, a dump, or nothing."""

from dataclasses import dataclass, replace

import numpy as np

from rinktrack.analytics.trajectories.control import Hold
from rinktrack.analytics.trajectories.stretch import UNSEEN_S, Person, Stretch
from rinktrack.core.arrays import Floats
from rinktrack.core.rink import GOAL_DEPTH_M, GOAL_WIDTH_M

_LAUNCH_S, _LAUNCH_WITHIN_S = 0.15, 0.3
_PASS_MPS, _PASS_M = 3.0, 2.0  # less is a loose puck
_ASTRAY_MPS, _ASTRAY_M = 7.0, 3.0  # it takes more to believe in a pass that nobody received
_SHOT_MPS, _HARD_SHOT_MPS, _SHOT_RANGE_M = 11.0, 20.0, 24.0
_WIDE_M, _WIDE_SHARE = 1.2, 0.08  # beside the post, and for each metre of distance
_AT_GOAL_M, _IN_NET_S = 2.5, 0.5
_TURN_M, _RETRIEVED_S = 1.5, 1.0
_FIRM_HOLD_S = 0.3
_DEEP_M, _TARGET_M = 10.0, 2.5


@dataclass(frozen=True)
class Release:
    type: str
    last: int  # the sample at which its flight ends
    speed_mps: float | None
    confidence: float
    outcome: str | None = None
    other: Person | None = None
    delay_s: float = 0.0  # from when the player was last seen with the puck


@dataclass(frozen=True, eq=False)
class _Flight:
    """The puck's way from a release to the next touch, or for as long as it is seen."""

    stretch: Stretch
    hold: Hold
    following: Hold | None
    time_s: Floats
    xy_m: Floats
    launch_mps: Floats
    straight: int  # how many of its samples lie on the line that it set out on

    @property
    def taker(self) -> Person | None:
        return self.following.person if self.following else None

    @property
    def is_received(self) -> bool:
        player, taker = self.hold.person, self.taker
        return bool(
            taker and player.team and taker.team == player.team and not taker.is_same(player)
        )

    @property
    def leaves_unseen(self) -> bool:
        return self.time_s[1] - self.time_s[0] > UNSEEN_S

    @property
    def delay_s(self) -> float:
        """When an unseen puck left: worked back from its later speed, or else in mid-gap."""
        if not self.leaves_unseen:
            return 0.0
        gap_s, gap_m = self.time_s[1] - self.time_s[0], np.hypot(*(self.xy_m[1] - self.xy_m[0]))
        later_mps = np.hypot(*self.stretch.puck_mps[1][self.hold.last + 1])
        return float(gap_s - gap_m / later_mps if later_mps * gap_s > gap_m else gap_s / 2)

    def release(
        self, kind: str, sureness: float, outcome: str | None = None, other: Person | None = None
    ) -> Release:
        last = self.hold.last + len(self.time_s) - 1
        sureness *= self.following.confidence**0.5 if self.following else 0.7
        speed_mps = None if self.leaves_unseen else float(np.hypot(*self.launch_mps))
        return Release(kind, last, speed_mps, sureness, outcome, other, self.delay_s)


def release_of(stretch: Stretch, hold: Hold, following: Hold | None) -> Release | None:
    rows = slice(hold.last, following.first + 1 if following else None)
    time_s, xy_m = stretch.time_s[rows], stretch.xy_m[rows]
    if len(time_s) < 2:
        return None
    launch_mps = _launch_velocity(time_s, xy_m)
    flight = _Flight(
        stretch, hold, following, time_s, xy_m, launch_mps, _straight(xy_m, launch_mps)
    )
    return _shot(flight) or _pass_or_dump(flight) or _short_pass(flight)


def _launch_velocity(time_s: Floats, xy_m: Floats) -> Floats:
    """The puck's velocity where it is fastest, soon after the release."""
    first = np.arange(min(time_s.searchsorted(time_s[0] + _LAUNCH_WITHIN_S), len(time_s) - 1))
    last = time_s.searchsorted(time_s[first] + _LAUNCH_S).clip(max=len(time_s) - 1)
    span_s = time_s[last] - time_s[first]
    velocity_mps = (xy_m[last] - xy_m[first]) / span_s[:, None]
    is_long_enough = span_s >= min(_LAUNCH_S, span_s[0])
    return velocity_mps[(np.hypot(*velocity_mps.T) * is_long_enough).argmax()]


def _straight(xy_m: Floats, launch_mps: Floats) -> int:
    heading = launch_mps / max(np.hypot(*launch_mps), 1e-9)
    along_m, aside_m = ((xy_m - xy_m[0]) @ np.array([heading, [-heading[1], heading[0]]]).T).T
    has_turned = np.abs(aside_m) > _TURN_M + 0.1 * along_m
    has_turned |= along_m < np.maximum.accumulate(along_m) - _TURN_M / 2
    if not has_turned.any():
        return int(along_m.argmax()) + 1
    # The turn shows some way after the corner, which is where the path makes its widest detour.
    way_m = xy_m[: has_turned.argmax() + 1]
    detour_m = np.hypot(*(way_m - way_m[0]).T) + np.hypot(*(way_m - way_m[-1]).T)
    return int(detour_m.argmax()) + 1


def _shot(flight: _Flight) -> Release | None:
    speed_mps, player, rink = np.hypot(*flight.launch_mps), flight.hold.person, flight.stretch.rink
    if flight.straight < 2:
        return None
    # With the ends unknown, only the goal that it flies at can be meant.
    sign = player.attack_sign or np.sign(flight.launch_mps[0])
    goal_m = np.array([rink.goal_line_x_m, 0])
    path_m = flight.xy_m * sign - goal_m
    start_m, stop_m = path_m[0], path_m[flight.straight - 1]
    way_m, range_m = stop_m - start_m, np.hypot(*start_m)
    # A camera may miss a shot altogether, and show the puck next as it comes off the goalie.
    is_rebound = flight.leaves_unseen and np.hypot(*path_m[1]) < _AT_GOAL_M < range_m
    if speed_mps < _SHOT_MPS and (flight.is_received or not is_rebound):
        return None
    if start_m[0] > 0 or way_m[0] <= 0 or range_m > _SHOT_RANGE_M:
        return None
    miss_m = abs(start_m[0] * way_m[1] - start_m[1] * way_m[0]) / np.hypot(*way_m)
    allowed_m = GOAL_WIDTH_M / 2 + _WIDE_M + _WIDE_SHARE * range_m
    arrives = np.hypot(*stop_m) < _AT_GOAL_M or stop_m[0] > -0.5
    taker = flight.taker if flight.straight >= len(path_m) - 2 else None
    is_saved = bool(taker and taker.role == "goalie")
    if miss_m > allowed_m or (taker and taker.team == player.team and (is_saved or not arrives)):
        return None
    sureness = float(1 - 0.5 * miss_m / allowed_m) * (0.6 if flight.leaves_unseen else 1)
    if not (arrives or is_saved):
        if speed_mps < _HARD_SHOT_MPS or not flight.following:
            return None
        return flight.release("blocked_shot", 0.7 * sureness, other=taker)
    in_net = (
        (path_m[:, 0] > 0)
        & (path_m[:, 0] < GOAL_DEPTH_M)
        & (np.abs(path_m[:, 1]) < GOAL_WIDTH_M / 2)
    )
    if not flight.following and np.diff(flight.time_s)[in_net[1:]].sum() >= _IN_NET_S:
        return flight.release("goal", sureness)
    goes_by = stop_m[0] > GOAL_DEPTH_M and not is_saved
    if flight.xy_m[0, 0] * sign < rink.blue_line_x_m and (goes_by or miss_m > GOAL_WIDTH_M):
        return None  # a dump-in
    return flight.release("missed_shot" if goes_by else "shot", sureness)


def _pass_or_dump(flight: _Flight) -> Release | None:
    player, taker = flight.hold.person, flight.taker
    speed_mps = np.hypot(*flight.launch_mps)
    length_m = np.hypot(*(flight.xy_m - flight.xy_m[0]).T).max()
    is_sure = taker and flight.is_received and taker.is_seen_with(player)
    least_mps, least_m = (_PASS_MPS, _PASS_M) if is_sure else (_ASTRAY_MPS, _ASTRAY_M)
    if speed_mps < least_mps or length_m < least_m:
        return None
    sureness = float(1 - 0.5 * least_mps / speed_mps * least_m / length_m)
    if kind := _dump(flight):
        return flight.release(kind, 0.8 * sureness, other=taker)
    if flight.is_received:
        return flight.release("pass", sureness, "complete", taker)
    if not _is_firm(flight.hold, flight.stretch):  # a mere deflection
        return None
    if (taker is None or taker.is_same(player)) and length_m < 2 * _ASTRAY_M:
        return None
    if taker is None or player.team is None or taker.team is None:
        return flight.release("pass", 0.5 * sureness, other=taker)
    if taker.team != player.team and flight.straight >= len(flight.time_s) - 2:
        return flight.release("pass", 0.8 * sureness, "intercepted", taker)
    return flight.release("pass", 0.7 * sureness, "missed")


def _short_pass(flight: _Flight) -> Release | None:
    """Between players side by side there is hardly a flight, only a jerk of the puck."""
    stretch, hold, following = flight.stretch, flight.hold, flight.following
    if following is None or not following.person.is_seen_with(hold.person):
        return None
    if not all(each.person.team and _is_firm(each, stretch) for each in (hold, following)):
        return None
    first, end = stretch.time_s.searchsorted(flight.time_s[[0, -1]] + [-_LAUNCH_S, _LAUNCH_S])
    near = stretch.nearby.between(first, end)
    is_either = [stretch.people[p] in (hold.person, following.person) for p in near.person]
    launch_mps = _launch_velocity(stretch.time_s[first:end], stretch.xy_m[first:end])
    speed_mps = np.hypot(*launch_mps)
    jerk_mps = np.hypot(*(launch_mps - near.velocity_mps[is_either].mean(axis=0)))
    is_cut_off = len(flight.time_s) > 2 and speed_mps >= _SHOT_MPS
    if not (jerk_mps >= _PASS_MPS if flight.is_received else is_cut_off):
        return None
    outcome = "complete" if flight.is_received else "intercepted"
    return replace(flight.release("pass", 0.5, outcome, flight.taker), speed_mps=speed_mps)


def _is_firm(hold: Hold, stretch: Stretch) -> bool:
    return stretch.time_s[hold.last] - stretch.time_s[hold.first] >= _FIRM_HOLD_S


def _dump(flight: _Flight) -> str | None:
    """A dump sends the puck out of one's zone, or deep into the other's, to no one."""
    sign, blue_m = flight.hold.person.attack_sign, flight.stretch.rink.blue_line_x_m
    if sign is None:
        return None
    x_m = flight.xy_m[:, 0] * sign
    goes_out = x_m[0] < -blue_m < x_m.max()
    if not (goes_out or x_m[0] < blue_m < x_m.max() - _DEEP_M):
        return None
    chased_s = flight.time_s[-1] - flight.time_s[flight.straight - 1]
    if flight.is_received and (goes_out or chased_s < _RETRIEVED_S):
        return None
    if x_m.max() < flight.stretch.rink.goal_line_x_m and _had_target(flight):
        return None
    return "dump_out" if goes_out else "dump_in"


def _had_target(flight: _Flight) -> bool:
    near = flight.stretch.nearby.between(flight.hold.last, flight.hold.last + flight.straight)
    has_left = np.hypot(*(flight.xy_m[near.sample] - flight.xy_m[0]).T) > _ASTRAY_M
    player = flight.hold.person
    passed = (
        flight.stretch.people[p] for p in set(near.person[has_left & (near.distance_m < _TARGET_M)])
    )
    return any(other.team == player.team and not other.is_same(player) for other in passed)
