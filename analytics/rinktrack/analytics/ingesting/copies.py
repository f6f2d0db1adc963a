"""Holding what was read, and choosing among copies of a game."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from rinktrack.analytics import schema
from rinktrack.analytics.games import Games
from rinktrack.analytics.ingesting.finishing import REACHES_THE_END
from rinktrack.analytics.readers.fields import Tables

_HELD_BYTES = 400 * 2**20  # beyond this, tables wait on disk
_CHUNK_ROWS = 500_000
_ROW_WEIGHT = {"events": 1, "shifts": 0.5, "positions": 0.2}
_LONGER_THAN_A_PERIOD_S = 10_000
_COPIES_PER_PART = 10**6
# A file of positions may hold one period or one clip, so these compete separately.
_PIECE = {"events": [], "shifts": [], "positions": ["period", "clip"]}


class Copies:
    """Every copy of every game. `copy` numbers the files, and rises in the order of reading."""

    def __init__(self, scratch: Path) -> None:
        self.game_ids: set[str] = set()
        self._scratch, self._held_bytes, self._count = scratch, 0, 0
        self._parts: dict[str, list[tuple[set[str], pl.LazyFrame]]] = defaultdict(list)
        self._pieces: dict[str, list[pl.DataFrame]] = defaultdict(list)

    def add(self, tables: Tables) -> None:
        self._count += 1
        for name, table in tables.items():
            table = table.with_columns(pl.col("copy") + self._count * _COPIES_PER_PART)
            self._held_bytes += int(table.estimated_size())
            if self._held_bytes > _HELD_BYTES:
                table.write_parquet(
                    path := self._scratch / f"read-{name}.{self._count}", compression="lz4"
                )
                self._register(name, table.lazy(), pl.scan_parquet(path, glob=False))
            else:
                self._register(name, table.lazy(), table.lazy())

    def fullest(self, earlier: Games | None) -> Iterator[Tables]:
        """Yield the winning copies of the games read, a few hundred games at a time."""
        if earlier:
            for name in schema.TABLES:
                table = (
                    earlier.only(self.game_ids).scan(name).with_columns(copy=pl.lit(0, pl.Int64))
                )
                table = table.filter(~pl.col("derived")) if name == "events" else table
                self._register(name, table, table)
        chosen = {name: _winners(pieces, _PIECE[name]) for name, pieces in self._pieces.items()}
        sizes = pl.concat(
            pieces.filter("wins").select("game_id", size=pl.col("rows") * float(_ROW_WEIGHT[name]))
            for name, pieces in chosen.items()
        )
        sizes = sizes.group_by("game_id").sum().sort("game_id")
        for _, games in sizes.group_by(
            pl.col("size").cum_sum() // _CHUNK_ROWS, maintain_order=True
        ):
            yield self._chunk(set(games["game_id"]), chosen)

    def _register(self, name: str, table: pl.LazyFrame, stored: pl.LazyFrame) -> None:
        if name in _PIECE:
            found = table.group_by("game_id", "copy", *_PIECE[name]).agg(**_extent(name)).collect()
            self._pieces[name].append(found)
            self.game_ids.update(found["game_id"])
        else:
            found = table.select(pl.col("game_id").unique()).collect()
        self._parts[name].append((set(found["game_id"]), stored))

    def _chunk(self, game_ids: set[str], chosen: dict[str, pl.DataFrame]) -> Tables:
        tables = {}
        for name, columns in schema.TABLES.items():
            parts = [
                part if held <= game_ids else part.filter(pl.col("game_id").is_in(game_ids))
                for held, part in self._parts[name]
                if held & game_ids
            ]
            empty = pl.LazyFrame(schema=columns | {"copy": pl.Int64()})
            table = pl.concat(parts or [empty])
            if name in chosen and not chosen[name]["wins"].all():
                losers, key = (
                    chosen[name].filter(~pl.col("wins")),
                    ["game_id", "copy", *_PIECE[name]],
                )
                table = table.join(
                    losers.lazy(), key, "anti", nulls_equal=True, maintain_order="left"
                )
            tables[name] = table.collect()
        leading = tables["events"]["copy"].unique()
        for name, key in (("games", ["game_id"]), ("players", ["game_id", "team", "player_id"])):
            tables[name] = _merged(tables[name], key, leading)
        stubs = pl.DataFrame({"game_id": sorted(game_ids)})
        tables["games"] = stubs.join(tables["games"], "game_id", "left", maintain_order="left")
        return {name: table.drop("copy") for name, table in tables.items()}


def _extent(name: str) -> dict[str, pl.Expr]:
    period_s = pl.col("period") * _LONGER_THAN_A_PERIOD_S
    when_s = {
        "events": period_s + pl.col("period_time_s"),
        "shifts": period_s + pl.col("start_s"),
        "positions": pl.col("time_s"),
    }[name]
    is_whole = REACHES_THE_END.any() if name == "events" else pl.lit(True)
    return {"is_whole": is_whole, "rows": pl.len(), "from_s": when_s.min(), "to_s": when_s.max()}


def _winners(found: list[pl.DataFrame], piece: list[str]) -> pl.DataFrame:
    """Take the fullest copy first, and then any that covers another part of the game."""
    pieces = pl.concat(found).sort("is_whole", "rows", "copy", descending=True)
    taken: dict[Any, list[tuple[float, float]]] = defaultdict(list)
    wins = []
    for from_s, to_s, *key in pieces.select("from_s", "to_s", "game_id", *piece).iter_rows():
        spans = taken[tuple(key)]
        wins.append(not any(from_s <= end_s and start_s <= to_s for start_s, end_s in spans))
        if wins[-1]:
            spans.append((from_s, to_s))
    return pieces.with_columns(wins=pl.Series(wins, dtype=pl.Boolean))


def _merged(table: pl.DataFrame, key: list[str], leading: pl.Series) -> pl.DataFrame:
    """Make one row of many. The copy whose events won has the first say, then the latest."""
    table = table.sort(pl.col("copy").is_in(leading.implode()), "copy", descending=True)
    return table.group_by(key).agg(pl.all().drop_nulls().first()).select(table.columns).sort(key)
