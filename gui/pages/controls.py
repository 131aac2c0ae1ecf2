"""Controls that several pages share."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QPushButton, QSpinBox, QWidget

from engine.analysis import Analysis
from engine.analysis.components import term
from engine.outputs.plane import MOST_GROUPS, axes_of
from engine.text import Label, Text
from engine.view import BARS, ELLIPSES, LABELS, MEASURES, SCALINGS

from ..appearance import icon
from ..dialogs.prompts import form, real_box, show_value, whole_box
from ..language import as_tooltip, on_button, shown, tr
from ..session import Session
from ..widgets import Picker, Segments, button, checkbox, column, popover, row

T = TypeVar("T")
MOST_LISTED = 300
TOOLS = {
    "pan": Text("Drag to move the plot"),
    "box": Text("Drag a box to select"),
    "lasso": Text("Draw round points to select"),
}


def with_side(pair: tuple[T, T], side: int, chosen: T) -> tuple[T, T]:
    """The x and y with one of them chosen anew. Choosing what the other has swaps the two."""
    other = pair[side] if chosen == pair[1 - side] else pair[1 - side]
    return (other, chosen) if side else (chosen, other)


class AxisPickers(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._axes = session, (1, 2)
        self.x_axis = Picker("x", lambda number: self._pick(0, number), named=True, widest=140)
        self.y_axis = Picker("y", lambda number: self._pick(1, number), named=True, widest=140)
        self.setLayout(row(self.x_axis, self.y_axis))

    def sync(self, analysis: Analysis) -> None:
        self.setEnabled(analysis.fit.rank > 1)
        if analysis.fit.rank > 1:
            first, second = axes_of(analysis, self._session.project.view)
            self._axes = first + 1, second + 1
        known, count = analysis.components.names, min(analysis.fit.rank, max(MOST_LISTED, *self._axes))
        names = analysis.remember(
            "axis names", count, lambda: {at + 1: known[at] if at < len(known) else term(at + 1) for at in range(count)}
        )
        self.x_axis.offer(names, self._axes[0])
        self.y_axis.offer(names, self._axes[1])

    def _pick(self, side: int, number: int) -> None:
        self._session.set(axes=with_side(self._axes, side, number))


class ViewPicker(Picker):
    """Sets one field of the view."""

    def __init__(self, session: Session, field: str, name: Text, *, named: bool = False) -> None:
        super().__init__(name, lambda value: session.set_view(**{field: value}), named=named, widest=210)
        self._session = session


def column_choices(analysis: Analysis, *, texts: bool = True, numbers: bool = True) -> dict[str, Label]:
    """Columns to style the rows by: the descriptive ones first and, of very many variables, the first."""
    dataset, roles = analysis.dataset, analysis.roles
    words = [name for name, column in dataset.texts.items() if len(column.levels) <= MOST_GROUPS]
    coded = [*filter(None, [roles.group]), *words, *dataset.value_labels] if texts else []
    measured = (
        [*filter(None, [roles.response]), *roles.quantities, *list(dataset.numeric)[:MOST_LISTED]] if numbers else []
    )
    return {name: name for name in (*coded, *measured)}


class ColourPicker(ViewPicker):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "colour_by", Text("Colour"), named=True)

    def sync(self, analysis: Analysis) -> None:
        self.offer(
            MEASURES | column_choices(analysis), self._session.project.view.colour_by or analysis.roles.group or "none"
        )


class BarsPicker(ViewPicker):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "bars", Text("Bars"), named=True)

    def sync(self, visible: bool) -> None:
        self.setVisible(visible)
        self.offer(BARS, self._session.project.view.bars)


class Tools(Segments):
    def __init__(self, session: Session) -> None:
        super().__init__(Text("What dragging does"), dict.fromkeys(TOOLS, ""), session.use_tool)
        self._session = session
        for key, each in self.buttons.items():
            each.setIcon(icon(key))
            each.setIconSize(QSize(16, 16))
            each.setFixedWidth(33)
            each.setToolTip(as_tooltip(TOOLS[key]))
            each.setAccessibleName(shown(TOOLS[key]))
        session.tool_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.show_choice(self._session.tool)


class StyleButton(QWidget):
    """The rarer choices about a plane, in a panel that opens on demand."""

    def __init__(self, session: Session, *, rows: bool, variables: bool) -> None:
        super().__init__()
        self._session = session
        self.button: QPushButton = button(f"{tr('Style')} ")
        self.button.setIcon(icon("down"))
        self.button.setIconSize(QSize(16, 10))
        # Which puts the arrow after the word.
        self.button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        names = {
            "labels": (Text("Labels"), True),
            "ellipse": (Text("Ellipses"), rows),
            "marker_by": (Text("Marker"), rows),
            "size_by": (Text("Size"), rows),
            "colour_variables_by": (Text("Colour of arrows"), variables),
            "scaling": (Text("Scaling"), rows and variables),
        }
        self.pickers = {field: ViewPicker(session, field, name) for field, (name, wanted) in names.items() if wanted}
        fields: dict[Text, QWidget] = {names[field][0]: picker for field, picker in self.pickers.items()}
        self.numbers: dict[str, QSpinBox | QDoubleSpinBox] = {}
        for field, name, box, wanted in (
            ("least_cos2", Text("Least cos²"), real_box(0, 1, 0.1), True),
            ("top_rows", Text("Top contributing rows"), whole_box(0, 0, 10**6, Text("All")), rows),
            (
                "top_variables",
                Text("Top contributing variables"),
                whole_box(0, 0, 1000, Text("As many as fit")),
                variables,
            ),
        ):
            if wanted:
                fields[name] = self.numbers[field] = box
                box.valueChanged.connect(partial(self._put, field, gesture=field))
        outlines = {"centres": Text("Group centres"), "hulls": Text("Convex hulls")} if rows else {}
        self.switches = {field: checkbox(name, partial(self._put, field)) for field, name in outlines.items()}
        self.panel: QFrame = popover(
            self.button, column(form(fields), *self.switches.values(), margins=(14, 12, 14, 12)), 430
        )
        self.setLayout(row(self.button))

    def _put(self, field: str, value: object, gesture: str | None = None) -> None:
        self._session.set_view(gesture, **{field: value})

    def sync(self, analysis: Analysis) -> None:
        view = self._session.project.view
        markers: dict[object, Label] = {None: Text("As the colour")}
        choices = {
            "labels": LABELS,
            "ellipse": ELLIPSES,
            "marker_by": markers | column_choices(analysis, numbers=False),
            "size_by": MEASURES | column_choices(analysis, texts=False),
            "colour_variables_by": MEASURES,
            "scaling": SCALINGS,
        }
        for field, picker in self.pickers.items():
            picker.offer(choices[field], getattr(view, field))  # type: ignore[arg-type]
        for field, box in self.numbers.items():
            show_value(box, getattr(view, field))
        for field, switch in self.switches.items():
            switch.setChecked(getattr(view, field))


class NewSamples(QWidget):
    """Opens a file of new samples, and then names it and can put it away."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.add = button(Text("Project new samples…"), lambda: session.action_wanted.emit("new-samples"), "accent")
        self.remove = button(
            "", lambda: session.change(replace(session.project, new_rows=None)), tip=Text("Remove the new samples")
        )
        self.setLayout(row(self.add, self.remove))

    def sync(self, analysis: Analysis) -> None:
        new = analysis.new_dataset
        self.add.setVisible(new is None)
        self.remove.setVisible(new is not None)
        self.remove.setText(
            self.fontMetrics().elidedText(on_button(new.name if new else ""), Qt.TextElideMode.ElideMiddle, 170) + "  ×"
        )
