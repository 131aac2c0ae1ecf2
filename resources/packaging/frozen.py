"""Where a bundle starts."""

import os
import sys

import main

if sys.platform == "linux":
    # The loader has read this already. Left set, it would force our libraries on the browser or office suite we open.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    # The desktop's plugins are built for another Qt.
    os.environ.pop("QT_PLUGIN_PATH", None)
if sys.stdout is None:
    # With no console, as on a double click under Windows.
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

sys.exit(main.main())
