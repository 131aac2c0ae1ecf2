"""Things done at an awkward moment: while typing, while other work is under way, or from two windows."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from engine import progress, storage
from engine.analysis import Analysis
from engine.editing import columns
from gui import files, selection
from tests.gui.window.samples import TOWNS

HEADER, *LINES = TOWNS.splitlines()


@pytest.fixture
def towns(user, write):
    user.file = write("towns.csv", TOWNS)
    user.open(user.file)
    return user


@pytest.fixture
def saved(towns, tmp_path):
    towns.shortcut("Ctrl+S")
    towns.choose_file(tmp_path / "work.eigenscope")
    return towns


@pytest.fixture
def hold(monkeypatch):
    """Makes a function slow: it waits, open to being cancelled, until the event that is returned is set."""
    free = threading.Event()

    def slow_down(owner, name):
        real = getattr(owner, name)

        def slow(*arguments):
            while not free.wait(0.002):
                progress.report(0)
            return real(*arguments)

        monkeypatch.setattr(owner, name, slow)
        return free

    yield slow_down
    free.set()


def begin_typing(user, text):
    user.cell("data", 0, 2)
    table = user.page.slots["data"].table
    user.key(Qt.Key.Key_F2, table)
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.type(table.findChildren(QLineEdit)[-1], text, enter=False)


def rain(project):
    return project.dataset.values(["rain"])[0, 0]


def leave_out(user, row):
    """Without waiting for it to be done."""
    user.session.select("row", np.array([row]))
    selection.decide(user.session, "leave-out")


def escape(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    QTest.keyClick(user.window, Qt.Key.Key_Escape)


def test_saving_takes_what_is_being_typed(saved):
    begin_typing(saved, "15")
    saved.shortcut("Ctrl+S")
    assert rain(storage.load(saved.window.keeper.path)) == 15
    assert saved.page.slots["data"].table.hasFocus()


def test_closing_asks_about_what_is_being_typed(towns):
    begin_typing(towns, "15")
    towns.window.close()
    assert towns.window.isVisible()
    assert towns.dialog.windowTitle() == "Unsaved work"


@pytest.mark.parametrize("keys", ["Ctrl+3", "Ctrl+L", "Ctrl+W"])
def test_what_is_being_typed_is_kept_on_going_elsewhere(towns, keys):
    begin_typing(towns, "15")
    towns.shortcut(keys)
    assert rain(towns.session.own_project) == 15


def test_an_export_has_what_is_being_typed(towns, tmp_path):
    begin_typing(towns, "15")
    towns.window.trigger("export-scores")
    towns.choose_file(tmp_path / "scored.csv")
    assert pd.read_csv(tmp_path / "scored.csv").rain[0] == 15


def test_quick_row_edits_all_happen(towns):
    leave_out(towns, 1)
    leave_out(towns, 3)
    towns.settle()
    assert towns.project.settings.leave_out == (2, 4)
    towns.press("Undo")
    assert towns.project.settings.leave_out == (2,)


def test_undo_takes_back_an_edit_that_is_under_way_and_not_the_one_before(towns):
    towns.press("Covariance", towns.settings)
    leave_out(towns, 1)
    towns.window.trigger("undo")
    towns.settle()
    assert (towns.project.settings.matrix, towns.project.settings.leave_out) == ("covariance", ())


def test_rows_chosen_before_a_reload_are_not_taken_for_others(towns):
    towns.file.write_text("\n".join([HEADER, *LINES[::-1]]), encoding="utf-8")
    towns.window.trigger("reload")
    leave_out(towns, 0)
    towns.settle()
    assert towns.project.dataset.texts["town"].texts(np.arange(1)) == ["Ica"]
    assert not towns.project.settings.leave_out
    assert not len(towns.session.selection.rows)
    assert any("changed meanwhile" in message for message in towns.messages)


def test_the_selection_never_points_past_the_end(towns, hold):
    free = hold(Analysis, "settle")
    towns.session.edit(lambda project: columns.with_columns(project, {"age": np.arange(7.0)}))
    towns.session.select("variable", np.array([5]))
    towns.window.trigger("undo")
    free.set()
    assert not len(towns.session.selection.variables)


def test_escape_does_not_take_back_a_cell(towns, hold):
    begin_typing(towns, "15")
    free = hold(Analysis, "settle")
    QTest.keyClick(towns.window.focusWidget(), Qt.Key.Key_Return)
    towns.wait(lambda: rain(towns.project) == 15)
    escape(towns)
    free.set()
    towns.settle()
    assert rain(towns.project) == 15
    towns.press("Try again")
    assert towns.session.fitted


def test_escape_leaves_a_save_alone(saved, hold):
    saved.press("Covariance", saved.settings)
    free = hold(storage, "save")
    saved.window.trigger("save")
    escape(saved)
    free.set()
    saved.settle()
    assert storage.load(saved.window.keeper.path).settings.matrix == "covariance"


def test_a_cancelled_save_says_so_and_spares_the_one_behind_it(saved, hold, tmp_path):
    saved.press("Covariance", saved.settings)
    free, other = hold(storage, "save"), tmp_path / "other.txt"
    saved.window.trigger("save")
    saved.window.keeper.write(other, other.touch, lambda _: None)
    saved.wait(saved.window.status.cancel.isVisible)
    saved.click(saved.window.status.cancel)
    free.set()
    assert "was not saved" in saved.messages[0]
    assert saved.window.isWindowModified()
    assert other.exists()


def test_closing_waits_for_a_save(saved, hold):
    saved.press("Covariance", saved.settings)
    free = hold(storage, "save")
    saved.window.trigger("save")
    threading.Timer(0.05, free.set).start()
    saved.window.close()
    assert not saved.window.isVisible()
    assert storage.load(saved.window.keeper.path).settings.matrix == "covariance"


@pytest.mark.parametrize("action", ["close", "lesson"])
def test_an_opening_is_dropped_once_the_user_has_moved_on(towns, hold, write, action):
    free = hold(files, "open_source")
    towns.window.files.open_path(write("other.csv", TOWNS))
    towns.window.trigger(action)
    free.set()
    towns.settle()
    assert "other.csv" not in towns.window.windowTitle()


def test_an_opening_waits_for_an_open_dialog(towns, write, tmp_path):
    towns.window.files.open_path(write("other.csv", TOWNS))
    towns.window.trigger("save-as")
    towns.settle()
    towns.choose_file(tmp_path / "work.eigenscope")
    assert storage.load(tmp_path / "work.eigenscope").dataset.name == "towns.csv"
    towns.wait(lambda: towns.project.dataset.name == "other.csv")


def test_one_window_does_not_save_over_the_work_of_another(saved, start):
    other, path = start(), saved.window.keeper.path
    other.open(path)
    for matrix in ("Covariance", "Correlation", "Covariance"):
        other.press(matrix, other.settings)
        other.press("Save")
    saved.session.set(rotation="varimax")
    saved.press("Save")
    assert storage.load(path).settings.matrix == "covariance"
    assert "changed outside this window" in saved.messages[0]
    assert saved.window.isWindowModified()


def test_opening_the_open_project_and_saving_first_shows_what_was_saved(saved):
    saved.press("Covariance", saved.settings)
    saved.open(saved.window.keeper.path)
    saved.press("Save", saved.dialog)
    assert saved.project.settings.matrix == "covariance"


def test_an_export_from_a_lesson_spares_the_users_source(towns):
    towns.press("Lesson")
    towns.window.trigger("export-scores")
    towns.dialog.setOption(towns.dialog.Option.DontConfirmOverwrite)
    towns.choose_file(towns.file)
    assert towns.file.read_text(encoding="utf-8") == TOWNS


def test_closing_during_a_lesson_saves_the_users_work(saved):
    saved.press("Covariance", saved.settings)
    saved.press("Lesson")
    saved.window.close()
    saved.press("Save", saved.dialog)
    kept = storage.load(saved.window.keeper.path)
    assert (kept.dataset.name, kept.settings.matrix) == ("towns.csv", "covariance")


def test_a_damaged_recovery_file_stays_until_it_is_discarded(start, tmp_path):
    (folder := tmp_path / "data" / "recovery").mkdir(parents=True)
    (file := folder / "left.eigenscope").write_bytes(b"PK")
    user = start()
    user.press("Recover")
    assert any("damaged" in message for message in user.messages)
    assert file.exists()
    user.press("Discard")
    assert not file.exists()


def test_a_recovery_file_outlives_a_window_that_closes_while_reading_it(towns, start, hold, tmp_path):
    (folder := tmp_path / "data" / "recovery").mkdir(parents=True, exist_ok=True)
    storage.save(towns.project, folder / "left.eigenscope")
    user = start()
    hold(storage, "load")
    user.window.trigger("recover")
    user.window.close()
    assert "did not close properly" in start().messages[0]


def test_the_window_stays_open_to_tell_of_an_export_that_failed(towns, tmp_path):
    path = tmp_path / "no folder" / "scored.csv"
    towns.window.keeper.write(path, lambda: storage.save(towns.project, path), lambda _: None)
    towns.window.close()
    assert towns.window.isVisible()
    assert "could not be written" in towns.messages[0]
    towns.window.close()
    assert not towns.window.isVisible()


def test_an_edit_under_way_waits_for_the_end_of_a_lesson(towns):
    leave_out(towns, 1)
    towns.window.trigger("lesson")
    towns.settle()
    assert not towns.project.settings.leave_out
    towns.press("End the lesson")
    assert towns.project.settings.leave_out == (2,)
