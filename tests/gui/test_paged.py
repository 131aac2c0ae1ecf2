import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine import analyze
from engine.text import ENGLISH
from engine.view import SECTIONS
from engine.writers.document import Caption, Document, Grid, Paragraph
from engine.writers.report import compose
from gui import launch, paged
from tests.engine.writers.specimen import frame

pytestmark = pytest.mark.usefixtures("qapp")
WIDTH = 210


def ink(page):
    """Where a page is not white, in millimetres."""
    image = page.image(WIDTH)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), WIDTH) != 0xFFFFFFFF


def test_nothing_is_drawn_in_the_margins_but_the_page_number():
    data = frame().rename(columns={"=1+1": "W" * 300})
    result = analyze(data, sections=list(SECTIONS), report_title="M" * 200, label="name", lang="es")
    for page in paged.pages(compose(result.analysis, result.project.view, result.locale)):
        marks = ink(page)
        assert marks[24:273, 24:186].any() and marks[279:287, 100:110].any()
        marks[24:273, 24:186] = marks[279:287, 100:110] = False
        assert not marks.any()


def test_a_table_moves_to_the_next_page_with_its_caption():
    grid = Grid(Caption("Table", 1, "Title", "Note.", "A note."), [["a", "1"]] * 35, [3, 3], [False, True], 9)
    lines = [Paragraph("A line.")] * 15
    before = paged.pages(Document("T", "", lines, ENGLISH))
    first, second = paged.pages(Document("T", "", [*lines, grid], ENGLISH))
    assert (ink(first) == ink(before[0])).all()
    assert ink(second)[25:30].any()


def test_a_long_paragraph_runs_over_pages():
    assert len(paged.pages(Document("T", "", [Paragraph("word " * 2000)], ENGLISH))) == 3


def test_a_worker_thread_writes_the_pages_of_the_preview_with_vector_figures(tmp_path):
    result = analyze(frame())
    with ThreadPoolExecutor(1) as worker:
        worker.submit(result.save, tmp_path / "report.pdf", draw=launch.draw).result()
    written = (tmp_path / "report.pdf").read_bytes()
    preview = paged.pages(compose(result.analysis, result.project.view, ENGLISH))
    assert len(re.findall(rb"/Type /Page\b", written)) == len(preview) > 1
    assert b"/Subtype /Image" not in written
