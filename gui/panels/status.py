"""The status bar: what is analysed, what is selected, and how far slow work has come."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from engine.settings import CORRELATIONS, ROTATIONS
from engine.text import Joined, Label, Plural, Text

from ..language import shown, tr
from ..selection import fill_selection_menu, summary
from ..session import Session
from ..widgets import button, framed, label, menu_button, row

# Work that is over sooner than this is never mentioned.
NOTICEABLE_SECONDS = 0.2


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.state, self.news, self.task = (label(size=12, muted=True) for _ in range(3))
        self.selected = menu_button("", lambda menu: fill_selection_menu(menu, session), "link")
        self.selected.setStyleSheet("padding-right: 24px")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(150)
        self.progress.setAccessibleName(tr("Progress"))
        self.cancel = button(Text("Cancel"), session.worker.cancel, "link")
        self.working = framed(row(self.task, self.progress, self.cancel, spacing=10))
        self.working.hide()
        self.addWidget(
            framed(row(self.state, self.selected, None, self.news, self.working, spacing=16, margins=(10, 0, 10, 0))), 1
        )
        self.setFixedHeight(27)
        self._ticker = QTimer(self, interval=60)
        self._ticker.timeout.connect(self._show_work)
        self._fading = QTimer(self, interval=8000, singleShot=True)
        self._fading.timeout.connect(self.news.clear)
        session.worker.changed.connect(self._show_work)
        session.changed.connect(self.sync)
        session.selected.connect(self.sync)
        session.announced.connect(self._announce)
        self.sync()

    def sync(self) -> None:
        session = self._session
        self.selected.setText(shown(summary(session)))
        self.selected.setVisible(bool(self.selected.text()))
        if analysis := session.fitted:
            settings, fit = analysis.settings, analysis.fit
            parts: list[Label | None] = [
                Plural("1 row", "{n} rows", n=fit.count),
                Plural("1 variable", "{n} variables", n=fit.width),
                Text("correlation matrix") if fit.standardised else Text("covariance matrix"),
                None if settings.correlation == "pearson" else CORRELATIONS[settings.correlation],
                ROTATIONS[settings.rotation] if analysis.rotation else None,
                None if settings.convention == "default" else fit.convention.name,
            ]
            self.state.setText(shown(Joined(*parts, separator="  ·  ")))
        elif session.analysis or not session.is_open:
            self.state.clear()

    def _announce(self, text: Text) -> None:
        self.news.setText(shown(text)[:90])
        self._fading.start()

    def _show_work(self) -> None:
        jobs = [job for job in self._session.worker.jobs.values() if job.title]
        slow = next((job for job in jobs if time.monotonic() - job.started > NOTICEABLE_SECONDS), None)
        self.working.setVisible(slow is not None)
        if slow:
            self.task.setText(shown(slow.title or "")[:60])
            self.progress.setMaximum(1000 if slow.fraction else 0)
            self.progress.setValue(round(1000 * slow.fraction))
        if not jobs:
            self._ticker.stop()
        elif not self._ticker.isActive():
            self._ticker.start()
