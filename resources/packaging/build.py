"""Builds the bundle for this platform into dist/, from the versions in constraints.txt."""

import argparse
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
VERSION = runpy.run_path(str(ROOT / "engine/about.py"))["VERSION"]
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
MOST_DOWNLOAD_MB, MOST_UNPACKED_MB = 100, 280


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def freeze() -> None:
    """In an environment of its own, so that nothing else that is installed can slip into the bundle."""
    work = BUILD / SYSTEM
    python = work / "venv" / ("Scripts/python.exe" if SYSTEM == "windows" else "bin/python")
    if not python.exists():
        run(sys.executable, "-m", "venv", work / "venv")
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    run(python, "-m", "pip", "install", "--quiet", "--constraint", HERE / "constraints.txt", "pyinstaller", *needed)
    folders = "--distpath", work, "--workpath", work / "work"
    run(python, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *folders, HERE / "eigenscope.spec")


def pack_linux(folder: Path) -> list[Path]:
    def for_everyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
        mode = 0o755 if member.mode & 0o100 else 0o644
        return member.replace(uid=0, gid=0, uname="", gname="", mode=mode, deep=False)

    for script in (HERE / "linux").iterdir():
        shutil.copy(script, folder)
    download = DIST / f"eigenscope-{VERSION}-linux-{platform.machine()}.tar.xz"
    with tarfile.open(download, "w:xz") as archive:
        archive.add(folder, f"eigenscope-{VERSION}", filter=for_everyone)
    return [download]


def pack_windows(folder: Path) -> list[Path]:
    stem = DIST / f"eigenscope-{VERSION}-windows"
    portable = Path(shutil.make_archive(f"{stem}-portable", "zip", folder.parent, folder.name))
    installer = Path(f"{stem}-setup.exe")
    places = os.pathsep.join([os.environ["PATH"], str(Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS"))])
    makensis = shutil.which("makensis", path=places) or sys.exit("The installer needs NSIS, which was not found.")
    names = {"VERSION": VERSION, "FOLDER": folder, "OUTPUT": installer, "KILOBYTES": round(1000 * megabytes(folder))}
    defines = [f"-D{name}={value}" for name, value in names.items()]
    run(makensis, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi")
    return [installer, portable]


def pack_macos(application: Path) -> list[Path]:
    image, download = application.with_name("image"), DIST / f"eigenscope-{VERSION}-macos-{platform.machine()}.dmg"
    shutil.rmtree(image, ignore_errors=True)
    run("ditto", application, image / application.name)
    (image / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-format", "ULMO", "-volname", "Eigenscope", "-srcfolder", image, download)
    return [download]


PACKERS = {"linux": pack_linux, "windows": pack_windows, "macos": pack_macos}


def pack(system: str) -> None:
    DIST.mkdir(exist_ok=True)
    folder = BUILD / system / ("Eigenscope.app" if system == "macos" else "Eigenscope")
    limits = dict.fromkeys(PACKERS[system](folder), MOST_DOWNLOAD_MB) | {folder: MOST_UNPACKED_MB}
    for path, limit in limits.items():
        print(f"{megabytes(path):6.1f} MB  {path.relative_to(ROOT)}")
        if megabytes(path) > limit:
            sys.exit(f"{path.name} is over its limit of {limit} MB.")


def megabytes(path: Path) -> float:
    return sum(each.lstat().st_size for each in (path.rglob("*") if path.is_dir() else [path])) / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    half = parser.add_mutually_exclusive_group()
    half.add_argument("--freeze-only", action="store_true", help="leave the program's folder in build/, unpacked")
    half.add_argument("--pack-only", choices=PACKERS, help="pack a folder that was frozen earlier, as under Wine")
    asked = parser.parse_args()
    if not asked.pack_only:
        freeze()
    if not asked.freeze_only:
        pack(asked.pack_only or SYSTEM)
