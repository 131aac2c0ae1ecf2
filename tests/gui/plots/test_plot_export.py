import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from engine.figures import Panels
from engine.options import updated
from engine.picture import PictureStyle
from engine.problems import UserError
from engine.text import ENGLISH, Locale
from gui.plots import render
from tests.gui.plots import specimens

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"


def svg(figure, locale=ENGLISH, **style):
    return ElementTree.fromstring(render(figure, locale, "svg", PictureStyle(**style)))


def words(root):
    return [text.text for text in root.iter(f"{SVG}text")]


def greys(image):
    small = image.scaledToWidth(60, Qt.TransformationMode.SmoothTransformation).convertToFormat(
        QImage.Format.Format_Grayscale8
    )
    return np.array(small.constBits(), float)


@pytest.mark.parametrize(("typed", "cm"), [("8.5cm", 8.5), ("3.5in", 8.89), ("8,5", 8.5), ("85 mm", 8.5), (12, 12)])
def test_lengths_are_kept_in_centimetres(typed, cm):
    assert updated(PictureStyle(), {"width": typed}).width == pytest.approx(cm)


@pytest.mark.parametrize("typed", ["wide", "0", "-4cm", "nan", "900in", "cm"])
def test_a_senseless_length_is_refused(typed):
    with pytest.raises(UserError, match="from 3 to 200 cm"):
        updated(PictureStyle(), {"width": typed})


@pytest.mark.parametrize(
    ("style", "cause"), [({"width": 200, "dpi": 2400}, "too large"), ({"width": 3, "font_size": 40}, "too small")]
)
def test_an_absurd_picture_is_refused(style, cause):
    with pytest.raises(UserError, match=cause):
        render(specimens.scree(), ENGLISH, "png", PictureStyle(**style))


def test_each_file_records_its_size():
    figure, style = specimens.biplot(), PictureStyle(width=10.16, height=7.62, dpi=200)
    image = QImage.fromData(render(figure, ENGLISH, "png", style))
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (800, 600, 200)
    assert image.pixelColor(0, 0) == QColor("white")
    root = ElementTree.fromstring(render(figure, ENGLISH, "svg", style))
    assert (root.get("width"), root.get("height")) == ("10.16cm", "7.62cm")
    pdf = render(figure, ENGLISH, "pdf", style)
    assert [float(n) for n in re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", pdf).groups()] == [288, 216]
    assert b"/FontFile" in pdf
    assert b"/Subtype /Image" not in pdf


def test_vector_files_hold_the_words_as_typed_and_no_images():
    root = svg(specimens.biplot(), Locale("es", ","), title="<i>Wine</i>\x01")
    assert {specimens.AWKWARD, "<i>Wine</i>", "−0,5", "cultivar 3"} <= set(words(root))
    assert not list(root.iter(f"{SVG}image"))


def test_density_is_declared():
    assert "Shading shows the density of all 20\u202f000 points." in words(svg(specimens.biplot(20_000)))
    assert not any("density" in text for text in words(svg(specimens.biplot())))


def test_a_moved_label_is_exported_where_it_was_put():
    def place(offset):
        root = svg(replace(specimens.circle(), moved_labels={("variable", 10): offset}))
        text = next(text for text in root.iter(f"{SVG}text") if text.text == "hue")
        return np.array([float(text.get("x")), float(text.get("y"))]) / float(text.get("font-size"))

    assert place((-5, 3)) - place((0, 1)) == pytest.approx([-5, 2], abs=0.01)


def test_greyscale_has_no_colour():
    data = render(
        Panels([specimens.summary().figures[2], specimens.biplot()]), ENGLISH, "svg", PictureStyle(greyscale=True)
    )
    colours = set(re.findall(rb'"#(..)(..)(..)"', data))
    assert len(colours) > 5
    assert all(red == green == blue for red, green, blue in colours)


@pytest.mark.parametrize("build", specimens.EVERY_KIND)
def test_the_svg_looks_like_the_png(build):
    style = PictureStyle(dpi=100)
    png = QImage.fromData(render(build(), ENGLISH, "png", style))
    drawn = QImage(png.size(), QImage.Format.Format_ARGB32_Premultiplied)
    drawn.fill(QColor("white"))
    with QPainter(drawn) as painter:
        # Qt's reader takes a list of fonts for one name, and would draw in another font.
        QSvgRenderer(render(build(), ENGLISH, "svg", style).replace(b", Helvetica, Arial, sans-serif", b"")).render(
            painter
        )
    assert np.corrcoef(greys(png), greys(drawn))[0, 1] > 0.95


def test_a_worker_thread_draws_the_same_picture():
    job = specimens.summary(), ENGLISH, "png", PictureStyle(dpi=72)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(render, *job).result() == render(*job)
