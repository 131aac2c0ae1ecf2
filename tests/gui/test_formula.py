import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QImage, QRegion
from PySide6.QtWidgets import QWidget

from engine.teaching import EXPLAINED, explain
from engine.text import ENGLISH, Locale
from gui.panels.formula import Box, FormulaView, wrapped
from gui.theme import DARK, LIGHT
from tests.engine.teaching.teaching_data import example, factors, of, solved

MARGIN = 60


def view_of(qtbot, equations, theme=LIGHT, locale=ENGLISH):
    view = FormulaView(theme, locale)
    qtbot.addWidget(view)
    view.show_equations(equations)
    return view


def ink(view, width):
    """The opacity of each pixel, with spare room below."""
    view.resize(width, view.heightForWidth(width) + MARGIN)
    image = QImage(view.size(), QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    view.render(image, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return np.array(image.constBits()).reshape(image.height(), width, 4)[..., 3]


@pytest.mark.parametrize("scale", [1, 1e-9])
def test_every_formula_fits_a_narrow_card(qtbot, scale):
    state = solved(
        of((factors(30, 7) + 1e4) * scale), matrix="covariance", rotation="promax", components=2, convention="spss"
    )
    for key, column in ((key, column) for key in sorted(EXPLAINED) for column in range(3)):
        if (found := explain(key, *state, 0, column)) and found.equations:
            pixels = ink(view_of(qtbot, found.equations, DARK), 230)
            assert pixels[-MARGIN - 8 : -MARGIN].any(), key
            assert pixels[-MARGIN:].max() < 60, key
            assert pixels[:, -1].max() < 128, key


def test_a_long_sum_wraps(qtbot):
    view = view_of(qtbot, explain("covariance", *solved(example("wine")), 0, 1).equations)
    assert view.hasHeightForWidth()
    assert view.heightForWidth(230) > view.heightForWidth(900) + 50
    view.show_equations([])
    assert view.heightForWidth(230) == 0
    assert not ink(view, 230).any()


def test_lines_break_at_the_shallowest_seam():
    boxes = [Box(10, seam=0), Box(10, seam=3), Box(10, seam=1), Box(10, seam=3), Box(10)]
    assert [len(line) for line in wrapped(boxes, 35)] == [2, 3]


def test_it_reads_aloud_with_the_users_names_as_they_are(qtbot):
    state = solved(of(np.array([[1, 2], [2, 1], [3, 6]]), ["<b>pH</b> & {x}", "y"]), matrix="covariance")
    view = view_of(qtbot, explain("distances", *state, 0, 0).equations, locale=Locale("es", ","))
    assert QAccessible.queryAccessibleInterface(view).text(QAccessible.Text.Name).splitlines() == [
        "d_i = √(d_i²) = √2 = 1,414",
        "d_i² = Σ_j c_ij² = (−1)² [<b>pH</b> & {x}] + (−1)² [y] = 2",
    ]
