"""The program's version, and where its bundled files are."""

from pathlib import Path

VERSION = "0.1.0"
RESOURCES = Path(__file__).resolve().parent.parent / "resources"
