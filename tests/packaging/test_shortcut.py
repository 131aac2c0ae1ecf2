"""The entry among the desktop's applications."""

import configparser
import plistlib
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from engine.about import VERSION
from engine.problems import UserError
from gui import shortcut

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It would change the user's real Start menu.")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "José Muñoz"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    return tmp_path / "José Muñoz"


def desktop_entry(home):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(home / ".local/share/applications/eigenscope.desktop", encoding="utf-8")
    return parser["Desktop Entry"]


def test_the_entry_starts_the_program_and_claims_projects(home):
    shortcut.add()
    entry = desktop_entry(home)
    command = shlex.split(entry["Exec"].replace("%f", "--version"))
    assert VERSION in subprocess.check_output(command, text=True, cwd=home)
    assert "componentes" in entry["Comment[es]"]
    kind = ElementTree.parse(home / ".local/share/mime/packages/eigenscope.xml").getroot()[0]
    assert kind.get("type") in entry["MimeType"].split(";")
    assert kind.find("{*}glob").get("pattern") == "*.eigenscope"
    shortcut.remove()
    shortcut.remove()
    assert not list(home.rglob("*eigenscope*"))


def test_an_awkward_folder_is_quoted_as_the_desktop_specification_asks(home, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/año 100%/$x/eigenscope")
    shortcut.add()
    assert desktop_entry(home)["Exec"] == r'"/año 100%%/\\$x/eigenscope" %f'


def test_a_home_that_cannot_be_written_is_explained(home):
    home.touch()
    with pytest.raises(UserError, match="shortcut could not be changed"):
        shortcut.add()


def test_the_macos_application_comes_and_goes(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    shortcut.add()
    (contents,) = home.glob("Applications/*.app/Contents")
    program = contents / "MacOS" / plistlib.loads((contents / "Info.plist").read_bytes())["CFBundleExecutable"]
    assert shlex.split(program.read_text(encoding="utf-8"))[-1].endswith("main.py")
    assert program.stat().st_mode & 0o100
    shortcut.remove()
    assert not list(home.glob("Applications/*"))
