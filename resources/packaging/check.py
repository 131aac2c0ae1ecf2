"""Installs the downloads in dist/ as a user would, runs the self-test, upgrades, and uninstalls.

It installs for the current user, so run it on a machine or account that has no Eigenscope of its own.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from build import DIST, ROOT, SYSTEM, VERSION, run

C_LIBRARY = r"lib(c|m|dl|rt|pthread|resolv)\.so"


def download(ending: str) -> Path:
    return next(DIST.glob(f"eigenscope-{VERSION}-*{ending}"))


def require(what: str, holds: Callable[[], object]) -> None:
    """With some patience, since a Windows uninstaller returns before it has finished."""
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"FAILED: {what}")
        time.sleep(0.2)
    print(f"{what}: passed", flush=True)


def exercise(program: Path) -> None:
    run(program, "--self-test")
    command = [str(program), "analyze", str(ROOT / "resources/examples/iris.csv"), "--format", "csv"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    require("The command line prints", lambda: b"2.918" in printed)


def check_linux(scratch: Path) -> None:
    run("tar", "-xf", download(".tar.xz"), "-C", scratch)
    prefix = Path("/usr/local") if os.getuid() == 0 else Path.home() / ".local"
    ours = [prefix / name for name in ("bin/eigenscope", "lib/eigenscope", "share/applications/eigenscope.desktop")]
    for _ in ("install", "upgrade"):
        run(scratch / f"eigenscope-{VERSION}/install.sh")
    require("Installing", lambda: all(map(os.path.exists, ours)))
    require("Only the C library comes from the system", lambda: not borrowed(ours[1] / "_internal"))
    exercise(ours[0])
    run(ours[1] / "uninstall.sh")
    require("Uninstalling", lambda: not any(map(os.path.lexists, ours)))


def borrowed(folder: Path) -> list[str]:
    """The libraries that the window needs and the bundle lacks. The self-test opens no window, and would miss them."""
    command = ["ldd", *map(str, folder.glob("PySide6/Qt/plugins/*/*.so"))]
    environment = os.environ | {"LD_LIBRARY_PATH": str(folder)}
    listing = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True).stdout
    places = re.findall(r"(\S+) => (.*)", listing)
    return [name for name, place in places if str(folder) not in place and not re.match(C_LIBRARY, name)]


def check_windows(scratch: Path) -> None:
    shutil.unpack_archive(download("portable.zip"), scratch)
    exercise(scratch / "Eigenscope/eigenscope.com")
    check_installer("HKCU", Path(os.environ["LOCALAPPDATA"], "Programs"), os.environ["APPDATA"])
    check_installer("HKLM", Path(os.environ["PROGRAMFILES"]), os.environ["PROGRAMDATA"], "/AllUsers")


def check_installer(hive: str, programs: Path, profile: str, *flags: str) -> None:
    folder = programs / "Eigenscope"

    def traces() -> list[bool]:
        keys = (
            [r"Classes\.eigenscope"],
            [r"Classes\.csv\OpenWithProgids", "/v", "Eigenscope.Data"],
            [r"Microsoft\Windows\CurrentVersion\Uninstall\Eigenscope"],
        )
        queries = [["reg", "query", rf"{hive}\Software\{key}", *value] for key, *value in keys]
        found = [subprocess.run(query, capture_output=True, check=False).returncode == 0 for query in queries]
        return [*found, folder.exists(), Path(profile, "Microsoft/Windows/Start Menu/Programs/Eigenscope.lnk").exists()]

    run(download("setup.exe"), "/S", *flags)
    require(f"Installing in {folder}", lambda: all(traces()))
    (stale := folder / "_internal/from-an-earlier-version.dll").touch()
    run(download("setup.exe"), "/S", *flags)
    require("Upgrading", lambda: not stale.exists())
    exercise(folder / "eigenscope.com")
    run(folder / "uninstall.exe", "/S")
    require("Uninstalling", lambda: not any(traces()))


def check_macos(scratch: Path) -> None:
    run("hdiutil", "attach", "-readonly", "-nobrowse", "-mountpoint", scratch, download(".dmg"))
    try:
        exercise(scratch / "Eigenscope.app/Contents/MacOS/eigenscope")
    finally:
        run("hdiutil", "detach", "-force", scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="José Muñoz ") as name:
        {"linux": check_linux, "windows": check_windows, "macos": check_macos}[SYSTEM](Path(name))
