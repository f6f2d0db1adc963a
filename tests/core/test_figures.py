from itertools import combinations

from rinktrack.core.figures import axes_or_new, label_points
from rinktrack.core.rink_figure import clip_to_rink, draw_rink


def test_the_labels_of_close_points_do_not_hide_each_other():
    rows = [("EDM", 5, 5), ("NYI", 5.05, 5.05), ("WSH", 5.1, 4.95), ("$A$", 0, 0), ("B", 10, 10)]
    ax = axes_or_new()
    ax.scatter([x for _, x, _ in rows], [y for *_, y in rows])
    label_points(ax, [*rows, ("unplaced", None, 1)])
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert len(boxes) == len(rows)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_mesh_ends_at_the_boards():
    ax = draw_rink()
    mesh = ax.pcolormesh([-40, 40], [-20, 20], [[1]])
    clip_to_rink(ax, mesh)
    outline = mesh.get_clip_path().get_fully_transformed_path()
    on_ice, past_corner = ax.transData.transform([(29, 0), (30, 12.5)])
    assert outline.contains_point(on_ice) and not outline.contains_point(past_corner)
