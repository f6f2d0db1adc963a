"""Measure the figures of docs/benchmarks.md, and print them as Markdown tables."""

import argparse
import tempfile
from pathlib import Path

import accuracy
import association
import commands
import event_accuracy
import game_accuracy
import game_speed
import gpu
import long_game
import pass_metrics
import people
import polars as pl
import possession_value
import published
import reports
import rink_accuracy
import rink_stills
import scoring_speed
import tracking_speed

import scouting

SECTIONS = {
    "memory": tracking_speed.whole_commands,
    "long-game": long_game.time_and_memory,
    "commands": commands.times,
    "pixels": accuracy.from_pixels,
    "boxes": association.scores,
    "box-speed": association.frame_rates,
    "detectors": published.detectors,
    "published": published.trackers,
    "numbers": published.numbers,
    "people": people.on_labelled_clips,
    "people-simulated": people.on_simulated_clips,
    "rink": rink_accuracy.on_labelled_clips,
    "simulated": rink_accuracy.on_simulated_clips,
    "others": rink_accuracy.on_other_footage,
    "stills": rink_stills.on_held_out_frames,
    "speed": tracking_speed.frame_rates,
    "gpu": gpu.frame_rates,
    "gpu-accuracy": gpu.accuracy,
    "scoring": scoring_speed.scoring_times,
    "report-speed": reports.clip_speed,
    "season-report-speed": reports.season_speed,
    "draft": scouting.against_real_picks,
    "draft-settings": scouting.against_later_rankings,
    "draft-simulated": scouting.known_abilities,
    "habits": scouting.planted_links,
    "draft-speed": scouting.draft_speed,
    "habits-speed": scouting.habits_speed,
    "games": game_accuracy.sources_and_xg,
    "ratings": game_accuracy.ratings,
    "transitions": game_accuracy.transitions_and_turnovers,
    "events-simulated": event_accuracy.on_simulated_play,
    "events-tracked": event_accuracy.on_stathletes_tracking,
    "events-pixels": event_accuracy.from_pixels,
    "ingest-speed": game_speed.ingest_times,
    "ingest-decade": game_speed.ten_seasons,
    "event-speed": game_speed.event_times,
    "analyze-speed": game_speed.analyze_times,
    "pass-types": pass_metrics.types_of_simulated_passes,
    "pass-movement": pass_metrics.expected_movement,
    "lane-speed": pass_metrics.lane_speed,
    "value-models": possession_value.held_out_scores,
    "value-danger": possession_value.danger,
    "value-speed": possession_value.speed,
    "snapshot-speed": possession_value.snapshot_speed,
}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    if not (arguments.data / "clips").is_dir():
        parser.error(f"{arguments.data} has no clips folder")
    pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=-1,
        float_precision=2,
    )
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            rows = list(SECTIONS[name](arguments.data.absolute(), Path(scratch)))
        print(f"## {name}\n\n{pl.DataFrame(rows)}\n", flush=True)


if __name__ == "__main__":
    main()
