import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from engine import analyze
from tests.gui.window.samples import TOWNS

ROOT = Path(__file__).resolve().parents[3]
# Edits a cell, waits until the recovery copy is written, and dies with no chance to tidy up.
CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from engine.editing import cells
from gui import keeper, preferences, window
from tests.gui.window.driver import Driver

preferences.data_folder, preferences.put = lambda: Path(sys.argv[1]), lambda *_: None
keeper.AUTOSAVE_MILLISECONDS = 0
application = QApplication([])
user = Driver(window.Window("en"))
user.open(Path(sys.argv[2]))
user.session.edit(lambda project: cells.typed(project, 0, "rain", sys.argv[3], "."))
user.wait(lambda: not user.window.keeper.timer.isActive())
user.settle()
os._exit(9)
"""


@pytest.fixture
def changed(user, write):
    user.open(write("towns.csv", TOWNS))
    assert not user.window.isWindowModified()
    user.press("Covariance", user.settings)
    return user


def test_a_saved_project_reopens_without_its_source(changed, start, tmp_path):
    assert changed.window.isWindowModified()
    changed.shortcut("Ctrl+S")
    changed.choose_file(tmp_path / "work")
    assert not changed.window.isWindowModified()
    (tmp_path / "towns.csv").unlink()
    other = start()
    other.open(tmp_path / "work.eigenscope")
    assert "work.eigenscope" in other.window.windowTitle()
    assert other.session.fitted.fit.eigenvalues.tolist() == changed.session.fitted.fit.eigenvalues.tolist()


def test_closing_asks_and_saving_then_closes(changed, tmp_path):
    changed.window.close()
    changed.press("Cancel", changed.dialog)
    assert changed.window.isVisible()
    changed.window.close()
    changed.press("Save", changed.dialog)
    changed.choose_file(tmp_path / "work.eigenscope")
    assert not changed.window.isVisible()
    assert analyze(tmp_path / "work.eigenscope").project.settings.matrix == "covariance"


def test_a_save_that_fails_keeps_the_window_and_the_work(changed, tmp_path):
    changed.window.keeper.path = tmp_path / "no folder" / "work.eigenscope"
    changed.window.close()
    changed.press("Save", changed.dialog)
    assert changed.window.isVisible()
    assert changed.window.isWindowModified()
    assert "could not be written" in changed.messages[0]


def test_opening_other_work_asks_first(changed):
    changed.example("iris")
    assert changed.project.dataset.name == "towns.csv"
    changed.press("Don't save", changed.dialog)
    assert changed.project.dataset.name == "Iris"


def test_work_is_offered_back_after_a_crash_once_each_and_never_from_a_live_window(start, write, tmp_path):
    for rain in ("41", "42"):
        command = [sys.executable, "-c", CRASH, tmp_path / "data", write("towns.csv", TOWNS), rain]
        assert (
            subprocess.run(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(ROOT)}, check=False).returncode == 9
        )
    first, second, third = start(), start(), start()
    assert third.messages == []
    for user in (first, second):
        user.press("Recover")
        assert user.window.isWindowModified()
    assert {user.session.fitted.sample.values[0, 0] for user in (first, second)} == {41, 42}
    first.window.close_now()
    assert len(list((tmp_path / "data" / "recovery").glob("*.eigenscope"))) == 1
    assert start().messages == []


def test_a_report_has_the_ticked_sections_in_the_chosen_language(changed, tmp_path):
    changed.go("report")
    pages = changed.page.sheets.count()
    for key in ("data", "adequacy", "variables", "individuals"):
        changed.click(changed.page.sections[key])
    assert 0 < changed.page.sheets.count() < pages
    changed.pick(changed.page.language, "Español")
    changed.type(changed.page.title, "Mi tesis", enter=False)
    changed.press("Word…")
    changed.choose_file(tmp_path / "informe.docx")
    with zipfile.ZipFile(tmp_path / "informe.docx") as document:
        words = document.read("word/document.xml").decode()
    assert "Métodos" in words
    assert "Mi tesis" in words
    assert "KMO" not in words.split("Biplot")[0]


def test_exports_keep_every_row_and_spare_the_source(changed, tmp_path):
    changed.cell("data", 1, 0)
    changed.menu(changed.window.status.selected, "Leave out")
    changed.menu(changed.window.toolbar.export, "The data with scores…")
    changed.choose_file(tmp_path / "scored.csv")
    assert pd.read_csv(tmp_path / "scored.csv").PC1.isna().tolist() == [False, True, *[False] * 5]
    changed.menu(changed.window.toolbar.export, "Save the table as CSV…")
    changed.dialog.setOption(changed.dialog.Option.DontConfirmOverwrite)
    changed.choose_file(tmp_path / "towns.csv")
    assert "never overwritten" in changed.messages[0]
    assert (tmp_path / "towns.csv").read_text(encoding="utf-8") == TOWNS
