"""Finds the licence of everything that goes into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Their wheels hold no licence. Those in the folder "licences" are theirs.
QT = {"pyside6_essentials", "shiboken6"}

Found = Iterator[tuple[str, Path]]


def collect(sources: Iterable[str]) -> list[tuple[str, str, str]]:
    """PyInstaller's entries for the folder "licences", given the paths of the bundled files."""
    bundled = {Path(source).resolve() for source in sources}
    found = dict([*_own(), *_python(), *of_packages(bundled), *_system(bundled)])
    return [(str(Path("licences", name)), str(file), "DATA") for name, file in found.items()]


def of_packages(bundled: set[Path]) -> Found:
    for package in metadata.distributions():
        files = {file: Path(str(file.locate())).resolve() for file in package.files or ()}
        if bundled.isdisjoint(files.values()):
            continue
        folder = f"{package.name}-{package.version}"
        if package.name.lower() in QT:
            yield f"{folder}/LGPL-3.0.txt", HERE / "licences/LGPL-3.0.txt"
            continue
        licences = [file for file in files if file.parts[0].endswith(".dist-info") and LICENCE_NAME.search(str(file))]
        if not licences:
            raise SystemExit(f"{folder} is bundled, but no licence was found in it.")
        for file in licences:
            yield f"{folder}/{'-'.join(part for part in file.parts[1:] if part != 'licenses')}", files[file]


def _own() -> Found:
    yield "Eigenscope/LICENSE.txt", ROOT / "LICENSE"
    yield "Inter/LICENSE.txt", ROOT / "resources/fonts/LICENSE.txt"
    for file in (HERE / "licences").iterdir():
        yield file.name, file
    for pattern in ("README*", "LICENSE*"):
        for file in (ROOT / "resources/examples").glob(pattern):
            yield f"examples/{file.name}", file


def _python() -> Found:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    file = next(file for folder in folders for file in folder.glob("LICENSE*.txt"))
    yield f"Python-{sysconfig.get_python_version()}/LICENSE.txt", file


def _system(bundled: set[Path]) -> Found:
    libraries = [file for file in bundled if file.is_relative_to("/usr/lib") and "site-packages" not in file.parts]
    if sys.platform != "linux" or not libraries:
        return
    if not shutil.which("dpkg-query"):
        raise SystemExit("Build on Debian or Ubuntu, where the licences of the system's libraries can be found.")
    patterns = [f"*/{file.parent.name}/{file.name}" for file in libraries]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], stdout=subprocess.PIPE, text=True, check=True).stdout
    for package in set(re.findall(r"^([^\s:,]+)[:,]", owners, re.MULTILINE)):
        yield f"system/{package}.txt", Path("/usr/share/doc", package, "copyright")
    # The packages' notices refer to these.
    for file in Path("/usr/share/common-licenses").iterdir():
        yield f"system/common-licenses/{file.name}", file.resolve()
