"""All the benchmarks, on Linux: `python -m tests.benchmarks FOLDER [PART...]`.

FOLDER keeps the data files and the peers' environments between runs, about 5 GB.
"""

import os
import subprocess
import sys
from pathlib import Path

PARTS = {
    "sklearn": "from tests.benchmarks import peers; peers.against_sklearn(folder)",
    "orange": "from tests.benchmarks import peers; peers.against_orange(folder)",
    "reading": "from tests.benchmarks import reading; reading.main(folder)",
    "sweep": "from tests.benchmarks import sweep; sweep.main(folder)",
    "growth": "from tests.benchmarks import sweep; sweep.growth()",
}

folder = Path(sys.argv[1]).resolve()
folder.mkdir(exist_ok=True)
# The window's settings must not be the user's own. Each part has a process, so that none inherits another's memory.
os.environ |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder / "home"))
# An installed program starts from compiled modules, as the peers do.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
for part in sys.argv[2:] or [*PARTS, "frames", "survey"]:
    print(f"\n## {part}", flush=True)
    opening = "import pathlib, sys; folder = pathlib.Path(sys.argv[1]); "
    arguments = ["-c", opening + PARTS[part], folder] if part in PARTS else ["-m", f"tests.benchmarks.{part}"]
    subprocess.run([sys.executable, *arguments], check=True)
