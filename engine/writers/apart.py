"""Reports and pictures for a Python caller, drawn by the command line in a process of its own.

The caller may have another Qt loaded, or be on a thread that cannot start one, or end when Qt fails to start.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from .. import storage
from ..about import RESOURCES
from ..picture import PictureStyle
from ..problems import UserError
from ..project import Project
from ..text import Joined, Locale
from .files import replacing


def write(
    project: Project, figure: str | None, path: Path, locale: Locale, style: PictureStyle, keep: Iterable[Path]
) -> None:
    options = {**asdict(style), "figure": figure, "lang": locale.language, "decimal_comma": locale.decimal == ","}
    flags = [
        "--" + name.replace("_", "-") + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value
    ]
    with replacing(path, [*project.sources, *keep]) as file, tempfile.TemporaryDirectory() as folder:
        storage.save(replace(project, origin=None), stored := Path(folder) / f"project{storage.SUFFIX}")
        command = [
            sys.executable,
            str(RESOURCES.parent / "main.py"),
            "analyze",
            str(stored),
            f"--output={file}",
            *flags,
        ]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode:
            raise UserError(Joined(done.stderr.strip().removeprefix("eigenscope: ")))
