"""The Report page: tick sections, see the pages, export."""

from functools import partial

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLineEdit, QMenu

from engine.analysis import Analysis
from engine.text import LANGUAGES, Plural, Text
from engine.view import SECTIONS
from engine.writers import report, sections

from .. import paged
from ..actions import OTHER_EXPORTS
from ..exports import Exports
from ..language import shown, tr
from ..session import Session, described
from ..widgets import Picker, add_entry, button, checkbox, clear, column, framed, label, menu_button, row, scrolling
from ..worker import Job
from .page import Page

SHEET_WIDTH = 590


class ReportPage(Page):
    key = "report"

    def __init__(self, session: Session, exports: Exports) -> None:
        super().__init__(session)
        self._exports = exports
        self._previewed: object = None
        self.sections = {key: checkbox(title, partial(self._tick, key)) for key, title in SECTIONS.items()}
        self.title = QLineEdit(placeholderText=tr("Title of the report"))
        self.title.setAccessibleName(self.title.placeholderText())
        self.title.textEdited.connect(lambda typed: session.set("title", report_title=typed))
        self.language = Picker(Text("Language"), self._use_language, named=True)
        self.buttons = {
            suffix: button(name, partial(exports.analysis, suffix), "primary" if suffix == "docx" else "accent")
            for suffix, name in (("docx", "Word…"), ("pdf", "PDF…"), ("html", "HTML…"))
        }
        self.more = menu_button(Text("Data and scripts"), self._fill_more)
        self.state = label(size=12, muted=True, wrap=True)
        self.sheets = column(spacing=14)
        choices = scrolling(
            column(label(Text("Sections"), bold=True), *self.sections.values(), 4, self.state, None, spacing=10)
        )
        choices.setFixedWidth(275)
        desk = framed(
            column(scrolling(column(row(None, self.sheets, None), None, margins=(8, 14, 0, 14))), margins=(1, 1, 1, 1)),
            "card",
        )
        self.compose([(self.title, 1), self.language, 12, *self.buttons.values(), self.more], row(choices, (desk, 1)))

    def sync(self, analysis: Analysis) -> None:
        view, language = self.session.project.view, self._exports.report_locale
        offered, ticked = sections.applicable(analysis), sections.ticked(analysis, view)
        for key, box in self.sections.items():
            box.setVisible(key in offered)
            box.setChecked(key in ticked)
        if self.title.text() != view.report_title:
            self.title.setText(view.report_title)
        self.language.offer(LANGUAGES, language.language)
        if self._previewed == (analysis, view, language):
            return
        if not (isinstance(self._previewed, tuple) and self._previewed[0] is analysis):
            clear(self.sheets)
        self._previewed, width = (analysis, view, language), round(SHEET_WIDTH * self.devicePixelRatio())
        self.state.setText(tr("Working…"))

        def work() -> list[QImage]:
            return [sheet.image(width) for sheet in paged.pages(report.compose(analysis, view, language))]

        def failed(error: Exception) -> None:
            clear(self.sheets)
            self.state.setText(shown(described(error).text))

        job = Job(
            Text("Laying out the report…"), self._show, failed, lambda: self.state.setText(tr("Cancelled.")), owner=self
        )
        self.session.worker.run("report", work, job)

    def _show(self, images: list[QImage]) -> None:
        clear(self.sheets)
        self.state.setText(shown(Plural("1 page as PDF.", "{n} pages as PDF.", n=len(images))))
        for image in images:
            image.setDevicePixelRatio(self.devicePixelRatio())
            sheet = label()
            sheet.setPixmap(QPixmap.fromImage(image))
            sheet.setAccessibleName(tr("Preview"))
            self.sheets.addWidget(framed(column(sheet), "popover"))

    def _tick(self, key: str, on: bool) -> None:
        if analysis := self.session.fitted:
            ticked = sections.ticked(analysis, self.session.project.view)
            self.session.set(sections=[each for each in SECTIONS if (on if each == key else each in ticked)])

    def _use_language(self, language: str) -> None:
        self._exports.report_language = language
        self.refresh()

    def _fill_more(self, menu: QMenu) -> None:
        for key, text in OTHER_EXPORTS.items():
            add_entry(menu, text, partial(self.session.action_wanted.emit, key))
