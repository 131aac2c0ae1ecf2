import pytest
from PySide6.QtCore import QEvent, QLocale, QObject
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QWidget,
)

from gui import pages
from gui.panels.lesson import LessonPanel
from tests import messages
from tests.gui.window.samples import TOWNS


def panel(user):
    return next(each for each in user.window.findChildren(LessonPanel) if each.isVisible())


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("own_data", [False, True], ids=["worked example", "wine"])
def test_the_whole_lesson(start, language, own_data):
    user = start(language)
    user.example("wine")
    user.session.set(rotation="varimax")
    work = user.project
    user.click(user.window.toolbar.buttons["lesson"])
    if own_data:
        user.pick(panel(user).data, panel(user).data.itemText(1))
    assert user.project.dataset.row_count == (178 if own_data else 10)
    lesson, course = panel(user), user.window.course
    assert len(course.steps) == 14
    for place, step in enumerate(course.steps):
        assert (user.page.key, lesson.title.text()) == (step.page, step.title)
        assert step.show[-1] in {slot.key for slot in user.page.visible_slots() if slot.content is not None}
        assert "{" not in lesson.words.text()
        assert place not in course.done
        if lesson.task.isVisible():
            user.click(lesson.show_me)
            assert place in course.done, step.title
        user.click(lesson.forward)
    assert len(course.done) >= 13
    assert (user.project is work, user.page.key, user.session.can_undo) == (True, "biplot", True)


def test_the_lesson_notices_what_the_user_does(user):
    user.shortcut("Ctrl+L")
    user.cell("correlation", 1, 0)
    assert (user.page.key, panel(user).verdict.text()) == ("matrices", "✓ Done")
    assert "0.696" in user.page.explanation.formula.plain_text()
    while "80" not in panel(user).task.text():
        user.click(panel(user).forward)
    user.drag("variance-by-angle", (user.project.view.angle, 20), (20, 20))
    assert panel(user).verdict.text() == "Your turn"
    user.drag("variance-by-angle", (20, 20), (42, 20))
    assert panel(user).verdict.text() == "✓ Done"
    user.press("End the lesson")
    assert not user.session.is_open


def test_a_chosen_cell_is_explained_and_follows_the_convention(user):
    user.example("worked-example")
    user.go("individuals")
    user.cell("scores", 0, 0)
    card = user.page.explanation
    assert card.isVisible()
    assert card.formula.plain_text().splitlines()[0].endswith("−3.42")
    user.setting("convention", "SPSS")
    assert card.formula.plain_text().splitlines()[0].endswith("−0.4119")
    user.tab("row-cos2")
    assert not card.isVisible()


@pytest.mark.parametrize("language", ["en", "es"])
def test_f1_opens_the_manual_at_each_page(start, language):
    user = start(language)
    user.example("iris")
    for place, page in enumerate(pages.TITLES):
        user.go(page)
        user.shortcut("F1")
        assert user.dialog.contents.currentItem().text() == user.window.workspace.navigation.item(place).text()
        user.click(user.dialog.go)
    user.window.trigger("glossary")
    assert user.dialog.contents.currentRow() == user.dialog.contents.count() - 1


def every_view(user):
    for page in pages.TITLES:
        user.go(page)
        yield
        for tabs in user.page.all_tabs:
            for key in list(tabs.offered[1:]):
                tabs.choose(key)
                user.settle()
                yield


def test_the_language_switches_at_once_and_leaves_no_english_and_nothing_clipped(user, write):
    user.open(write("towns.csv", TOWNS))
    user.session.set(response="wind", rotation="promax", components=2)
    work = user.project
    user.window.prefer("language", "es")
    user.settle()
    assert user.project is work
    spanish = {entry.msgstr for entry in messages.spanish()}
    english = set(messages.templates()) - spanish
    for _ in every_view(user):
        assert (user.window.width(), user.window.height()) == (1366, 768)
        for widget in user.window.findChildren(QAbstractButton) + user.window.findChildren(QLabel):
            if widget.isVisible() and widget.text() and widget is not user.window.toolbar.title:
                assert widget.text() not in english
                wraps = isinstance(widget, QLabel) and widget.wordWrap()
                assert wraps or widget.fontMetrics().horizontalAdvance(widget.text()) <= widget.width(), widget.text()


def test_every_control_has_a_name_for_screen_readers(user):
    user.example("iris")
    user.session.set(response="petal width")
    for page in pages.TITLES:
        user.go(page)
        for kind in (QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractItemView, QLineEdit):
            for widget in user.window.findChildren(kind):
                inner = isinstance(widget, QHeaderView) or isinstance(widget.parent(), QAbstractSpinBox | QLineEdit)
                if widget.isVisible() and widget.isEnabled() and not inner:
                    assert widget.accessibleName() or (kind is QAbstractButton and widget.text()), (page, widget)


def test_presentation_mode_and_the_dark_theme(user):
    user.example("worked-example")
    size = user.page.headline.font().pixelSize()
    user.shortcut("F11")
    assert user.page.headline.font().pixelSize() > 1.2 * size
    assert not user.settings.isVisible()
    user.window.prefer("theme", "dark")
    user.settle()
    assert user.window.grab().toImage().pixelColor(700, 75).lightness() < 60


def test_no_widget_flashes_up_as_a_window_of_its_own(user):
    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                strays.append(type(watched))
            return False

    strays, watcher = [], Watcher()
    QApplication.instance().installEventFilter(watcher)
    try:
        user.example("penguins")
        for page in pages.TITLES:
            user.go(page)
        user.window.trigger("lesson")
        user.window.prefer("language", "es")
        user.settle()
    finally:
        QApplication.instance().removeEventFilter(watcher)
    assert strays == []


@pytest.mark.parametrize(("region", "loading"), [("es_ES", "0,917"), ("es_MX", "0.917")])
def test_the_decimal_mark_follows_the_region_and_not_the_language(start, region, loading):
    usual = QLocale()
    QLocale.setDefault(QLocale(region))
    try:
        user = start("es")
    finally:
        QLocale.setDefault(usual)
    user.example("wine")
    assert user.text("plane-loadings", 0, 0) == loading
