import base64
from dataclasses import replace
from html.parser import HTMLParser

import docx
import numpy as np
import pandas as pd
import pytest

from engine import analyze
from engine.outputs import CATALOGUE
from engine.outputs.account import account
from engine.text import Locale
from engine.view import SECTIONS
from engine.writers.document import TEXT_WIDTH, Grid, Heading, Paragraph, Picture, printable
from engine.writers.report import compose
from engine.writers.sections import CONTENTS, OPENINGS, applicable
from tests.engine.writers.specimen import NAMES, frame

PIXEL = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
SHOWN = list(map(printable, NAMES))


def blocks(result, kind):
    return [
        block
        for block in compose(result.analysis, result.project.view, result.locale).blocks
        if isinstance(block, kind)
    ]


def headings(result):
    return [block.text for block in blocks(result, Heading) if block.level == 1]


def test_sections_name_what_exists():
    result = analyze(frame())
    assert list(CONTENTS) == list(SECTIONS)
    assert {key for keys in CONTENTS.values() for key in keys} <= set(CATALOGUE)
    assert set(OPENINGS.values()) <= {heading.template for heading in account(result.analysis, result.project.view)}


def test_the_default_report_follows_the_settings():
    usual = ("data", "adequacy", "components", "variables", "individuals", "biplot", "reading", "methods")
    assert headings(analyze(frame(40))) == [str(SECTIONS[key]) for key in usual]
    assert {"Rotated components", "Reliability"} <= set(headings(analyze(frame(), rotation="promax", components=2)))
    assert headings(analyze(frame(), sections=["methods", "rotation", "data"])) == ["The data", "Methods"]
    assert "biplot" not in applicable(analyze(frame()[NAMES].corr(), sample_size=50).analysis)


def test_every_section_can_be_had_with_captions_numbered_in_order():
    data = frame(30).assign(y=np.sqrt(np.arange(30)), z=np.cos(np.arange(30)))
    options = {"response": "y", "supplementary": ["z"], "predict": frame(), "leave_out": [3], "components": 2}
    result = analyze(data, sections=list(SECTIONS), rotation="oblimin", **options)
    assert headings(result) == list(map(str, SECTIONS.values()))
    for kind in (Grid, Picture):
        numbers = [block.caption.number for block in blocks(result, kind)]
        assert numbers == list(range(1, len(numbers) + 1))
    said = [block.text for block in blocks(result, Paragraph)]
    assert len(said) == len(set(said))
    assert any("is left out" in text for text in said)


def test_large_tables_are_cut_to_the_page_and_say_so():
    values = np.random.default_rng(0).normal(size=(20, 300))
    values[:, 250] *= 100
    data = pd.DataFrame(values, columns=[f"a rather long name for the variable number {at}" for at in range(300)])
    grids = {grid.caption.title: grid for grid in blocks(analyze(data, matrix="covariance", components=1), Grid)}
    assert all(sum(grid.widths) <= TEXT_WIDTH + 1e-9 and len(grid.lines) <= 42 for grid in grids.values())
    assert "of 300 variables" in grids["Correlation matrix"].caption.note
    assert "largest values" in grids["Loadings"].caption.note
    assert any(line[0].endswith("250") for line in grids["Loadings"].lines)


def test_a_report_takes_its_language_and_decimal_mark():
    result = analyze(frame())
    document = compose(result.analysis, replace(result.project.view, sections=("components",)), Locale("es", ","))
    grid = next(block for block in document.blocks if isinstance(block, Grid))
    assert (document.title, grid.caption.kind) == ("Análisis de componentes principales", "Tabla")
    assert float(grid.lines[1][1].replace(",", ".")) == pytest.approx(result.table("eigenvalues").iloc[0, 0], abs=1e-3)


def test_word_has_real_tables_in_which_names_stay_text(tmp_path):
    result = analyze(frame(), report_title=NAMES[1])
    result.save(path := tmp_path / "report.docx", draw=lambda *_: PIXEL)
    word = docx.Document(path)
    cells = [[[cell.text for cell in row.cells] for row in table.rows] for table in word.tables]
    assert cells == [grid.lines for grid in blocks(result, Grid)]
    assert [line[0] for line in cells[0][1:]] == SHOWN
    assert (word.paragraphs[0].text, len(word.inline_shapes)) == (NAMES[1], len(blocks(result, Picture)))
    assert word.element.xml.count("SEQ Table") == len(cells)


def test_html_is_one_file_in_which_names_stay_text(tmp_path):
    analyze(frame(), report_title="</title><script>").save(path := tmp_path / "report.html", draw=lambda *_: b"<svg/>")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, given: tags.append((tag, dict(given))), texts.append
    parser.feed(path.read_text(encoding="utf-8"))
    assert not {"script", "link", "a", "r"} & {tag for tag, _ in tags}
    assert all(given["src"].startswith("data:") for tag, given in tags if tag == "img")
    assert {*SHOWN, "</title><script>"} <= set(texts)
