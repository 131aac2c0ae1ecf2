"""Makes `eigenscope` a package: in a wheel its own folder, and in an editable install the checkout."""

import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackageHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        marker = Path(self._folder.name) / "__init__.py"
        editable = version == "editable"
        marker.write_text(f"__path__ = [{self.root!r}]\n" if editable else "", encoding="utf-8")
        build_data["force_include_editable" if editable else "force_include"][str(marker)] = "__init__.py"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
