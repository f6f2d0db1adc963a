"""The rows and labels of each model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rinktrack.analytics.snapshots.arrays import SLOTS
from rinktrack.analytics.snapshots.holds import ACTIONS, DUMP_IN, DUMP_OUT, MOVE, PASS, SHOT
from rinktrack.analytics.value.equations import MODELS
from rinktrack.analytics.value.features import Groundwork, Tables
from rinktrack.analytics.value.table import Table
from rinktrack.core.arrays import Floats, Ints
from rinktrack.training.value.examples import Examples
from rinktrack.training.value.priors import directions


@dataclass(frozen=True, eq=False)
class Dataset:
    features: Floats
    label: Floats  # to fit on; expected goals stand in for some of the goals
    truth: Floats  # to score against: what happened
    group: Ints

    def __len__(self) -> int:
        return len(self.label)

    def __getitem__(self, rows: np.ndarray) -> Dataset:
        return Dataset(self.features[rows], self.label[rows], self.truth[rows], self.group[rows])


@dataclass(frozen=True, eq=False)
class _Task:
    rows: pl.Expr  # which actions it learns from
    label: pl.Expr  # or, for a choice among options, the column that was chosen
    truth: pl.Expr | None = None
    column: pl.Expr | None = None  # the one option that counts; by default all of them
    is_choice: bool = False


def _tasks() -> dict[str, _Task]:
    succeeds, target, taker = pl.col("success"), pl.col("target") - 1, pl.col("taker")
    does = {action: pl.col("action") == action for action in ACTIONS}
    keeper = pl.when(~succeeds).then(taker - SLOTS).otherwise(-1)
    tasks = {f"action_{action}": _Task(pl.lit(True), does[action]) for action in ACTIONS} | {
        "pass_success": _Task(does[PASS], succeeds, column=target),
        "pass_receiver": _Task(does[PASS] & (target >= 0), target, is_choice=True),
        "move_success": _Task(does[MOVE], succeeds),
        "dump_in_success": _Task(does[DUMP_IN] & pl.col("is_taken"), taker, is_choice=True),
        "dump_out_success": _Task(does[DUMP_OUT] & succeeds.is_not_null(), keeper, is_choice=True),
        "shot_for": _Task(does[SHOT], pl.col("soft_goal"), succeeds),
    }
    # A completed pass is valued where it went, and a failed one where it was meant to go.
    columns = {PASS: (taker - 1, target), DUMP_IN: (taker, taker), DUMP_OUT: (None, keeper)}
    for action in (PASS, MOVE, DUMP_IN, DUMP_OUT):
        for side, column in zip(("for", "against"), columns.get(action, (None, None)), strict=True):
            rows = does[action] & (succeeds == (side == "for"))
            labels = pl.col(f"soft_{side}"), pl.col(f"goal_{side}")
            tasks[f"{action}_{side}"] = _Task(rows, *labels, column)
    return tasks


def datasets_of(games: Sequence[Examples], groundwork: Groundwork) -> dict[str, Dataset]:
    parts: dict[str, list[tuple[np.ndarray, ...]]] = {name: [] for name in MODELS}
    for examples in games:
        tables = Tables(examples.snapshots, groundwork)
        for name, task in _tasks().items():
            parts[name].append(_rows(name, task, examples.rows, tables[MODELS[name]]))
    return {name: Dataset(*map(np.concatenate, zip(*parts[name], strict=True))) for name in MODELS}


def _rows(name: str, task: _Task, rows: pl.DataFrame, table: Table) -> tuple[np.ndarray, ...]:
    def values(expression: pl.Expr) -> Floats:
        return rows.with_columns(value=expression.cast(pl.Float64))["value"].to_numpy()[:, None]

    label, options = values(task.label), np.arange(table.exists.shape[1])
    is_used = table.exists & (values(task.rows) == 1) & np.isfinite(label)
    if task.column is not None:
        is_used &= values(task.column) == options
    label = (label == options) * 1.0 if task.is_choice else label
    truth = label if task.truth is None else values(task.truth)
    each = (label, truth, rows["group"].to_numpy()[:, None])
    features = table.rows[is_used[table.exists]][:, table.columns(list(directions(name)))]
    return features, *(np.broadcast_to(column, is_used.shape)[is_used] for column in each)
