"""The size and style of a figure that is to be exported, with a preview."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit

from engine.figures import Figure, Panels
from engine.picture import CM_PER_INCH, PictureStyle
from engine.text import Text

from ..language import locale, shown, tr
from ..plots.export import picture_size, render
from ..session import Session, described
from ..widgets import Segments, button, checkbox, column, framed, label, row
from ..worker import Job
from .prompts import Dialog, form, real_box, whole_box

PREVIEW = QSize(600, 500)
UNITS = {"cm": 1.0, "in": CM_PER_INCH}
LEAST_CM, MOST_CM = 3, 200


class PictureDialog(Dialog):
    def __init__(
        self,
        session: Session,
        figure: Figure | Panels,
        style: PictureStyle,
        export: Callable[[PictureStyle, str], object],
        copy: Callable[[PictureStyle], object],
    ) -> None:
        super().__init__(Text("Export the figure"))
        self._session, self._figure, self._unit, self.suffix = session, figure, "cm", "png"
        self.formats = Segments(
            Text("Format"), {"png": "PNG", "svg": "SVG", "pdf": "PDF"}, lambda suffix: setattr(self, "suffix", suffix)
        )
        self.units = Segments(Text("Units"), {"cm": "cm", "in": Text("inches")}, self._use_unit)
        self.across, self.down = real_box(style.width, MOST_CM, 0.5), real_box(style.height or 0, MOST_CM, 0.5)
        self.down.setSpecialValueText(tr("Automatic"))
        self.dpi = whole_box(style.dpi, 30, 2400)
        self.points = real_box(style.font_size, 72, 0.5, least=4, decimals=1)
        self.heading = QLineEdit()
        self.greyscale = checkbox(Text("Greyscale"), lambda on: self._preview())
        self.greyscale.setChecked(style.greyscale)
        self.picture, self.measures = label(muted=True, wrap=True), label(size=12, muted=True)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(PREVIEW)
        self.picture.setAccessibleName(tr("Preview"))
        for box in (self.across, self.down, self.dpi, self.points):
            box.valueChanged.connect(self._preview)
        self.heading.textChanged.connect(self._preview)
        fields = form(
            {
                Text("Format"): self.formats,
                Text("Units"): self.units,
                Text("Width"): self.across,
                Text("Height"): self.down,
                Text("Dots per inch"): self.dpi,
                Text("Text size (points)"): self.points,
                Text("Title"): self.heading,
            }
        )
        self.accepted.connect(lambda: export(self.chosen(), self.suffix))
        self.copy = button(Text("Copy the figure"), lambda: copy(self.chosen()))
        choices = framed(column(fields, self.greyscale, 4, self.measures, None))
        choices.setFixedWidth(330)
        self.finish(
            row(choices, framed(row(self.picture, margins=(12, 12, 12, 12)), "card"), spacing=20),
            Text("Export…"),
            self.copy,
        )
        self._preview()

    def chosen(self) -> PictureStyle:
        width, height = (
            min(max(box.value() * UNITS[self._unit], LEAST_CM), MOST_CM) for box in (self.across, self.down)
        )
        title = self.heading.text().strip() or None
        return PictureStyle(
            width,
            height if self.down.value() else None,
            self.dpi.value(),
            self.points.value(),
            title,
            self.greyscale.isChecked(),
        )

    def _use_unit(self, unit: str) -> None:
        factor, self._unit = UNITS[self._unit] / UNITS[unit], unit
        for box in (self.across, self.down):
            box.setValue(box.value() * factor)

    def _preview(self) -> None:
        style, figure, language, ratio = self.chosen(), self._figure, locale(), self.devicePixelRatio()

        def work() -> tuple[bytes, Text]:
            size = picture_size(figure, language, style)
            per_cm = min(PREVIEW.width() / size.width(), PREVIEW.height() / size.height())
            pixels, length = (size * (style.dpi / CM_PER_INCH)).toSize(), size / UNITS[self._unit]
            measures = Text(
                "{width:.1f} × {height:.1f} {unit}; as PNG, {across} × {down} pixels",
                width=length.width(),
                height=length.height(),
                unit=self._unit,
                across=pixels.width(),
                down=pixels.height(),
            )
            return render(figure, language, "png", replace(style, dpi=int(per_cm * CM_PER_INCH * ratio))), measures

        def done(result: tuple[bytes, Text]) -> None:
            pixmap = QPixmap()
            pixmap.loadFromData(result[0])
            pixmap.setDevicePixelRatio(ratio)
            self.picture.setPixmap(pixmap)
            self.measures.setText(shown(result[1]))
            self.go.setEnabled(True)

        def failed(error: Exception) -> None:
            self.picture.setText(shown(described(error).text))
            self.go.setEnabled(False)

        self._session.worker.run("preview", work, Job(None, done, failed, owner=self))
