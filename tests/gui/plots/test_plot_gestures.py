from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from engine.figures import Panels, Scale
from engine.text import ENGLISH
from gui.plots import PlotView
from gui.theme import LIGHT
from tests.gui.plots import pointer, specimens

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def record(signal):
    calls = []
    signal.connect(lambda *arguments: calls.append(arguments))
    return calls


def click(view, at, keys=pointer.NONE):
    QTest.mouseClick(view, pointer.LEFT, keys, at)


def box_of(boxes, text):
    return next(box for name, box in boxes if name == text)


def test_the_axis_follows_a_drag_while_the_figure_is_replaced(show):
    view, angles = show(specimens.geometry(15)), []

    def turn(key, item, x, y):
        assert (key, item) == ("axis", -1)
        angles.append(np.degrees(np.arctan2(y, x)))
        view.show_figure(specimens.geometry(angles[-1]), keep_view=True)

    view.handle_moved.connect(turn)
    released, frame, label = record(view.handle_released), view.frame_box(), box_of(view.label_boxes(), "4")
    pointer.press(view, view.to_widget(3.86, 1.04))
    for x, y in ((8, 8), (0, 9), (-8, 8)):
        pointer.move(view, view.to_widget(x, y))
        assert (view.frame_box(), box_of(view.label_boxes(), "4")) == (frame, label)
    pointer.release(view, view.to_widget(-8, 8))
    assert angles == pytest.approx([45, 90, 135], abs=0.5)
    assert released == [("axis",)]


@pytest.mark.parametrize(
    ("figure", "at", "expected"),
    [(specimens.geometry(0), (13, 0), ("ring", 0)), (specimens.curve(), (15, 20), ("angle", -1))],
)
def test_the_topmost_handle_is_grabbed(show, figure, at, expected):
    view = show(figure)
    moved, start = record(view.handle_moved), view.to_widget(*at)
    pointer.move(view, start)
    assert view.cursor().shape() == Qt.CursorShape.OpenHandCursor
    pointer.drag(view, start, start + QPoint(-20, -20))
    assert moved[0][:2] == expected


@pytest.mark.parametrize("magnification", [1, 1.6])
def test_zooming_holds_the_pointed_place_and_equal_scales(show, magnification):
    view = show(specimens.biplot())
    view.set_magnification(magnification)
    zoomed, at, home = record(view.zoomed), view.to_widget(2, -2), view.to_widget(0, 0)
    pointer.wheel(view, at, 360)
    assert (view.to_widget(2, -2) - at).manhattanLength() <= 2
    diagonal = view.to_widget(0, 0) - at
    assert diagonal.x() == pytest.approx(diagonal.y(), abs=2)
    assert diagonal.x() == pytest.approx((home - at).x() * 1.25**3, abs=3)
    view.show_figure(specimens.biplot(), keep_view=True)
    assert view.to_widget(0, 0) - at == diagonal
    QTest.mouseDClick(view, pointer.LEFT, pos=at)
    assert view.to_widget(0, 0) == home
    assert zoomed == [(True,), (False,)]


def test_dragging_pans_and_keys_zoom_and_reset(show):
    view = show(specimens.biplot())
    home, start = view.to_widget(0, 0), view.to_widget(-3, -3)
    pointer.drag(view, start, start + QPoint(30, -40))
    assert view.to_widget(0, 0) == home + QPoint(30, -40)
    QTest.keyClicks(view, "0")
    assert view.to_widget(0, 0) == home
    span = (view.to_widget(4, 0) - home).x()
    QTest.keyClicks(view, "++-")
    assert (view.to_widget(4, 0) - view.to_widget(0, 0)).x() == pytest.approx(1.25 * span, abs=2)


def test_arrow_keys_reach_the_parent(qtbot):
    class Page(QWidget):
        def keyPressEvent(self, event):
            keys.append(event.key())

    page, keys, view = Page(), [], PlotView(LIGHT, ENGLISH)
    qtbot.addWidget(page)
    view.setParent(page)
    QTest.keyClick(view, Qt.Key.Key_Left)
    assert keys == [Qt.Key.Key_Left]


def test_clicks_select_points_arrows_labels_and_nothing(show):
    figure = specimens.biplot()
    view, points = show(figure), figure.marks[3]
    selected, clicked = record(view.selected), record(view.clicked)
    lowest = int(points.y.argmin())
    click(view, view.to_widget(points.x[lowest], points.y[lowest]))
    click(view, view.to_widget(*4.2 * specimens.LOADINGS[:, 10]), CTRL)
    click(view, box_of(view.label_boxes(), "colour").center().toPoint())
    click(view, view.to_widget(-4, -3))
    expected = [("row", [lowest], False), ("variable", [10], True), ("variable", [9], False), ("row", [], False)]
    assert [(kind, ids.tolist(), add) for kind, ids, add in selected] == expected
    assert clicked[-1] == pytest.approx((0, -4, -3), abs=0.02)


def test_a_click_names_its_bar_and_its_panel(show):
    view = show(Panels([specimens.scree(), specimens.contributions()]), (900, 500))
    selected, clicked = record(view.selected), record(view.clicked)
    click(view, view.to_widget(3, 2, panel=1))
    assert [(kind, ids.tolist()) for kind, ids, _ in selected] == [("variable", [1])]
    assert clicked[0][0] == 1


def test_a_legend_entry_selects_its_group(show):
    figure = specimens.biplot()
    view = show(figure)
    selected = record(view.selected)
    click(view, box_of(view.legend_boxes(), "cultivar 2").center().toPoint())
    assert selected[0][1].tolist() == np.flatnonzero(figure.marks[3].colour.codes == 1).tolist()


@pytest.mark.parametrize("n", [300, 100_000])
@pytest.mark.parametrize("tool", ["box", "lasso"])
def test_a_box_and_a_lasso_select_what_they_enclose(show, tool, n):
    points = specimens.cloud(n)
    view = show(specimens.plane(points))
    selected, x, y = record(view.selected), points.x, points.y
    if tool == "box":
        pointer.drag(view, view.to_widget(1, 0), view.to_widget(3, 2), keys=SHIFT)
        depth = np.minimum.reduce([x - 1, 3 - x, y, 2 - y])
    else:
        view.set_tool("lasso")
        pointer.drag(view, view.to_widget(1, 0), view.to_widget(3, 0), view.to_widget(1, 2))
        depth = np.minimum.reduce([x - 1, y, 3 - x - y])
    chosen = np.isin(np.arange(n), selected[0][1])
    assert chosen.any()
    assert chosen[depth > 0.05].all()
    assert not chosen[depth < -0.05].any()


@pytest.mark.parametrize("n", [178, 100_000])
def test_hovering_describes_the_row(show, n):
    points, asked = specimens.cloud(n), []
    view = show(specimens.plane(points))
    view.set_describer(lambda *key: asked.append(key) or [specimens.AWKWARD])
    hovered, before, top = record(view.hovered), view.grab().toImage(), int(points.y.argmax())
    pointer.move(view, view.to_widget(points.x[top], points.y[top]))
    assert view.grab().toImage() != before
    pointer.move(view, QPoint(2, 2))
    assert view.grab().toImage() == before
    assert (hovered, asked) == ([("row", top), ("row", -1)], [("row", top)])


@pytest.mark.parametrize("n", [178, 30_000])
def test_selection_and_shading_show_and_then_leave_no_trace(show, qtbot, n):
    view, none = show(specimens.biplot(n)), np.arange(0)

    def picture():
        qtbot.waitUntil(lambda: not view.busy)
        return view.grab().toImage()

    plain = picture()
    for rows, variables in ((np.arange(2), none), (np.arange(n // 2), none), (none, np.arange(2))):
        view.set_selection(rows, variables)
        assert picture() != plain
    view.set_selection(none, none)
    view.shade_rows(Scale("ash", np.arange(float(n))))
    assert picture() != plain
    view.shade_rows(None)
    assert picture() == plain


def test_a_dragged_label_stays_where_it_is_put(show):
    figure = specimens.circle()
    view = show(figure)
    moved, start = record(view.label_moved), box_of(view.label_boxes(), "hue").center()
    pointer.drag(view, start.toPoint(), start.toPoint() + QPoint(-150, 40))
    kind, number, *offset = moved[0]
    again = show(replace(figure, moved_labels={(kind, number): tuple(offset)}))
    assert (kind, number) == ("variable", 10)
    for one in (view, again):
        assert (box_of(one.label_boxes(), "hue").center() - start).toPoint() == QPoint(-150, 40)
