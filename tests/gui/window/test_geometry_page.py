import math

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.gui.plots import pointer


def towards(degrees, length):
    return length * math.cos(math.radians(degrees)), length * math.sin(math.radians(degrees))


@pytest.fixture
def worked(user):
    user.click(user.window.welcome.examples["worked-example"])
    return user


def test_the_worked_example_opens_at_15_degrees(worked):
    assert "Worked example" in worked.window.windowTitle()
    assert worked.page.lead.words.text().startswith("At 15° the axis keeps 68.67%")
    assert [worked.text("projection-steps", row, 2) for row in range(3)] == ["−5.176", "−2.537", "5.897"]
    assert worked.page.share.bar.words == ("kept 55.80", "lost 25.46")


@pytest.mark.parametrize("grip", [12.9, 4.0, -11.5], ids=["handle", "middle", "far end"])
def test_dragging_the_axis_moves_everything_and_undoes_in_one_step(worked, grip):
    worked.drag("geometry", *(towards(angle, grip) for angle in (15, 25, 35, 60)))
    angle = worked.project.view.angle
    assert angle == pytest.approx(60, abs=0.8)
    first = np.array([-5.6, 0.9]) @ towards(angle, 1)
    assert worked.text("projection-steps", 0, 2) == f"{first:.3f}".replace("-", "−")
    assert f"{math.cos(math.radians(angle)):.4f}·(x1\xa0−\xa08.6)" in worked.page.slots["axis-equations"].words.text()
    assert worked.page.slots["variance-by-angle"].content.marks[-1].x[0] == angle == worked.page.angle.value()
    worked.shortcut("Ctrl+Z")
    assert worked.project.view.angle == 15
    assert not worked.session.can_undo


def test_the_page_follows_while_the_button_is_still_down(worked):
    plot = worked.plot("geometry")
    pointer.press(plot, plot.to_widget(*towards(15, 12.9)))
    pointer.move(plot, plot.to_widget(0, 12))
    worked.settle()
    assert float(worked.page.share.bar.words[0].split()[1]) == pytest.approx(39.43, abs=0.4)
    pointer.release(plot, plot.to_widget(0, 12))


def test_the_marker_on_the_curve_drags_too(worked):
    worked.drag("variance-by-angle", (15, 30), (50, 30), (120, 30))
    assert worked.project.view.angle == pytest.approx(120, abs=1)


def test_keys_and_a_typed_angle(worked):
    plot = worked.plot("geometry")
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Left, Qt.Key.Key_PageDown, Qt.Key.Key_PageDown):
        worked.key(key, plot)
    assert worked.project.view.angle == 167
    worked.type(worked.page.angle, "44")
    assert worked.tab("turned-covariance").content.whole()[0, 1] == pytest.approx(-0.207224, abs=1e-6)


def test_turn_to_the_best_is_animated_and_lands_on_the_eigenvector(worked):
    seen = set()
    worked.session.changed.connect(lambda: seen.add(worked.project.view.angle))
    worked.page.turning.setDuration(300)
    worked.click(worked.page.best)
    worked.wait(lambda: worked.page.turning.state() == worked.page.turning.State.Stopped)
    worked.settle()
    assert towards(worked.project.view.angle, 1) == pytest.approx((0.7218790, 0.6920193), abs=1e-7)
    assert all(15 <= angle <= 43.7902 for angle in seen)
    assert worked.tab("turned-covariance").content.whole()[0, 1] == 0
    worked.press("Undo")
    assert worked.project.view.angle == 15


def test_standardising_says_why_the_best_is_45_degrees(worked):
    worked.press("Standardised", worked.page)
    assert "The best angle, 45°" in worked.page.lead.words.text()
    assert "135°" in worked.page.lead.words.text()
    assert worked.project.settings.matrix == "covariance"


def test_a_click_on_a_matrix_opens_the_pair(user):
    user.example("iris")
    user.go("matrices")
    user.cell("correlation", 3, 2)
    assert user.page.key == "geometry"
    assert (user.page.x_variable.currentText(), user.page.y_variable.currentText()) == ("petal length", "petal width")
    user.column("petal width")
    assert user.page.y_variable.currentText() == "sepal length"


def test_points_can_be_dragged_and_added(worked):
    worked.menu(worked.page.play, "Drag points, or click to add one")
    worked.drag("geometry", (-4.6, -11.1), (0, -11), (8, -10))
    points = worked.page.slots["projection-steps"].content.whole()
    assert points[3, :2] == pytest.approx([8, -10], abs=0.15)
    assert worked.tab("pair-matrices").content.whole()[0, 1] == pytest.approx(np.cov(points[:, :2].T)[0, 1])
    worked.click(worked.plot("geometry"), worked.plot("geometry").to_widget(-9, 7))
    assert worked.project.dataset.row_count == 11
    worked.press("Undo")
    worked.press("Undo")
    assert worked.text("pair-matrices", 0, 1) == "28.2667"


def test_regression_lines_have_the_least_squares_slopes(worked):
    worked.menu(worked.page.layers, "Regression of y on x: vertical residuals")
    worked.menu(worked.page.layers, "Regression of x on y: horizontal residuals")
    lines = {str(mark.name): mark for mark in worked.page.slots["geometry"].content.marks if mark.name}
    assert lines["x2 on x1"].y[1] / lines["x2 on x1"].x[1] == pytest.approx(254.4 / 376.4)
    assert lines["x1 on x2"].x[1] / lines["x1 on x2"].y[1] == pytest.approx(254.4 / 354.9)


@pytest.mark.parametrize(
    ("entry", "first_row"),
    [
        ("Watch the centring", (-5.6, 0.9)),
        ("Watch the standardising", (-5.6 / 41.82222**0.5, 0.9 / 39.43333**0.5)),
        ("Watch the turn into scores", (-3.4197051, 4.524999)),
    ],
)
def test_each_motion_ends_where_it_should(worked, monkeypatch, entry, first_row):
    frames, animation = [], worked.page.playground.animation
    monkeypatch.setattr(worked.plot("geometry"), "show_figure", lambda figure, **_: frames.append(figure))
    animation.setDuration(60)
    worked.menu(worked.page.play, entry)
    worked.wait(lambda: animation.state() == animation.State.Stopped)
    cloud = next(mark for mark in frames[-1].marks if len(mark.x) == 10)
    assert (cloud.x[0], cloud.y[0]) == pytest.approx(first_row, abs=1e-5)


def test_a_generated_cloud_has_the_correlation_and_spreads_asked_for(worked):
    worked.menu(worked.page.play, "Generate a cloud…")
    worked.type(worked.dialog.correlation, "-0.4", enter=False)
    worked.click(worked.dialog.go)
    assert np.cov(worked.project.dataset.numbers.T) == pytest.approx(np.array([[9, -2.4], [-2.4, 4]]))
