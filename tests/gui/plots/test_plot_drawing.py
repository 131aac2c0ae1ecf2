from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from engine.figures import Arrows, Axis, Bars, Caption, Figure, Groups, Ids, Line, Panels, Points, Rule, Scale
from engine.text import ENGLISH, Locale
from gui.plots.axes import round_ticks
from gui.theme import DARK, LIGHT
from tests.gui.plots import pointer, specimens


def assert_apart(boxes):
    for (one, first), (other, second) in combinations(boxes, 2):
        assert not first.adjusted(0.01, 0.01, -0.01, -0.01).intersects(second), (one, other)


@pytest.mark.parametrize("size", [(900, 700), (420, 360)])
@pytest.mark.parametrize("seed", range(4))
def test_crowded_labels_keep_apart_and_inside_the_frame(show, seed, size):
    view = show(specimens.crowded(seed), size)
    boxes = view.label_boxes()
    assert len(boxes) >= (65 if size[0] > 500 else 15)
    assert_apart(boxes)
    assert all(view.frame_box().contains(box) for _, box in boxes)


@pytest.mark.parametrize("build", specimens.EVERY_KIND)
def test_labels_and_legends_never_collide_or_leave_the_view(show, build):
    view = show(build(), theme=DARK)
    boxes = view.label_boxes() + view.legend_boxes()
    assert_apart(boxes)
    assert all(QRectF(view.rect()).contains(box) for _, box in boxes)
    assert view.grab().toImage().pixelColor(0, 0) == QColor(DARK.page)


def test_the_least_important_labels_give_way_and_return_on_zooming(show):
    points = specimens.cloud(400, labelled=True, priority=np.arange(400.0))
    view = show(specimens.plane(points))
    before = {text for text, _ in view.label_boxes()}
    assert "400" in before
    assert "1" not in before
    pointer.wheel(view, view.to_widget(points.x[0], points.y[0]), 1200)
    assert "1" in {text for text, _ in view.label_boxes()}


def test_forty_groups_are_all_in_the_legend(show):
    assert len(show(specimens.many_groups()).legend_boxes()) == 41


def test_a_legend_hides_no_point(show):
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 2000))
    view = show(specimens.plane(Points(x=x, y=y, name="rows")))
    assert not view.legend_boxes()[0][1].intersects(view.frame_box())


def test_every_isolated_point_of_a_dense_cloud_is_visible(show):
    x, y = np.random.default_rng(0).normal(0, 1, (2, 200_000))
    x[:120], y[:120] = 9 * np.cos(specimens.TURN[1:] + 0.02), 9 * np.sin(specimens.TURN[1:] + 0.02)
    view = show(specimens.plane(Points(x=x, y=y)))
    image = view.grab().toImage()
    for at in map(view.to_widget, x[:120], y[:120]):
        assert min(image.pixelColor(at.x() - dx, at.y() - dy).red() for dx in (0, 1) for dy in (0, 1)) < 150


def test_density_has_the_colour_of_each_group(show):
    view = show(specimens.plane(specimens.cloud(200_000)))
    image = view.grab().toImage()
    for (x, y), name in zip(specimens.CENTRES.T, LIGHT.groups, strict=False):
        assert image.pixelColor(view.to_widget(x - 0.2, y)).hue() == pytest.approx(QColor(name).hue(), abs=6)


def test_a_long_line_keeps_its_spikes_and_its_breaks(show):
    x, y = np.linspace(0, 10, 200_001), np.zeros(200_001)
    y[50_000], y[120_000:160_000] = 1, np.nan
    view = show(Figure(Axis(), Axis(span=(-0.93, 1)), [Line(x=x, y=y)]))
    image = view.grab().toImage()

    def inked(x, y):
        at = view.to_widget(x, y)
        return any(image.pixelColor(at.x() + dx, at.y() + dy).saturation() > 60 for dx in (-1, 0) for dy in (-1, 0))

    assert [inked(2.5, 0.9), inked(5, 0), inked(7, 0), inked(9, 0)] == [True, True, False, True]


@pytest.mark.parametrize(
    ("low", "high", "locale", "names"),
    [
        (-1, 1, Locale("es", ","), ["−1,0", "−0,5", "0,0", "0,5", "1,0"]),
        (0, 0.002, ENGLISH, ["0.0000", "0.0005", "0.0010", "0.0015", "0.0020"]),
        (0, 4e9, ENGLISH, ["0", "1e9", "2e9", "3e9", "4e9"]),
        (-2e-7, 2e-7, ENGLISH, ["−2e−7", "−1e−7", "0", "1e−7", "2e−7"]),
    ],
)
def test_ticks_are_round_and_local(low, high, locale, names):
    assert [name for _, name in round_ticks(low, high, 4, locale)] == names


@pytest.mark.parametrize("plane", [True, False])
@pytest.mark.parametrize(
    "values", [[], [0], [3, 3], [np.nan, np.nan], [np.nan, 1, 2], [1e-200, 3e-200], [-1e150, 1e150], [1e9, 1e9 + 1e-3]]
)
def test_awkward_values_are_drawn_and_can_be_explored(show, values, plane):
    x = np.array(values, float)
    items = {
        "x": x,
        "y": x[::-1],
        "ids": Ids("row", np.arange(len(x))),
        "labels": ["<b>\n" * 99] * len(x),
        "labelled": True,
    }
    marks = [
        Points(**items, colour=Scale("", x), size=Scale("size", x)),
        Line(x=x, y=x, handle="line", dashed=True),
        Rule(axis="y", at=np.nan, label="limit"),
        Caption(x=np.nan, y=0, text="nowhere"),
    ]
    stems = [Arrows(**items, colour=Groups("group", np.full(len(x), -1), [])), Bars(**items)]
    view = show(Panels([Figure(Axis("x" * 300), Axis("y" * 300), drawn, plane) for drawn in (marks, stems)]))
    for value, other in zip(x, x[::-1], strict=True):
        if np.isfinite(value + other):
            assert view.frame_box().adjusted(-1, -1, 1, 1).contains(view.to_widget(value, other))
    for panel in (0, 1):
        middle = view.frame_box(panel).center().toPoint()
        pointer.move(view, middle)
        pointer.wheel(view, middle, 12_000)
        assert_apart(view.label_boxes())
    view.resize(160, 120)
    assert not view.grab().isNull()


@pytest.mark.parametrize("first", [0, 5, 65])
def test_a_legend_that_is_cut_short_counts_the_groups_in_view(show, first):
    codes = np.arange(first, first + 70)
    groups = Groups("site", codes, [f"site {code}" for code in range(140)])
    view = show(specimens.plane(Points(x=np.cos(codes), y=np.sin(codes), colour=groups)), (420, 300))
    _, *listed, more = (text for text, _ in view.legend_boxes())
    assert more == f"{70 - len(listed)} more"
