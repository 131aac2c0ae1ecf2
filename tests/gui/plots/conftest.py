import pytest

from engine.text import ENGLISH
from gui.plots import PlotView
from gui.theme import LIGHT


@pytest.fixture
def show(qtbot):
    """Put a figure on screen, and wait until it is drawn exactly."""

    def shown(figure, size=(700, 560), theme=LIGHT, locale=ENGLISH):
        view = PlotView(theme, locale)
        qtbot.addWidget(view)
        view.resize(*size)
        view.show()
        view.show_figure(figure)
        qtbot.waitUntil(lambda: not view.busy)
        return view

    return shown
