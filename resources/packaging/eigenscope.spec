# What PyInstaller puts in a bundle. build.py runs it, with the pinned libraries.
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import resolve_library_path

HERE = Path(SPECPATH)
ROOT = HERE.parent.parent
VERSION = runpy.run_path(str(ROOT / "engine/about.py"))["VERSION"]
ICONS = ROOT / "resources/icons"
sys.path[:0] = [str(HERE), str(ROOT)]

import notices
from engine.readers.sources import SUFFIXES
from engine.text import LANGUAGES

UNUSED_MODULES = [
    *("_hashlib", "ssl", "_ssl", "sqlite3", "tkinter", "readline", "curses", "setuptools", "pkg_resources"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("scipy.stats", "scipy.optimize", "scipy.integrate", "scipy.interpolate", "scipy.signal", "scipy.ndimage"),
    *("scipy.fft", "scipy.io", "lxml.objectify", "pyqtgraph.opengl"),
]
# PyInstaller leaves these to the system, for the sake of its graphics driver. Qt links to them, but we load no driver.
LINUX_LIBRARIES = ["libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1"]


def own_modules():
    """All of them, since the pages are imported by name."""
    files = [file.relative_to(ROOT) for package in ("engine", "gui") for file in (ROOT / package).rglob("*.py")]
    return [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files]


def own_data():
    files = [*(ROOT / "resources").rglob("*"), *(ROOT / "docs").glob("manual*.md")]
    kept = [file for file in files if file.is_file() and HERE not in file.parents]
    return [(str(file), str(file.parent.relative_to(ROOT))) for file in kept]


def is_used(entry):
    path = Path(entry[0])
    if path.suffix == ".qm":
        return path.stem in {f"qtbase_{language}" for language in LANGUAGES}
    return path.name != "opengl32sw.dll" and "peegee" not in path.parts


def stripped(entry):
    """Python and pyreadstat may carry 30 MB of debugging symbols. Some other libraries break when stripped."""
    name, source, kind = entry
    if kind == "SYMLINK" or not re.match(r"(libpython|pyreadstat/|.*lib-dynload/).*\.so", name):
        return entry
    copy = Path(workpath) / Path(name).name
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return name, str(copy), kind


def windows_details():
    """What Explorer and "Open with" call the program."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    words = {"FileDescription": "Eigenscope", "ProductName": "Eigenscope", "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def program(name, **options):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


linux = sys.platform == "linux"
found = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(ROOT)],
    binaries=[(resolve_library_path(name), ".") for name in LINUX_LIBRARIES if linux],
    datas=own_data(),
    hiddenimports=own_modules(),
    hookspath=[str(HERE / "hooks")],
    excludes=UNUSED_MODULES,
    # It reaches its templates through "parts/..", so that folder has to exist.
    module_collection_mode={"docx.parts": "pyz+py"},
)
files = list(filter(is_used, [*found.binaries, *found.datas]))
files += notices.collect([source for _, source, _ in [*files, *found.pure] if source])
archive = PYZ(found.pure)

if linux:
    # This hook loads Qt even for a run that prints a table, and Qt finds its plugins without it.
    found.scripts = [script for script in found.scripts if script[0] != "pyi_rth_pyside6"]
    COLLECT(program("eigenscope"), map(stripped, files), name="Eigenscope")
elif sys.platform == "win32":
    looks = {"icon": str(ICONS / "eigenscope.ico"), "version": windows_details()}
    programs = program("eigenscope", console=False, **looks), program("console", **looks)
    folder = Path(COLLECT(*programs, files, name="Eigenscope").name)
    # A terminal prefers .com to .exe, so "eigenscope" prints there, while a double click opens no console.
    shutil.move(folder / "console.exe", folder / "eigenscope.com")
else:
    project = {"UTTypeIdentifier": "org.eigenscope.project", "UTTypeConformsTo": ["public.data"]}
    BUNDLE(
        COLLECT(program("eigenscope", console=False), files, name="Eigenscope"),
        name="Eigenscope.app",
        icon=str(ICONS / "eigenscope.icns"),
        bundle_identifier="org.eigenscope.Eigenscope",
        version=VERSION,
        info_plist={
            "CFBundleLocalizations": list(LANGUAGES),
            "NSPrincipalClass": "NSApplication",
            "UTExportedTypeDeclarations": [
                project | {"UTTypeTagSpecification": {"public.filename-extension": ["eigenscope"]}}
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Eigenscope project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [project["UTTypeIdentifier"]],
                },
                {
                    "CFBundleTypeName": "Data",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "CFBundleTypeExtensions": [suffix[1:] for suffix in SUFFIXES],
                },
            ],
        },
    )
