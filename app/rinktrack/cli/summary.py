"""The closing summary of a run."""

from pathlib import Path

import polars as pl

from rinktrack.core.people import TEAMS
from rinktrack.pipeline.run import INFO_FILE, PIECES_FOLDER, Run


def summarise_batch(runs: list[Run], failed: list[Path]) -> str:
    skipped = sum(run.was_finished for run in runs)
    text = f"{len(runs) - skipped:,} tracked, {skipped:,} finished before, {len(failed):,} failed"
    return text + "".join(f"\n  {source}" for source in failed)


def summarise(run: Run) -> str:
    if run.was_finished:
        return f"{run.folder}: finished before; pass --overwrite to track it again"
    frames, seconds = run.frames, run.info["seconds"]
    length_s = frames["time_s"][-1] - frames["time_s"][0] + 1 / run.info["source"]["fps"]
    rate = len(frames) / max(seconds["analysis"] + seconds["merge"], 1e-3)
    files = sorted({path.name for path in run.folder.iterdir()} - {INFO_FILE, PIECES_FOLDER})
    return (
        f"{run.folder.name}: {_count(len(frames), 'frame')} ({length_s:.1f} s) in "
        f"{_count(frames['scene'].n_unique(), 'scene')}, tracked at {rate:.0f} frames/s\n"
        f"{_describe_left_out(frames)}"
        f"  Found    {_describe_tracks(run.tracks, len(frames))}\n"
        f"{_describe_people(run)}{_describe_rink_and_puck(run)}"
        f"  Written  {run.folder}: {', '.join(files)}"
    )


def _describe_left_out(frames: pl.DataFrame) -> str:
    kind = pl.when("replay").then(pl.lit("replay")).otherwise("view")
    kinds = frames.select(kind).to_series()
    counts = kinds.filter(kinds != "play").value_counts(sort=True).rows()
    shares = [
        f"{count / len(frames):.0%} {kind}" for kind, count in counts if 200 * count > len(frames)
    ]
    return f"  Not play {', '.join(shares)}\n" if shares else ""


def _describe_tracks(tracks: pl.DataFrame, frame_count: int) -> str:
    if tracks.is_empty():
        return "nobody"
    people = tracks.unique("track_id")
    text = f"{_count(len(people), 'track')}, {len(tracks) / frame_count:.1f} in view on average"
    if people["role"].is_null().all() and people["team"].is_null().all():
        return text
    for team, title in (("dark", "dark kit"), ("light", "light kit"), (None, "no team")):
        roles = people.filter(pl.col("team").eq_missing(team))["role"].fill_null("track")
        counts = roles.value_counts().sort("count", "role", descending=True).rows()
        if counts:
            text += f"\n{'':11}{title + ':':11}{', '.join(_count(n, role) for role, n in counts)}"
    return text


def _describe_people(run: Run) -> str:
    people = run.tracks.group_by("player_id").agg(pl.col("team", "jersey", "name").max())
    if people["player_id"].is_null().all():
        return ""
    lines = [f"{len(people):,} told apart, {people['jersey'].count():,} with a number"]
    for team in (*TEAMS, None):
        known = people.filter(pl.col("team").eq_missing(team)).sort(
            "jersey", "name", nulls_last=True
        )
        labels = [
            " ".join(([] if jersey is None else [f"#{jersey}"]) + (name or "").split())
            for jersey, name in known.select("jersey", "name").unique(maintain_order=True).rows()
        ]
        if any(labels):
            title = run.info["clubs"].get(team, f"{team} kit" if team else "no team")
            lines.append(f"{title + ':':10} {', '.join(filter(None, labels))}")
    if run.info["roster"] and not run.info["clubs"]:
        lines.append("too few numbers to tell the roster's teams apart; give it a kit column")
    if run.info["corrections"]:
        lines.append(f"{_count(len(run.info['corrections']), 'correction')} so far")
    return "  People   " + f"\n{'':11}".join(lines) + "\n"


def _describe_rink_and_puck(run: Run) -> str:
    if run.puck is None:
        return ""
    mapped = run.frames["image_to_rink"].is_not_null().sum() / len(run.frames)
    size = f", {run.rink.length_m:.1f} × {run.rink.width_m:.1f} m" if run.rink else ""
    rink = (
        f"mapped in {mapped:.0%} of the frames{size}" if mapped else "not mapped; see --rink-points"
    )
    placed = run.puck["u_px"].is_not_null().sum() / len(run.frames)
    return f"  Rink     {rink}\n  Puck     placed in {placed:.0%} of the frames\n"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
