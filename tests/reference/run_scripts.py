"""Runs exported scripts in R and Python, and compares what they compute with Eigenscope's tables.

    python -m tests.reference.run_scripts [r|py] [WORD...]

Only cases whose description holds every WORD are run. Python needs scikit-learn. R needs jsonlite, psych, GPArotation,
FactoMineR, pls and missMDA; set RSCRIPT_MISSMDA if that last one is in another R.
"""

# ruff: noqa: C408
import json
import os
import runpy
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from engine import analyze
from engine.conventions import CONVENTIONS
from engine.settings import MATRICES, ROTATIONS

DATA = Path(__file__).parent / "data"
EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"
RESULTS = (
    "eigenvalues",
    "loadings",
    "correlations",
    "scores",
    "other_scores",
    "adequacy",
    "coefficients",
    "predictions",
)
HOSTILE = ["=1+1", "<b>x</b>", 'a"); quit("', "back\\slash", "two\nlines", "Región λ", "NA", " {{ 7*7 }} ", "'", "#"]
R_RUNNER = """
arguments <- commandArgs(TRUE)
for (script in arguments) {
  setwd(dirname(script))
  found <- new.env()
  outcome <- try(capture.output(suppressMessages(suppressWarnings(sys.source(script, found)))))
  values <- lapply(mget(intersect(c(%s), ls(found)), found), function(value) unname(as.matrix(value)))
  jsonlite::write_json(c(values, list(variables = found$variables)), "found.json", digits = NA, na = "null")
}
"""


def cases(folder):
    wine, plain = EXAMPLES / "wine.csv", pd.read_csv(DATA / "plain.csv").select_dtypes("number")
    for convention, matrix, rotation in product(CONVENTIONS, MATRICES, ROTATIONS):
        yield DATA / "plain.csv", dict(convention=convention, matrix=matrix, rotation=rotation, components=3)
    for rotation in ROTATIONS:
        yield wine, dict(group="cultivar", rotation=rotation, flip=[2], names=['a"); quit("', "\\"])
    for convention, matrix, missing in product(CONVENTIONS, MATRICES, ("complete", "pairwise", "mean", "impute")):
        options = dict(convention=convention, matrix=matrix, missing=missing)
        yield DATA / "gaps.csv", dict(options, components=3, supplementary_rows=[1, 2, 3, 4])
    for missing in ("complete", "pairwise", "mean", "impute"):
        yield DATA / "gaps.csv", dict(correlation="spearman", missing=missing, supplementary_rows=[5])
    for file, missing in product(("ordinal.csv", "uneven.csv"), ("complete", "pairwise")):
        item = pd.read_csv(DATA / file).columns[1]
        yield DATA / file, dict(correlation="polychoric", missing=missing, reverse=[item], rotation="varimax")
    for missing in ("pairwise", "impute"):
        yield DATA / "wide-gaps.csv", dict(missing=missing, components=3)
    yield DATA / "wide.csv", dict(components=1, convention="factominer")
    for steps in ("log", "log1p", "sqrt", "clr", "row-sum", "snv", "savgol:5:2:1", "log pareto", "top:6 savgol:3:1"):
        yield wine, dict(exclude=["cultivar"], prepare=steps.split(), supplementary_rows=[9, 99], leave_out=[1])
    for convention, matrix in product(("default", "factominer"), MATRICES):
        options = dict(convention=convention, matrix=matrix, components=3, predict=pd.read_csv(wine).head(5))
        yield wine, dict(options, response="proline", supplementary=["hue"], group="cultivar")
    yield EXAMPLES / "penguins.csv", dict(response="body mass", only=["sex", "female"], components=2, lang="es")
    yield DATA / "gaps.csv", dict(response=pd.read_csv(DATA / "gaps.csv").columns[-1], components=2, missing="mean")
    yield EXAMPLES / "worked-example.csv", dict(matrix="covariance", components=2)
    for rotation in ROTATIONS:
        yield EXAMPLES / "worked-example.csv", dict(components=2, rotation=rotation)
    plain.cov().to_csv(folder / "matrix.csv")
    for convention, matrix in product(("default", "factominer", "sklearn"), MATRICES):
        options = dict(convention=convention, matrix=matrix, components=2, rotation="promax")
        yield folder / "matrix.csv", dict(options, sample_size=60, reverse=[plain.columns[0]])
    hostile = pd.read_csv(wine).select_dtypes("number").iloc[:, -len(HOSTILE) :].set_axis(HOSTILE, axis=1)
    hostile = hostile.assign(constant=1.0, name=[HOSTILE[row % len(HOSTILE)] for row in range(len(hostile))])
    yield hostile, dict(label="name", reverse=HOSTILE[2:5], names=HOSTILE[2:5], components=3)


def expected(result):
    kept, tables = result.analysis.kept, result.tables

    def table(key):
        return result.table(key).to_numpy(float)

    wanted = {
        "eigenvalues": table("eigenvalues")[:, :1],
        "loadings": table("rotated-loadings" if result.analysis.rotation else "loadings")[:, :kept],
    }
    if "component-correlations" in tables:
        wanted["correlations"] = table("component-correlations")
    if "scores" in tables:
        wanted["scores"] = table("scores")[:, :kept]
    others = [table(key)[:, :kept] for key in ("supplementary-scores", "predicted-scores") if key in tables]
    if others and result.project.settings.correlation != "spearman":
        wanted["other_scores"] = np.vstack(others)
    if "regression-coefficients" in tables:
        wanted["coefficients"] = table("regression-coefficients")[:, :1]
    if "predictions" in tables:
        wanted["predictions"] = table("predictions")[:, :1]
    # The R that has missMDA may lack psych.
    if (
        result.project.settings.missing != "impute"
        and result.analysis.sample.is_plain
        and result.analysis.fit.rank == len(result.variables)
    ):
        wanted["adequacy"] = np.array([table("bartlett")[0, 0], table("kmo")[-1, 0]])[:, None]
    return wanted


def difference(result, found):
    """The largest, relative to the size of each table."""
    assert list(found["variables"]) == result.variables
    worst = 0.0
    for name, ours in expected(result).items():
        theirs = np.array(found[name], float).reshape(len(found[name]), -1)
        theirs = theirs[-len(ours) :] if name == "predictions" else theirs
        theirs = theirs[[0, 3]] if name == "adequacy" else theirs[: len(ours)] if name == "eigenvalues" else theirs
        ours, theirs = (values[~np.isnan(values).any(axis=1)] for values in (ours, theirs))
        assert len(ours) == len(theirs), name
        if ours.size:
            scale = np.abs(ours) if name == "adequacy" else np.abs(ours).max()
            # Two rotated components of two variables have equal variances, and so no order.
            tied = result.analysis.rotation and len(result.variables) == 2
            orders = (theirs, theirs[:, ::-1]) if tied else (theirs,)
            worst = max(worst, min((np.abs(ours - each) / scale).max() for each in orders))
    return worst


def in_python(scripts):
    for script in scripts:
        with Path(os.devnull).open("w") as silence, redirect_stdout(silence):
            yield runpy.run_path(str(script))


def in_r(scripts):
    runner = R_RUNNER % ", ".join(f'"{name}"' for name in RESULTS)
    imputing = [script for script in scripts if "missMDA" in script.read_text(encoding="utf-8")]
    others = [script for script in scripts if script not in imputing]
    for program, some in (("Rscript", others), (os.environ.get("RSCRIPT_MISSMDA", "Rscript"), imputing)):
        subprocess.run([program, "-e", runner, *map(str, some)], check=True)
    for script in scripts:
        yield json.loads(script.with_name("found.json").read_text(encoding="utf-8"))


def main(language, *words):
    with tempfile.TemporaryDirectory() as temporary:
        folder, runs = Path(temporary), []
        for number, (data, options) in enumerate(cases(folder)):
            shown = {name: value for name, value in options.items() if name != "predict"}
            description = f"{data.name if isinstance(data, Path) else 'hostile names'} {shown}"
            if all(word in description for word in words):
                (folder / str(number)).mkdir()
                (result := analyze(data, **options)).save(script := folder / str(number) / f"analysis.{language}")
                runs.append((description, result, script))
        outcomes = list({"r": in_r, "py": in_python}[language]([script for *_, script in runs]))
    failures = 0
    for (description, result, _), found in zip(runs, outcomes, strict=True):
        try:
            worst = difference(result, found)
        except (KeyError, AssertionError, ValueError) as error:
            worst, description = np.inf, f"{description}: {error!r}"
        # psych stops its search for each polychoric correlation early.
        passed = worst < (1e-3 if "polychoric" in description and language == "r" else 1e-5)
        failures += not passed
        print("ok  " if passed else "FAIL", f"{worst:.0e}", description)
    print(f"{len(runs) - failures} of {len(runs)} agree")
    return failures


if __name__ == "__main__":
    sys.exit(bool(main(*sys.argv[1:])))
