"""The drawing of real results, on screen and in files."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint

from engine import analyze
from engine.about import RESOURCES
from engine.figures import Arrows
from engine.outputs import CATALOGUE
from engine.picture import PictureStyle
from engine.text import ENGLISH
from gui.plots import render
from gui.theme import LIGHT
from tests.gui.plots import pointer

pytestmark = pytest.mark.usefixtures("qapp")
AWKWARD = "pH<7 & λ"


@pytest.fixture(scope="module")
def wine():
    return analyze(pd.read_csv(RESOURCES / "examples" / "wine.csv").rename(columns={"hue": AWKWARD}))


def texts(figure, **style):
    root = ElementTree.fromstring(render(figure, ENGLISH, "svg", PictureStyle(**style)))
    return list(root.iter("{http://www.w3.org/2000/svg}text"))


@pytest.mark.parametrize("key", ["four-plots", "planes"])
def test_panels_line_up_and_share_one_legend(show, wine, key):
    view = show(wine.figure(key), (920, 540))
    first, under, beside = (view.frame_box(panel) for panel in (0, 2, 3))
    assert (first.left(), first.right()) == pytest.approx((under.left(), under.right()))
    assert (under.top(), under.bottom()) == pytest.approx((beside.top(), beside.bottom()))
    assert under.height() >= first.height() - 1
    names = [name for name, _ in view.legend_boxes() if "cultivar" in name or "95%" in name]
    assert names == ["cultivar", "cultivar 1", "cultivar 2", "cultivar 3", "Ellipse: 95% of the rows"]
    chosen = []
    view.selected.connect(lambda kind, ids, add: chosen.append(len(ids)))
    pointer.drag(view, dict(view.legend_boxes())["cultivar 2"].center().toPoint())
    assert chosen == [71]


@pytest.mark.parametrize("key", ["retention-scree", "contribution-bars", "biplot", "four-plots", "loading-bars"])
def test_no_words_are_cut_in_a_journal_column(wine, key):
    assert not [text.text for text in texts(wine.figure(key), width=8.5) if "…" in text.text]


def test_a_label_dragged_in_one_panel_stays_there_alone_and_in_the_file(show, wine):
    def places(figure):
        found = [text for text in texts(figure) if text.text == AWKWARD]
        return np.array([[float(text.get("x")), float(text.get("y"))] for text in found])

    view, moved = show(wine.figure("four-plots"), (920, 540)), {}
    view.label_moved.connect(lambda kind, number, *offset: moved.update({(kind, number): offset}))
    start = [box for name, box in view.label_boxes() if name == AWKWARD][1].center().toPoint()
    pointer.drag(view, start, start + QPoint(0, 20), start + QPoint(0, 45))
    rebuilt = CATALOGUE["four-plots"].build(
        wine.analysis, replace(wine.project.view, moved_labels={"four-plots": moved})
    )
    view.show_figure(rebuilt)
    end = [box for name, box in view.label_boxes() if name == AWKWARD][1].center()
    assert (end.x(), end.y()) == pytest.approx((start.x(), start.y() + 45), abs=1)
    circle, biplot = places(rebuilt) - places(wine.figure("four-plots"))
    assert not circle.any()
    assert biplot[1] > 30


def test_the_cut_is_not_orange_on_paper(wine):
    assert LIGHT.signal.encode() not in render(wine.figure("scree"), ENGLISH, "svg", PictureStyle())


def test_a_chosen_size_of_text_is_kept_in_narrow_panels(wine):
    root = ElementTree.fromstring(render(wine.figure("planes"), ENGLISH, "svg", PictureStyle(width=8.5, font_size=8)))
    units_per_point = float(root.get("viewBox").split()[2]) / (8.5 / 2.54 * 72)
    sizes = {float(text.get("font-size")) for text in root.iter("{http://www.w3.org/2000/svg}text")}
    assert max(sizes) / units_per_point == pytest.approx(8, abs=0.05)


def test_arrows_of_a_wide_table_point_every_way():
    random = np.random.default_rng(0)
    turns = np.r_[np.zeros(200), random.uniform(0, 2 * np.pi, 200)]
    values = random.normal(size=(40, 2)) @ [np.cos(turns), np.sin(turns)] + 0.1 * random.normal(size=(40, 400))
    figure = analyze(pd.DataFrame(values).add_prefix("v")).figure("circle")
    arrows = next(mark for mark in figure.marks if isinstance(mark, Arrows))
    assert len(set(zip(arrows.x > 0, arrows.y > 0, strict=True))) == 4
    assert "16 of 400" in ENGLISH.text(figure.note)


def test_planes_that_share_a_key_share_its_scale(show):
    figure = analyze(RESOURCES / "examples" / "iris.csv", colour_by="contribution").figure("planes")
    scales = [panel.marks[0].colour for panel in figure.figures if panel]
    values = np.concatenate([scale.values for scale in scales])
    assert {scale.span for scale in scales} == {(values.min(), values.max())}
    assert [name for name, _ in show(figure).legend_boxes() if name] == ["Contribution"]
