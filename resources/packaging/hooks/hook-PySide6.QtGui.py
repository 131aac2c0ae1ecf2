"""Takes the place of PyInstaller's hook, so that unused plugins do not bring GTK, QML and OpenGL with them."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

PLUGINS = {
    *("qwindows", "qcocoa", "qxcb", "qoffscreen"),
    *("qsvg", "qsvgicon"),
    # On Linux: the desktop's own file dialogs, and the typing of accents.
    *("qxdgdesktopportal", "composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
}

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(file, folder) for file, folder in binaries if Path(file).stem.removeprefix("lib") in PLUGINS]
