"""Puts Eigenscope among the desktop's applications, and takes it out again."""

import ctypes
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.about import RESOURCES
from engine.problems import UserError
from engine.storage import SUFFIX
from engine.text import LANGUAGES, Locale, Text

_ICON = RESOURCES / "icons" / "eigenscope.svg"
_PROJECT_TYPE = "application/x-eigenscope"
_DATA_TYPES = (
    *("text/csv", "text/tab-separated-values", "application/x-spss-sav", "application/x-spss-por"),
    *("application/vnd.ms-excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "application/vnd.oasis.opendocument.spreadsheet",
)


def add() -> Text:
    with _explained():
        for path, content in _files().items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if content.startswith(b"#!"):
                path.chmod(0o755)
        for path in _links():
            _write_link(path)
    _tell_desktop()
    return Text("Eigenscope is now among your applications.")


def remove() -> Text:
    with _explained():
        for path in (*_files(), *_links()):
            path.unlink(missing_ok=True)
        if sys.platform == "darwin":
            shutil.rmtree(_mac_application(), ignore_errors=True)
    _tell_desktop()
    return Text("The shortcut to Eigenscope was removed.")


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_suffix(".exe")) if sys.platform == "win32" else sys.executable]
    # Unlike python.exe, it opens no console.
    python = str(Path(sys.executable).with_name("pythonw.exe")) if sys.platform == "win32" else sys.executable
    return [python, str(RESOURCES.parent / "main.py")]


def _files() -> dict[Path, bytes]:
    if sys.platform == "win32":
        return {}
    if sys.platform == "darwin":
        contents = _mac_application() / "Contents"
        about = {"CFBundleExecutable": "eigenscope", "CFBundleIconFile": "eigenscope", "CFBundlePackageType": "APPL"}
        return {
            contents / "Info.plist": plistlib.dumps(about),
            contents / "MacOS/eigenscope": os.fsencode(f"#!/bin/sh\nexec {shlex.join(_command())}\n"),
            contents / "Resources/eigenscope.icns": _ICON.with_suffix(".icns").read_bytes(),
        }
    return {
        _shared() / "applications/eigenscope.desktop": os.fsencode(_desktop_entry()),
        _shared() / "mime/packages/eigenscope.xml": _file_type().encode(),
        _shared() / "icons/hicolor/scalable/apps/eigenscope.svg": _ICON.read_bytes(),
    }


def _mac_application() -> Path:
    """Not Eigenscope.app, which may be the bundle from the disk image."""
    return Path.home() / "Applications/Eigenscope (Python).app"


def _shared() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def _desktop_entry() -> str:
    def quoted(word: str) -> str:
        # Escaped once as an argument, and once more as the file's value.
        return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%") + '"'

    comment = Text("Principal component analysis that you can see.")
    entry = {
        "Type": "Application",
        "Name": "Eigenscope",
        "Comment": comment,
        **{f"Comment[{code}]": comment.render(Locale(code)) for code in LANGUAGES},
        "Keywords": "PCA;ACP;",
        "Exec": " ".join([*map(quoted, _command()), "%f"]),
        "Icon": "eigenscope",
        "StartupWMClass": "Eigenscope",
        "Categories": "Science;Math;DataVisualization;",
        "MimeType": ";".join([_PROJECT_TYPE, *_DATA_TYPES, ""]),
    }
    return "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items())


def _file_type() -> str:
    name = Text("Eigenscope project")
    names = "".join(f'<comment xml:lang="{code}">{name.render(Locale(code))}</comment>' for code in LANGUAGES)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_PROJECT_TYPE}">
    <comment>{name}</comment>{names}
    <icon name="eigenscope"/>
    <glob pattern="*{SUFFIX}"/>
  </mime-type>
</mime-info>
"""


def _tell_desktop() -> None:
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if sys.platform == "linux" and shutil.which(tool):
            subprocess.run([tool, _shared() / folder], capture_output=True, check=False)


def _links() -> list[Path]:
    """On Windows: in the Start menu and on the desktop, wherever OneDrive or the lab has moved them."""
    if sys.platform != "win32":
        return []
    from PySide6.QtCore import QStandardPaths

    places = QStandardPaths.StandardLocation.ApplicationsLocation, QStandardPaths.StandardLocation.DesktopLocation
    return [Path(QStandardPaths.writableLocation(place), "Eigenscope.lnk") for place in places]


def _write_link(path: Path) -> None:
    """Through the shell's IShellLinkW and IPersistFile, whose methods are known by their place in a table."""
    if sys.platform == "win32":

        def guid(number: int) -> bytes:
            return uuid.UUID(f"{number:08x}-0000-0000-c000-000000000046").bytes_le

        def call(target: ctypes.c_void_p, method: int, *arguments: object) -> None:
            ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))(method, "method")(
                target, *arguments
            )

        query_interface, save, set_arguments, set_icon, set_path = 0, 6, 11, 17, 20
        link, file = ctypes.c_void_p(), ctypes.c_void_p()
        program, *arguments = _command()
        ctypes.oledll.ole32.CoInitialize(None)
        ctypes.oledll.ole32.CoCreateInstance(guid(0x21401), None, 1, guid(0x214F9), ctypes.byref(link))
        call(link, set_path, program)
        call(link, set_arguments, subprocess.list2cmdline(arguments))
        call(link, set_icon, str(_ICON.with_suffix(".ico")), 0)
        call(link, query_interface, guid(0x10B), ctypes.byref(file))
        call(file, save, str(path), 1)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(Text("The shortcut could not be changed: {cause}", cause=str(error))) from None
