"""The Spanish catalogue and the manuals keep step with the templates in the source."""

import ast
import re
from collections import Counter
from string import Formatter

import pytest

from engine.text import LANGUAGES, Locale, Text
from gui.pages import TITLES
from tests.messages import ROOT, TEMPLATE_COUNTS, source_files, spanish, templates


@pytest.fixture(scope="module")
def english():
    return templates()


@pytest.fixture(scope="module")
def entries():
    return spanish()


def placeholders(template):
    return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}


def is_assembled(node):
    """An f-string, a sum of strings or a call of `format`, none of which can be looked up in the catalogue."""
    formats = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "format"
    return formats or isinstance(node, ast.JoinedStr | ast.BinOp)


def test_every_template_has_spanish(english, entries):
    translated = {entry.msgid for entry in entries if entry.msgstr.strip()}
    assert {template: file for template, file in english.items() if template not in translated} == {}


def test_spanish_has_the_same_placeholders_and_formats(entries):
    assert [entry.msgid for entry in entries if placeholders(entry.msgid) != placeholders(entry.msgstr)] == []


def test_no_entry_is_stale(english, entries):
    assert [entry.msgid for entry in entries if entry.msgid not in english] == []


def test_no_entry_is_repeated(entries):
    assert [template for template, count in Counter(entry.msgid for entry in entries).items() if count > 1] == []


def test_no_template_is_assembled():
    assembled = [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in source_files()
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        if any(map(is_assembled, node.args[: TEMPLATE_COUNTS.get(node.func.id, 0)]))
    ]
    assert assembled == []


@pytest.mark.parametrize("side", ["msgid", "msgstr"])
def test_each_menu_has_a_mnemonic_of_its_own(entries, side):
    titles = [getattr(entry, side).lower() for entry in entries if re.search(r"&\w", entry.msgid)]
    letters = {letter for title in titles for letter in re.findall(r"&(\w)", title)}
    assert len(letters) == len(titles) > 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_manual_has_a_section_for_each_page_and_ends_with_the_glossary(language):
    file = ROOT / "docs" / ("manual.md" if language == "en" else f"manual.{language}.md")
    headings = re.findall(r"^## (.+)$", file.read_text(encoding="utf-8"), re.MULTILINE)
    pages = [title.render(Locale(language)) for title in TITLES.values()]
    assert [heading for heading in headings if heading in pages] == pages
    assert headings[-1] == Text("Glossary").render(Locale(language))
