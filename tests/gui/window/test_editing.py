import numpy as np
import pyreadstat
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.window.samples import TOWNS, factors, spectra

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def towns(user, write):
    user.file = write("towns.csv", TOWNS)
    user.open(user.file)
    return user


def edit(user, row, column, text):
    user.cell("data", row, column)
    table = user.page.slots["data"].table
    user.key(Qt.Key.Key_F2, table)
    user.type(table.findChildren(QLineEdit)[-1], text)


def test_an_edit_is_an_overlay_that_undoes_and_never_reaches_the_file(towns):
    numbers = towns.project.dataset.numbers
    edit(towns, 0, 2, "15")
    assert towns.session.fitted.sample.values[0, 0] == 15
    assert towns.text("summary", 0, 0) == "9.33"
    assert towns.project.dataset.numbers is numbers
    edit(towns, 1, 2, "wet")
    assert "“wet” is not a number" in towns.messages[0]
    edit(towns, 0, 1, "desert")
    assert towns.project.dataset.texts["zone"].texts(np.arange(1)) == ["desert"]
    towns.press("Undo")
    towns.press("Undo")
    assert towns.text("data", 0, 2) == "1.0"
    assert towns.file.read_text(encoding="utf-8") == TOWNS


def test_cells_are_pasted_over_and_deleted(towns):
    QApplication.clipboard().setText("2\t3\n4\t5")
    towns.cell("data", 0, 2)
    towns.shortcut("Ctrl+V")
    assert towns.session.fitted.sample.values[:2, :2].tolist() == [[2, 3], [4, 5]]
    towns.key(Qt.Key.Key_Delete, towns.page.slots["data"].table)
    assert towns.session.fitted.fit.count == 6


def test_roles_change_from_the_list(towns):
    towns.column("wind", "role")
    towns.menu(None, "Supplementary")
    assert towns.session.fitted.roles.quantities == ("wind",)
    towns.column("zone", "role")
    towns.menu(None, "Ignored")
    assert towns.session.fitted.roles.group is None
    towns.column("wind")
    assert towns.session.fitted.sample.variables == ("rain", "sun", "wind")


def test_a_guess_is_visible_and_takes_one_click_to_change(user, write):
    user.open(write("ids.csv", "id,a,b\n507,1.5,2\n113,2.5,1\n920,4.5,7\n377,0.5,3\n"))
    assert user.session.fitted.sample.variables == ("a", "b")
    assert user.settings.variables.list.columns.tag("id")
    user.column("id")
    assert user.session.fitted.sample.variables == ("id", "a", "b")


def test_variables_are_searched_and_ticked_by_range(user, tmp_path):
    spectra().to_csv(tmp_path / "spectra.csv")
    user.open(tmp_path / "spectra.csv")
    user.column("900", "name")
    user.column("912", "name", SHIFT)
    user.column("904")
    assert user.session.fitted.sample.variables[0] == "916"
    user.type(user.settings.variables.search, "1000-1200")
    user.press("None")
    assert user.session.fitted.sample.variables[-1] == "996"


def test_renaming_carries_the_settings_and_survives_a_reload(towns):
    towns.column("wind")
    towns.column("wind", "role")
    towns.menu(None, "Rename…")
    towns.answer("breeze")
    assert towns.project.settings.exclude == ("breeze",)
    towns.cell("data", 4, 0)
    towns.menu(towns.window.status.selected, "Leave out")
    header, *rows = TOWNS.splitlines()
    towns.file.write_text("\n".join([header, "Tacna,coast,0.1,8.0,3.0", *rows]), encoding="utf-8")
    towns.wait(lambda: any("changed on disk" in message for message in towns.messages))
    towns.press("Reload the file")
    analysis = towns.session.fitted
    assert analysis.sample.variables == ("rain", "sun")
    assert analysis.row_labels.tolist() == ["Tacna", "Lima", "Cusco", "Piura", "Puno", "Tarapoto", "Ica"]
    assert "breeze" in towns.project.dataset.columns


def test_filtering_by_a_group(towns):
    towns.menu(towns.page.changes, "Filter by a group", "zone", "coast")
    assert towns.session.fitted.row_labels.tolist() == ["Lima", "Piura", "Ica"]
    towns.press("Use every group")
    assert towns.session.fitted.fit.count == 7


def test_transposing_and_joining(user, write):
    user.open(write("genes.csv", "gene,s1,s2,s3,s4\ng1,1,2,3,5\ng2,4,1,2,2\ng3,0,3,9,4\n"))
    user.menu(user.page.changes, "Transpose: the variables are in rows")
    assert user.session.fitted.sample.variables == ("g1", "g2", "g3")
    user.menu(user.page.changes, "Join a table of sample information…")
    user.choose_file(write("info.csv", "name,diet,age\nS4,fat,31\ns2,lean,47\ns1,lean,22\ns3,fat,58\n"))
    analysis = user.session.fitted
    assert analysis.sample.variables == ("g1", "g2", "g3")
    assert analysis.dataset.texts[analysis.roles.group].texts(np.arange(4)).tolist() == ["lean", "lean", "fat", "fat"]
    user.shortcut("F5")
    assert user.project.dataset.values(["age"])[:, 0].tolist() == [22, 47, 58, 31]


def test_tables_sort_and_copy_what_is_seen(towns):
    table = towns.page.slots["data"].table
    header = table.horizontalHeader()
    for _ in range(2):
        towns.click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 12, 10))
    assert [towns.text("data", row, 0) for row in range(2)] == ["Iquitos", "Tarapoto"]
    towns.cell("data", 0, 2)
    towns.cell("data", 1, 3, SHIFT)
    assert towns.session.selection.rows.tolist() == [4, 5]
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    towns.settle()
    assert QApplication.clipboard().text() == "Row\train\tsun\n5\t24\t4.2\n6\t12\t5\n"
    edit(towns, 0, 4, "9")
    assert towns.project.dataset.edits == {"wind": {4: 9}}


def test_a_surveys_questions_can_name_its_columns(user, tmp_path):
    questions = {"q1": "I like sums", "q2": "Sums scare me"}
    pyreadstat.write_sav(factors(20, 4), tmp_path / "survey.sav", column_labels=questions)
    user.open(tmp_path / "survey.sav")
    user.column("q2")
    user.menu(user.page.changes, "Name the columns by their variable labels")
    user.shortcut("F5")
    assert user.session.fitted.sample.variables == ("I like sums", "q3", "q4")
