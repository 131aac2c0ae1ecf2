"""Project files: a zip of JSON and plain arrays, in which nothing executes. docs/project-format.md describes them."""

import json
import os
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..about import VERSION
from ..options import declared, updated
from ..problems import UserError
from ..project import Origin, Project
from ..readers import Pasted, ReadOptions
from ..settings import Settings
from ..text import Text
from ..view import View
from ..writers.files import replacing
from . import datasets
from .members import checked, finite, read_json

SUFFIX = ".eigenscope"
FORMAT = 1
_MEDIA_TYPE = b"application/x-eigenscope"
# Where a zip keeps its first member's name, which the member's bytes follow.
_SIGNATURE_AT, _SIGNATURE = 30, b"mimetype" + _MEDIA_TYPE
# All that a zip or a JSON document of the wrong shape can raise.
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, EOFError, RuntimeError)


class _Newer(Exception):
    """The file holds something that only a later version knows."""


def is_project(path: Path) -> bool:
    """By its first bytes, so that a renamed or truncated project is still known as one."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(_SIGNATURE_AT + len(_SIGNATURE))[_SIGNATURE_AT:] == _SIGNATURE
    except OSError:
        return False


def save(project: Project, path: Path) -> None:
    """Atomically, and never over a file that its data came from."""
    with replacing(path, project.sources) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(zipfile.ZipInfo("mimetype"), _MEDIA_TYPE)
        moved = {
            figure: [[kind, int(item), *map(float, offset)] for (kind, item), offset in labels.items()]
            for figure, labels in project.view.moved_labels.items()
        }
        document = {
            "format": FORMAT,
            "program": VERSION,
            "settings": _stored(project.settings),
            "view": _stored(project.view),
            "moved_labels": moved,
            "origin": project.origin and _stored_origin(project.origin, path),
            "other_files": [_way_to(file, path) for file in project.other_files],
            "data": datasets.write(project.dataset, archive, "data"),
            "new_rows": project.new_rows and datasets.write(project.new_rows, archive, "new-rows"),
        }
        text = json.dumps(document, allow_nan=False, default=lambda number: number.item())
        archive.writestr(zipfile.ZipInfo("project.json"), text, zipfile.ZIP_DEFLATED, compresslevel=1)


def load(path: Path) -> Project:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(
            Text("The project {name} could not be opened: {cause}.", name=path.name, cause=error.strerror)
        ) from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _project(read_json(archive, "project.json"), archive, path)
    except _Newer:
        text = Text("{name} was saved by a newer version of Eigenscope. Update the program to open it.", name=path.name)
    except UserError as error:
        text = Text("{name} cannot be opened. {cause}", name=path.name, cause=error.text)
    except (*_DAMAGE, OSError, zipfile.BadZipFile, zlib.error):
        text = Text(
            "{name} is damaged or incomplete, or is not an Eigenscope project. Try another copy of it.", name=path.name
        )
    raise UserError(text)


def _project(document: Any, archive: zipfile.ZipFile, path: Path) -> Project:
    if checked(document["format"], int) > FORMAT:
        raise _Newer
    # To skip a setting would be to show other numbers than those that were saved.
    if document["settings"].keys() - _stored(Settings()).keys():
        raise _Newer
    moved = {
        figure: {(checked(kind, str), checked(item, int)): (finite(x), finite(y)) for kind, item, x, y in labels}
        for figure, labels in document["moved_labels"].items()
    }
    origin, new_rows = document["origin"], document["new_rows"]
    return Project(
        settings=updated(Settings(), document["settings"]),
        view=updated(View(moved_labels=moved), document["view"]),
        origin=None if origin is None else _origin(origin, path),
        other_files=tuple(_followed(checked(way, str), path) for way in document["other_files"]),
        dataset=datasets.read(document["data"], archive, "data"),
        new_rows=None if new_rows is None else datasets.read(new_rows, archive, "new-rows"),
    )


def _stored(group: object) -> dict[str, object]:
    return {item.name: getattr(group, item.name) for item, _ in declared(group)}


def _stored_origin(origin: Origin, project: Path) -> dict[str, object]:
    source = origin.source
    where = {"pasted": source.text} if isinstance(source, Pasted) else {"path": _way_to(source, project)}
    return {**where, "options": _stored(origin.options), "renamed": dict(origin.renamed), "added": origin.added}


def _way_to(source: Path, project: Path) -> str:
    """From the project's folder or from "~", so that the file does not give the user's name away."""
    source, folder, home = source.resolve(), project.resolve().parent, Path.home().resolve()
    if source.is_relative_to(home) and not (folder.is_relative_to(home) or source.is_relative_to(folder)):
        return f"~/{source.relative_to(home).as_posix()}"
    if source.anchor != folder.anchor:
        return source.as_posix()
    return f"./{Path(os.path.relpath(source, folder)).as_posix()}"


def _origin(stored: Any, project: Path) -> Origin:
    options = updated(ReadOptions(), stored["options"])
    if type(sheet := stored["options"].get("sheet")) is int:
        options = replace(options, sheet=sheet)
    source = (
        Pasted(checked(stored["pasted"], str))
        if "pasted" in stored
        else _followed(checked(stored["path"], str), project)
    )
    renamed = {name: checked(earlier, str) for name, earlier in stored["renamed"].items()}
    return Origin(source, options, renamed, tuple(checked(name, str) for name in stored["added"]))


def _followed(way: str, project: Path) -> Path:
    if "\0" in way:
        raise ValueError(way)
    folder = project.resolve().parent
    source = Path.home() / way[2:] if way.startswith("~/") else folder / way
    # Merely looking at a path on a server would make Windows log in to that server.
    if source.drive.startswith("\\\\") and source.drive != folder.drive:
        source = folder / source.name
    return Path(os.path.normpath(source))
