"""Sets up .venv with the development tools, and runs the tests in it. Arguments are passed on to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Every desktop has these, but a server or a container may not, and Qt needs them even with no display.
QT_LIBRARIES = ["libegl1", "libgl1", "libglib2.0-0", "libfontconfig1", "libdbus-1-3", "libxkbcommon0"]


def main():
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]"], cwd=ROOT, check=True)
    if subprocess.run([PYTHON, "-c", "import PySide6.QtWidgets"], check=False).returncode and shutil.which("apt-get"):
        print("Installing the system libraries that Qt needs:", *QT_LIBRARIES, flush=True)
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--no-install-recommends", *QT_LIBRARIES], check=True)
    # The tests already fill the cores, and idle BLAS threads spin.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    command = [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", *sys.argv[1:]]
    return subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
