"""The wheel, the self-test, and the lists that the bundles are made from."""

import ast
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from engine.readers.sources import SUFFIXES
from tests.messages import ROOT, source_files

PACKAGING = ROOT / "resources/packaging"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = {canonicalize_name(each.name): each.specifier for each in map(Requirement, PROJECT["dependencies"])}


@pytest.fixture
def site(tmp_path):
    with zipfile.ZipFile(next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))) as wheel:
        wheel.extractall(tmp_path / "año site")
    return tmp_path / "año site"


def python(site, code, *arguments):
    command = [sys.executable, "-P", "-c", code, *arguments]
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run(command, env=environment, cwd=site.parent, capture_output=True, encoding="utf-8", check=False)


def imported_modules():
    found = set()
    for file in source_files():
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def test_the_wheel_has_one_name_and_is_a_library(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["eigenscope"]
    code = (
        "import sys; from eigenscope.engine import analyze; print(analyze(sys.argv[1]).rows, 'engine' in sys.modules)"
    )
    assert python(site, code, site / "eigenscope/resources/examples/iris.csv").stdout.split() == ["150", "False"]


def test_the_self_test_names_the_one_part_that_a_wheel_has_lost(site):
    (site / "eigenscope/docs/manual.es.md").unlink()
    done = python(site, "import sys; from eigenscope.main import main; sys.exit(main())", "--self-test", "--lang=en")
    verdicts = dict(line.split(": ", 1) for line in done.stdout.splitlines()[1:-1])
    assert "manual" in verdicts.pop("English and Spanish")
    assert (done.returncode, list(verdicts.values())) == (1, ["passed"] * 5)


def test_every_imported_library_is_declared():
    owners = metadata.packages_distributions()
    # Shiboken comes with PySide6.
    names = {name.split(".")[0] for name in imported_modules()} - {
        *sys.stdlib_module_names,
        "engine",
        "gui",
        "shiboken6",
    }
    assert [name for name in names if not NEEDED.keys() & set(map(canonicalize_name, owners[name]))] == []


def test_every_dependency_is_pinned_within_its_range():
    pins = dict(
        re.findall(r"^(\S+)==(\S+)$", (PACKAGING / "constraints.txt").read_text(encoding="utf-8"), re.MULTILINE)
    )
    assert [name for name, allowed in NEEDED.items() if name not in pins or pins[name] not in allowed] == []


def test_bundles_leave_out_nothing_that_is_imported():
    listed = re.search(r"UNUSED_MODULES = \[(.*?)\]", (PACKAGING / "eigenscope.spec").read_text("utf-8"), re.DOTALL)[1]
    unused = tuple(f"{name}." for name in re.findall(r'"(.+?)"', listed))
    assert [name for name in imported_modules() if f"{name}.".startswith(unused)] == []


def test_the_windows_installer_offers_to_open_what_can_be_read():
    offered = re.findall(r"\$\{action\} (\S+)", (PACKAGING / "installer.nsi").read_text(encoding="utf-8"))
    # Other programs use these suffixes for files that hold no table.
    assert set(offered) == set(SUFFIXES) - {".tab", ".dat", ".data", ".prn"}
