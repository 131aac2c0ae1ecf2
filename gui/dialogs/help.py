"""The manual and the About box."""

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QDesktopServices, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QListWidget, QTextBrowser

from engine.about import RESOURCES, VERSION
from engine.text import Label, Text

from ..appearance import font, px
from ..language import locale, shown, tr
from ..widgets import button, column, label, logo, row, styled
from .prompts import Dialog


class Manual(Dialog):
    def __init__(self, section: Label) -> None:
        super().__init__(Text("Manual"))
        language = locale().language
        file = RESOURCES.parent / "docs" / ("manual.md" if language == "en" else f"manual.{language}.md")
        self.pages = QTextBrowser(openLinks=False)
        self.pages.setAccessibleName(tr("Manual"))
        self.contents = styled(QListWidget(), "pages")
        self.contents.setAccessibleName(tr("Contents"))
        self.contents.setFixedWidth(px(255))
        self._sections = {text.split("\n")[0]: text for text in file.read_text(encoding="utf-8").split("\n## ")[1:]}
        self.contents.addItems(list(self._sections))
        for place in range(self.contents.count()):
            self.contents.item(place).setSizeHint(QSize(60, px(28)))
        self.contents.currentTextChanged.connect(self._show)
        titles = list(self._sections)
        self.contents.setCurrentRow(titles.index(shown(section)) if shown(section) in titles else 0)
        self.resize(960, 620)
        self.finish(row(self.contents, self.pages, spacing=18), Text("Close"), cancel=False)

    def _show(self, title: str) -> None:
        self.pages.setFont(font(14))
        self.pages.setMarkdown("## " + self._sections[title])
        cursor = QTextCursor(self.pages.document())
        cursor.select(QTextCursor.SelectionType.Document)
        spacing = QTextBlockFormat()
        spacing.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        spacing.setBottomMargin(7)
        cursor.mergeBlockFormat(spacing)


class About(Dialog):
    def __init__(self) -> None:
        super().__init__(Text("About Eigenscope"))
        credits = Text(
            "Free software under the MIT licence. It works offline and sends nothing anywhere.\n\n"
            "Built with Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy and pandas, and set in Inter. "
            "The example data is by Anderson and Fisher (iris), Forina (wine), and Gorman, Horst and Hill (penguins). "
            "The Spanish was written by a language model."
        )
        words = column(label(f"Eigenscope {VERSION}", size=20, bold=True), label(credits, wrap=True), None)
        folder = next(each for each in (RESOURCES.parent / "licences", RESOURCES) if each.exists())
        licences = button(Text("Licences"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
        self.resize(560, 270)
        self.finish(row(column(logo(64), None), (words, 1), spacing=18), Text("Close"), licences, cancel=False)
