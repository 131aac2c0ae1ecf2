"""What the program remembers for its user between runs, in the platform's usual places."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

LOG = "eigenscope.log"
MOST_RECENT = 8


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "Eigenscope"


def private_folder() -> Path:
    """The data folder, made if need be, which other users of the computer cannot read."""
    folder = data_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def get(key: str) -> str:
    value = _store().value(key)
    return value if isinstance(value, str) else ""


def put(key: str, value: str) -> None:
    store = _store()
    try:
        Path(store.fileName()).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return  # Nothing is remembered, and everything else works.
    store.setValue(key, value)


def recent_files() -> list[Path]:
    return [Path(line) for line in get("recent").split("\n") if line]


def remember(path: Path) -> None:
    files = [path, *(other for other in recent_files() if other != path)]
    put("recent", "\n".join(map(str, files[:MOST_RECENT])))


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Eigenscope", "Eigenscope")
