import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog

from engine.examples import EXAMPLES
from tests.gui.window.driver import LEFT, NONE
from tests.gui.window.samples import TOWNS


def test_by_menu_and_then_from_the_recent_files(start, write):
    user = start()
    user.shortcut("Ctrl+O")
    user.choose_file(write("towns.csv", TOWNS))
    assert "towns.csv" in user.window.windowTitle()
    assert user.window.status.state.text() == "7 rows  ·  3 variables  ·  correlation matrix"
    again = start()
    again.press("towns.csv")
    assert again.session.fitted.roles.label == "town"


def test_by_dropping(user, write):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(write("towns.csv", TOWNS))])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(user.window, kind(QPoint(600, 400), Qt.DropAction.CopyAction, content, LEFT, NONE))
    user.settle()
    assert user.session.fitted.roles.group == "zone"


@pytest.mark.parametrize("key", EXAMPLES)
def test_each_example_opens_on_its_page(user, key):
    user.click(user.window.welcome.examples[key])
    assert user.page.key == EXAMPLES[key].page
    assert all(slot.content is not None for slot in user.page.visible_slots())


def test_height_and_salary_advises_the_correlation_matrix(user):
    user.example("height-salary")
    assert "salary" in user.page.slots["total-variance"].words.text()
    user.press("Use the correlation matrix")
    assert user.session.fitted.fit.total == pytest.approx(2)


def test_a_file_that_fails_leaves_the_work_untouched(user, write, tmp_path):
    user.example("wine")
    user.press("Covariance", user.settings)
    before = user.project
    for path, cause in ((write("empty.csv", ""), "empty"), (tmp_path / "gone.csv", "gone.csv")):
        user.open(path)
        assert cause in user.messages[0]
        assert user.project is before
    assert user.session.can_undo


def test_a_pasted_block(user):
    QApplication.clipboard().setText(TOWNS.replace(",", "\t").replace(".", ","))
    user.shortcut("Ctrl+V")
    assert user.project.dataset.numbers[4, 0] == 24
    assert user.window.isWindowModified()


def test_a_typed_sheet_outlives_a_change_of_mind(user):
    user.example("iris")
    user.press("Covariance", user.settings)
    user.shortcut("Ctrl+N")
    sheet, grid = user.dialog, user.dialog.grid
    for values in (["3", "2"], ["6", "1,5"], ["15", "0"]):
        for value, key in zip(values, (Qt.Key.Key_Tab, Qt.Key.Key_Return), strict=True):
            for each in (*value, key):
                user.key(each, grid.focusWidget())
    for answer in ("Cancel", "Don't save"):
        user.click(sheet.go)
        user.press(
            answer, next(each for each in user.window.findChildren(QDialog) if each.isVisible() and each is not sheet)
        )
    assert user.project.dataset.numbers.tolist() == [[3, 2], [6, 1.5], [15, 0]]


def test_an_ambiguous_file_is_asked_about(user, write):
    user.open(write("which.csv", "a;b\n1,250;2,500\n3,125;1,750\n2,375;4,000\n".replace(";", "\t")))
    dialog = user.dialog
    assert not user.session.is_open
    assert not dialog.go.isEnabled()
    user.pick(dialog.pickers["decimal"], "Comma")
    assert dialog.table.cells.cell(0, 0).text == "1.250"
    user.click(dialog.go)
    assert user.project.dataset.numbers[0].tolist() == [1.25, 2.5]


def test_the_preview_is_one_click_away_and_keeps_the_settings(user, write):
    user.open(write("towns.csv", TOWNS.replace("24.0", "99")))
    user.press("Covariance", user.settings)
    user.press("How the file is read…")
    user.type(user.dialog.missing_codes, "99", enter=False)
    user.key(Qt.Key.Key_Tab, user.dialog.missing_codes)
    user.click(user.dialog.go)
    assert (user.session.fitted.fit.count, user.project.settings.matrix) == (6, "covariance")
    user.press("Undo")
    assert user.session.fitted.fit.count == 7


def test_odd_cells_are_shown_and_the_user_chooses(user, write):
    user.open(write("towns.csv", TOWNS.replace("0.2", "<0.3")))
    assert "“<0.3” in rain, row 7" in user.messages[0]
    assert user.text("data", 6, 2) == "<0.3"
    user.press("Use the numbers in them")
    assert user.session.fitted.sample.values[6, 0] == 0.3


def test_a_matrix_asks_for_its_sample_size(user, write):
    user.open(write("r.csv", ",a,b,c\na,1\nb,0.5,1\nc,0.3,0.4,1\n"))
    user.press("Give the sample size…")
    user.answer("150")
    expected = np.linalg.eigvalsh([[1, 0.5, 0.3], [0.5, 1, 0.4], [0.3, 0.4, 1]])[::-1]
    assert user.session.fitted.fit.eigenvalues == pytest.approx(expected)
    user.go("individuals")
    assert "needs the individual rows" in user.page.message.words.text()


def test_too_few_variables_is_named_and_can_be_undone(user):
    user.example("worked-example")
    user.column("x2")
    assert "at least two numeric variables" in user.messages[0]
    assert not user.page.slots["geometry"].isVisible()
    user.column("x2")
    assert user.messages == []
    assert user.page.slots["geometry"].isVisible()


def test_a_paste_too_long_for_the_sheet_is_refused_whole(user, monkeypatch):
    monkeypatch.setattr("gui.dialogs.sheet.MOST_PASTED", 22)
    user.shortcut("Ctrl+N")
    QApplication.clipboard().setText("100\t200\n300\t400\n500\t600\n")
    user.key(Qt.Key.Key_V, user.dialog.grid, Qt.KeyboardModifier.ControlModifier)
    assert not any(map(any, user.dialog.grid.texts()[1:]))
    assert "too much" in user.dialog.hint.text()
