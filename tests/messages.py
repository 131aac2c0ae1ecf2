"""The English templates in the source. `python -m tests.messages [FOLDER...]` lists those that have no Spanish."""

import ast
import sys
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
TEMPLATE_COUNTS = {"Text": 1, "tr": 1, "Plural": 2}


def source_files():
    return [ROOT / "main.py", *sorted((ROOT / "engine").rglob("*.py")), *sorted((ROOT / "gui").rglob("*.py"))]


def templates():
    """Each template, with the first file that uses it."""
    found = {}
    for file in source_files():
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                for argument in node.args[: TEMPLATE_COUNTS.get(node.func.id, 0)]:
                    if isinstance(argument, ast.Constant):
                        found.setdefault(argument.value, file.relative_to(ROOT).as_posix())
    return found


def spanish():
    files = sorted((ROOT / "resources/locale/es").glob("*.po"))
    return [entry for file in files for entry in polib.pofile(str(file), encoding="utf-8")]


if __name__ == "__main__":
    known = {entry.msgid for entry in spanish()}
    for template, file in templates().items():
        if template not in known and file.startswith(tuple(sys.argv[1:]) or ""):
            print(polib.POEntry(msgid=template).__unicode__(wrapwidth=0))
