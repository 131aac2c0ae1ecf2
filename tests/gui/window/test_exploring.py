import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.figures import Arrows, Points
from tests.gui.plots import pointer
from tests.gui.window.samples import TOWNS


@pytest.fixture
def iris(user):
    user.example("iris")
    return user


def mark(user, key, kind):
    return next(each for each in user.page.slots[key].content.marks if isinstance(each, kind) and each.ids)


def test_a_click_on_a_point_is_selected_everywhere(iris):
    points = mark(iris, "biplot", Points)
    row = int(points.y.argmin())
    iris.click(iris.plot("biplot"), iris.plot("biplot").to_widget(points.x[row], points.y[row]))
    assert iris.session.selection.rows.tolist() == [row]
    assert iris.window.status.selected.text() == "1 row selected"
    iris.go("individuals")
    assert iris.page.slots["scores"].table._row_is_marked(row)
    iris.shortcut("Esc")
    assert not len(iris.session.selection.rows)


@pytest.mark.parametrize("tool", ["box", "lasso"])
def test_box_and_lasso_catch_setosa_and_the_panel_says_why(iris, tool):
    iris.click(iris.page.tools.buttons[tool])
    corners = [(-2.95, 2.8), (-1.3, 2.8), (-1.3, -2.6), (-2.95, -2.6)]
    iris.drag("biplot", *(corners if tool == "lasso" else corners[:3]))
    assert iris.session.selection.rows.tolist() == list(range(50))
    table = iris.tab("selected-contrast").content
    assert table.rows[table.order[0]] == "petal length"
    assert table.whole()[2, 1:] == pytest.approx([1.462, 4.906])


def test_a_legend_entry_selects_its_group_which_can_be_left_out_kept_or_named(iris):
    plot = iris.plot("biplot")
    iris.click(plot, dict(plot.legend_boxes())["virginica"].center().toPoint())
    selected = iris.window.status.selected
    for entry, rows in (("Leave out", 100), ("Keep only these", 50), ("Make supplementary", 100)):
        iris.menu(selected, entry)
        assert iris.session.fitted.fit.count == rows
        iris.press("Undo")
    iris.menu(selected, "Copy their data")
    assert len(QApplication.clipboard().text().splitlines()) == 51
    iris.menu(selected, "Make a group…")
    iris.answer("tall")
    assert {"tall", "The rest"} <= dict(plot.legend_boxes()).keys()


def test_search_by_name_ignores_case_and_accents(user, write):
    user.open(write("towns.csv", TOWNS))
    user.shortcut("Ctrl+F")
    assert user.window.toolbar.search.hasFocus()
    user.type(user.window.toolbar.search, "PI")
    assert user.session.selection.rows.tolist() == [2]
    user.window.toolbar.search.setText("ráin")
    user.settle()
    assert user.session.selection.variables.tolist() == [2]


def test_hovering_describes_rows_and_shades_by_an_arrow(iris, monkeypatch):
    plot, arrows, shades = iris.plot("biplot"), mark(iris, "biplot", Arrows), []
    monkeypatch.setattr(plot, "shade_rows", shades.append)
    pointer.move(plot, plot.to_widget(arrows.x[1], arrows.y[1]))
    assert (shades[-1].title, shades[-1].values[0]) == ("sepal width", 3.5)
    assert iris.page.slots["biplot"]._describe("variable", 1)[0] == "Loading on PC1: −0.460"
    assert iris.page.slots["biplot"]._describe("row", 0)[:2] == ["species: setosa", "sepal length: 5.1"]


def test_zoom_and_reset(iris):
    plot, reset = iris.plot("biplot"), iris.page.slots["biplot"].reset_button
    before = plot.to_widget(2, 0)
    pointer.wheel(plot, plot.to_widget(0, 0), 360)
    assert plot.to_widget(2, 0).x() > before.x()
    iris.click(reset)
    assert (plot.to_widget(2, 0), reset.isVisible()) == (before, False)


def test_axes_colour_and_the_grid_of_planes(iris):
    iris.pick(iris.page.axes.y_axis, "PC4")
    assert str(iris.page.slots["biplot"].content.y.title) == "PC4 (0.5%)"
    iris.pick(iris.page.colour, "cos²")
    assert 0 < mark(iris, "biplot", Points).colour.values.min() < 0.1
    plot = iris.tab("planes").plot
    iris.click(plot, plot.frame_box(3).center().toPoint())
    assert (iris.project.view.axes, iris.page.figures.current) == ((2, 3), "biplot")


def test_the_style_panel(iris):
    styles = iris.page.styles
    iris.click(styles.button)
    iris.type(styles.numbers["top_rows"], "10")
    iris.click(styles.switches["hulls"])
    assert len(mark(iris, "biplot", Points).x) == 10
    assert iris.project.view.hulls


def test_a_flip_turns_scores_and_loadings_together(iris):
    points, arrows = mark(iris, "biplot", Points), mark(iris, "biplot", Arrows)
    iris.go("components")
    iris.press("PC2")
    iris.go("biplot")
    assert np.array_equal(mark(iris, "biplot", Points).y, -points.y)
    assert np.allclose(mark(iris, "biplot", Arrows).y, -arrows.y)
    assert np.array_equal(mark(iris, "biplot", Points).x, points.x)


def test_a_dragged_label_stays_in_the_project(iris):
    plot = iris.plot("biplot")
    start = dict(plot.label_boxes())["sepal width"].center().toPoint()
    pointer.drag(plot, start, start + pointer.QPoint(20, 20), start + pointer.QPoint(40, 60))
    iris.settle()
    assert list(iris.page.slots["biplot"].content.moved_labels) == [("variable", 1)]
    assert (dict(plot.label_boxes())["sepal width"].center().toPoint() - start).y() == pytest.approx(60, abs=2)


def test_a_figure_is_copied_and_exported_at_the_size_asked_for(iris, tmp_path):
    iris.shortcut("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() == 2008
    iris.shortcut("Ctrl+E")
    dialog = iris.dialog
    iris.press("inches", dialog)
    iris.type(dialog.across, "4", enter=False)
    iris.key(Qt.Key.Key_Tab, dialog.across)
    assert not dialog.picture.pixmap().isNull()
    iris.click(dialog.go)
    iris.choose_file(tmp_path / "figure.png")
    assert QImage(str(tmp_path / "figure.png")).width() == 1200


def test_the_title_of_an_export_is_not_put_on_later_copies(iris, tmp_path):
    iris.shortcut("Ctrl+Shift+C")
    plain = QApplication.clipboard().image()
    iris.shortcut("Ctrl+E")
    iris.type(iris.dialog.heading, "Petals", enter=False)
    iris.press("SVG", iris.dialog)
    iris.click(iris.dialog.go)
    iris.choose_file(tmp_path / "figure.svg")
    assert ">Petals</text>" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    iris.shortcut("Ctrl+Shift+C")
    assert QApplication.clipboard().image() == plain
