"""The paper's three figures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rinktrack.analytics.scouting.draft.simulating import Drafts
from rinktrack.core import figures
from rinktrack.core.figures import axes_or_new, plain_text

SHOWN = 32


def plot_abilities(drafts: Drafts, ax: Axes | None = None) -> Axes:
    top = drafts.consensus().sort("ability", descending=True).head(SHOWN)
    ax, rows = axes_or_new(ax, (8, 8)), np.arange(len(top))
    ax.hlines(rows, top["ability_low"], top["ability_high"], figures.BLUE)
    ax.plot(top["ability"], rows, "o", color=figures.BLUE)
    ax.set_yticks(rows, list(map(plain_text, top["player"])))
    ax.set(title="Ability in the last period", xlabel="Mean and 95% interval", ylim=(len(top), -1))
    ax.grid(color=figures.FAINT)
    return ax


def plot_picks(drafts: Drafts, ax: Axes | None = None) -> Axes:
    """The next 32 picks against the players who are expected to go first."""
    top, first_pick = drafts.on_board()[:SHOWN], drafts.picks_made + 1
    last_pick = first_pick + len(top) - 1
    ax = axes_or_new(ax, (10, 8))
    image = ax.imshow(
        drafts.chances(last_pick)[top, first_pick - 1 :],
        figures.SEQUENTIAL,
        PowerNorm(0.5, 0, 1),
        aspect="auto",
        extent=(first_pick - 0.5, last_pick + 0.5, len(top) - 0.5, -0.5),
    )
    ax.set(title="Chance of going at each pick", xlabel="Pick")
    ax.set_xticks(range(first_pick, last_pick + 1, 2))
    ax.set_yticks(range(len(top)), [plain_text(drafts.players[i]) for i in top])
    ax.figure.colorbar(image, ticks=(0, 0.01, 0.05, 0.1, 0.25, 0.5, 1), format=PercentFormatter(1))
    return ax


def plot_distribution(drafts: Drafts, player: int, ax: Axes | None = None) -> Axes:
    """`player` is an index into `drafts.players`."""
    own = drafts.pick[:, player]
    picks = np.arange(1, max(np.quantile(own, 0.99), 9) + 2)
    chances = drafts.chances(len(picks))[player]
    ax = axes_or_new(ax, (5.5, 3.5))
    ax.bar(picks, chances, color=figures.SKY, label="Goes at this pick")
    ax.step(picks, chances.cumsum(), where="mid", color=figures.INK, label="Gone by this pick")
    ax.axvline(own.mean(), color=figures.VERMILION, ls="--", label=f"Expected: {own.mean():.1f}")
    ax.set(title=plain_text(drafts.players[player]), xlabel="Pick", ylim=(0, 1.03))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="center right", frameon=False)
    return ax


def distributions_figure(drafts: Drafts, players: Sequence[int]) -> Figure:
    columns = min(len(players), 2)
    rows = -(-len(players) // columns)
    figure = figures.new_figure((5.5 * columns, 3.5 * rows))
    for place, player in enumerate(players, 1):
        plot_distribution(drafts, player, figures.styled(figure.add_subplot(rows, columns, place)))
    return figure
