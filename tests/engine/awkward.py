"""Tables that are awkward in one way each."""

import numpy as np
import pandas as pd

HOSTILE = ["pH<7 & λ", "{x}", "=1+1", "%s\\", '"a",b', "PC1"]


def measurements(rows=30, columns=6, seed=0, names=None):
    """Positive values in unlike units, with two factors behind them."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 2)) @ rng.normal(size=(2, columns)) + 0.6 * rng.normal(size=(rows, columns))
    values = np.exp(values / 6) * rng.uniform(1, 9, columns)
    return pd.DataFrame(values, columns=names or [f"v{number}" for number in range(1, columns + 1)])


def with_gaps(frame, share=0.06, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


def in_groups(frame, count):
    return frame.assign(kind=[f"g{row % count}" for row in range(len(frame))])


def survey(rows=60, columns=5, seed=0):
    return np.ceil(5 * measurements(rows, columns, seed).rank(pct=True) ** 2)


def study(rows=40):
    """Six variables, a label, two categories, and a quantity and a response that both have gaps."""
    frame, rng = measurements(rows), np.random.default_rng(1)
    extra = with_gaps(pd.DataFrame({"age": rng.normal(40, 9, rows), "y": frame.v1 + rng.normal(size=rows)}), 0.1)
    words = {"name": [f"r{row}" for row in range(rows)], "site": rng.choice(["north", "south"], rows)}
    return in_groups(frame, 3).join(extra).assign(**words)


def spectra(rows=12, columns=30):
    return measurements(rows, columns, names=[str(1000 + 2 * step) for step in range(columns)])


STUDY_ROLES = {"label": "name", "group": "kind", "supplementary": ["age", "site"], "response": "y"}
_PLAIN, _LINE = measurements(), np.array([1.0, 2.5, 4, 8.5, 9, 13])
_NOISE = pd.DataFrame(np.random.default_rng(3).normal(size=(40, 5)), columns=list("abcde"))
_HOSTILE = measurements(names=HOSTILE).assign(**{"<b>": ["{0}", "<i>", "=A1"] * 10, "{": np.sin(np.arange(30))})
_ORTHOGONAL = pd.DataFrame({"a": [1.5, 1.5, -1.5, -1.5, 0], "b": [1.5, -1.5, 1.5, -1.5, 0]})

# Each table, and the options that go with it.
TABLES = {
    "study": (study(), STUDY_ROLES | {"leave_out": ["r3"], "supplementary_rows": [5, 6], "predict": study(8)}),
    "gaps": (
        with_gaps(measurements(40)).assign(y=study().y),
        {"response": "y", "supplementary_rows": [1, 2, 3], "predict": with_gaps(measurements(6), 0.3)},
    ),
    "no complete row": (_PLAIN.mask(np.eye(6, dtype=bool)[np.arange(30) % 6]), {"missing": "pairwise"}),
    "constants": (_PLAIN.assign(zero=0.0, tenth=0.1, flat=2.5), {"supplementary": ["flat"], "predict": _PLAIN[:2]}),
    "dependence": (_PLAIN.assign(total=_PLAIN.v1 + _PLAIN.v2, copy=_PLAIN.v3), {"response": "v6"}),
    "wide": (measurements(7, 16), {"response": "v1", "predict": measurements(3, 16, seed=1), "leave_out": [1]}),
    "two rows": (measurements(2, 4), {"predict": measurements(3, 4)}),
    "three rows": (measurements(3, 2), {"predict": measurements(1, 2)}),
    "two variables": (measurements(12, 3), {"response": "v3", "predict": measurements(2, 3)}),
    "rank one": (pd.DataFrame({"a": _LINE, "b": 2 * _LINE, "c": 30 - _LINE, "y": _LINE / 3}), {"response": "y"}),
    "uncorrelated": (_ORTHOGONAL, {"predict": _ORTHOGONAL}),
    "matrix": (_PLAIN.cov(), {"sample_size": 30}),
    "noise": (_NOISE, {"components": "parallel"}),
    "hostile names": (_HOSTILE, {"group": "<b>", "supplementary": ["{"], "response": "=1+1", "names": HOSTILE}),
    "40 groups": (in_groups(measurements(130, 4), 40), {"group": "kind", "supplementary": ["kind"]}),
    "groups of one": (in_groups(measurements(8, 3), 8), {"group": "kind"}),
    "spectra": (in_groups(spectra(), 2), {"group": "kind", "prepare": ["snv", "savgol:5:2:1"], "predict": spectra(2)}),
    "survey": (with_gaps(survey(), 0.02), {"reverse": ["v2"], "predict": survey(4)}),
    "tiny": (_PLAIN * 1e-100, {"response": "v6", "matrix": "covariance", "predict": _PLAIN[:2] * 1e-100}),
    "huge": (_PLAIN * 1e100, {"response": "v6", "matrix": "covariance", "predict": _PLAIN[:2] * 1e100}),
}
