"""The guided lesson, read from resources/lesson. The format is described at the top of those files."""

import contextlib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..about import RESOURCES
from ..options import declared, updated
from ..outputs import CATALOGUE
from ..problems import UserError
from ..settings import Settings
from ..text import Locale, Number, Text
from ..view import View
from .facts import FACTS, LessonState, Scene
from .tasks import TASKS, Progress, Solution

__all__ = ["LessonState", "Solution", "Step", "read", "steps"]

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_FIELDS = {"title": str, "page": str, "text": str, "show": list, "options": dict, "task": str, "ask": str}


@dataclass(frozen=True)
class Step:
    title: str
    page: str
    # Catalogue keys to bring to the front.
    show: tuple[str, ...]
    # For `with_options` on the project as it was when the lesson began. The selection is cleared on entering too.
    options: Mapping[str, object]
    paragraphs: tuple[str, ...]
    task: str
    ask: str

    def text(self, state: LessonState, locale: Locale) -> str:
        """Plain paragraphs between blank lines. One that quotes a number that this data lacks is left out."""
        return "\n\n".join(filter(None, (self._filled(each, state, locale) for each in self.paragraphs)))

    def task_text(self, state: LessonState, locale: Locale) -> str:
        """Empty if the step has no task, or none that this data allows."""
        return self._filled(self.ask, state, locale) if self._progress(state) else ""

    def is_done(self, state: LessonState) -> bool:
        progress = self._progress(state)
        return progress is not None and bool(progress[0])

    def solution(self, state: LessonState) -> Solution | None:
        progress = self._progress(state)
        return progress and progress[1]

    def _scene(self, state: LessonState) -> Scene:
        return Scene(state, updated(View(), self.options).angle)

    def _progress(self, state: LessonState) -> Progress | None:
        with contextlib.suppress(UserError):
            if self.task and not state.analysis.problem:
                return TASKS[self.task](self._scene(state))
        return None

    def _filled(self, template: str, state: LessonState, locale: Locale) -> str:
        scene = self._scene(state)

        def shown(match: re.Match[str]) -> str:
            fact = FACTS[match[1]](scene)
            return locale.text(fact if isinstance(fact, Text | str) else Number(fact))

        try:
            return _PLACEHOLDER.sub(shown, template)
        except UserError:
            return ""


def steps(language: str) -> list[Step]:
    return read(RESOURCES / "lesson" / f"{language}.toml")


def read(path: Path) -> list[Step]:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(
            Text("The lesson file {file} cannot be read: {cause}", file=path.name, cause=str(error))
        ) from None
    entries, common = content.get("step"), content.get("options", {})
    if not (entries and isinstance(entries, list) and all(isinstance(each, dict) for each in [common, *entries])):
        raise UserError(Text("The lesson file {file} needs a [[step]] table for each step.", file=path.name))
    found = []
    for number, entry in enumerate(entries, start=1):
        try:
            found.append(_step(entry, common))
        except UserError as error:
            text = Text(
                "Step {number} of the lesson file {file}: {cause}", number=number, file=path.name, cause=error.text
            )
            raise UserError(text) from None
    return found


def _step(entry: dict[str, Any], common: dict[str, object]) -> Step:
    _require_known(list(entry), _FIELDS)
    needed = ["title", "page", "text", *(["task", "ask"] if entry.keys() & {"task", "ask"} else [])]
    for name in [*needed, *entry]:
        if not isinstance(entry.get(name), _FIELDS[name]):
            raise UserError(Text("“{name}” is missing, or is not the right kind of value.", name=name))
    options, show = common | entry.get("options", {}), tuple(map(str, entry.get("show", ())))
    ask, task = " ".join(entry.get("ask", "").split()), entry.get("task", "")
    _require_known([entry["page"]], {output.page: None for output in CATALOGUE.values()})
    _require_known(list(show), CATALOGUE)
    _require_known([task] if task else [], TASKS)
    _require_known(_PLACEHOLDER.findall(entry["text"] + ask), FACTS)
    _require_known(list(options), {item.name: None for group in (Settings, View) for item, _ in declared(group)})
    for group in Settings(), View():
        updated(group, options)
    paragraphs = tuple(" ".join(part.split()) for part in re.split(r"\n\s*\n", entry["text"]))
    return Step(entry["title"], entry["page"], show, options, paragraphs, task, ask)


def _require_known(names: list[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise UserError(Text("“{name}” is not a name that a lesson can use there.", name=name))
