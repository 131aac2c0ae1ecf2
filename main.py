"""Start Eigenscope: the window, or the command line."""

import sys
from pathlib import Path


def main() -> int:
    # Installed, this file lies inside the eigenscope package, where engine and gui are not otherwise found.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from engine import cli
    from gui import launch

    return cli.run(sys.argv[1:], launch.open_window, launch.draw, launch.CHORES)


if __name__ == "__main__":
    sys.exit(main())
