"""The paper's three figures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rinktrack.analytics.scouting.draft.simulating import Drafts

SHOWN = 32


def abilities_figure(drafts: Drafts) -> Figure:
    top = drafts.consensus().sort("ability", descending=True).head(SHOWN)
    figure, rows = Figure((8, 8), layout="constrained"), np.arange(len(top))
    axes = figure.add_subplot(title="Ability in the last period", xlabel="Mean and 95% interval")
    axes.hlines(rows, top["ability_low"], top["ability_high"])
    axes.plot(top["ability"], rows, "o")
    axes.set_yticks(rows, top["player"], parse_math=False)
    axes.set_ylim(len(top), -1)
    axes.grid(alpha=0.25)
    return figure


def picks_figure(drafts: Drafts) -> Figure:
    """The next 32 picks against the players who are expected to go first."""
    top, first_pick = drafts.on_board()[:SHOWN], drafts.picks_made + 1
    last_pick = first_pick + len(top) - 1
    figure = Figure((10, 8), layout="constrained")
    axes = figure.add_subplot(title="Chance of going at each pick", xlabel="Pick")
    image = axes.imshow(
        drafts.chances(last_pick)[top, first_pick - 1 :],
        "Blues",
        PowerNorm(0.5, 0, 1),
        aspect="auto",
        extent=(first_pick - 0.5, last_pick + 0.5, len(top) - 0.5, -0.5),
    )
    axes.set_xticks(range(first_pick, last_pick + 1, 2))
    axes.set_yticks(range(len(top)), [drafts.players[i] for i in top], parse_math=False)
    figure.colorbar(image, ticks=(0, 0.01, 0.05, 0.1, 0.25, 0.5, 1), format=PercentFormatter(1))
    return figure


def distributions_figure(drafts: Drafts, players: Sequence[int]) -> Figure:
    columns = min(len(players), 2)
    rows = -(-len(players) // columns)
    figure = Figure((5.5 * columns, 3.5 * rows), layout="constrained")
    for place, player in enumerate(players, 1):
        own = drafts.pick[:, player]
        picks = np.arange(1, max(np.quantile(own, 0.99), 9) + 2)
        chances = drafts.chances(len(picks))[player]
        axes = figure.add_subplot(rows, columns, place, xlabel="Pick", ylim=(0, 1.03))
        axes.bar(picks, chances, color="grey", label="Goes at this pick")
        axes.step(picks, chances.cumsum(), where="mid", label="Gone by this pick")
        axes.axvline(own.mean(), color="red", linestyle="--", label=f"Expected: {own.mean():.1f}")
        axes.set_title(drafts.players[player], parse_math=False)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="center right")
    return figure
