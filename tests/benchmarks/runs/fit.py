"""Print the best of five times, in seconds, that "ours" or "sklearn" takes for ten components and their scores."""

import sys
import time
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from tests.benchmarks import data

frame = pd.DataFrame(data.values(*data.SHAPES[sys.argv[2]])).add_prefix("x")
if sys.argv[1] == "ours":
    from engine import analyze

    def scores():
        return analyze(frame, components=10).table("scores")
else:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    def scores():
        return PCA(10).fit_transform(StandardScaler().fit_transform(frame))


times = []
for _ in range(5):
    start = time.perf_counter()
    scores()
    times.append(time.perf_counter() - start)
print(min(times))
