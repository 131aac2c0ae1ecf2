"""`eigenscope analyze`, as a script sees it."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import analyze, cli
from engine.outputs import of_kind
from tests.engine.awkward import HOSTILE, measurements, study

ROOT = Path(__file__).parents[2]


@pytest.fixture
def file(tmp_path):
    study().to_csv(tmp_path / "study.csv", index=False)
    return tmp_path / "study.csv"


@pytest.fixture
def run(capsys):
    def no_qt(*_):
        pytest.fail("a run for tables opens no window and draws nothing")

    def run(*words, language="en"):
        status = cli.run(["analyze", *map(str, words), "--lang", language], no_qt, no_qt)
        return status, *capsys.readouterr()

    return run


def test_json_has_the_documented_shape(run, file):
    status, out, _ = run(file, "--columns", "v1", "v2", "--table", "eigenvalues", "--table", "kmo", "--format", "json")
    found = json.loads(out)
    assert status == 0 and list(found) == ["rows", "variables", "notes", "tables"]
    assert (found["rows"], found["variables"], list(found["tables"])) == (40, ["v1", "v2"], ["eigenvalues", "kmo"])
    table = found["tables"]["eigenvalues"]
    assert (table["index"], table["columns"]) == (["PC1", "PC2"], ["eigenvalue", "percent", "cumulative"])
    assert (found["tables"]["kmo"]["index"], found["tables"]["kmo"]["columns"]) == (["v1", "v2", "overall"], ["msa"])


FIVE = ["PC1", "PC2", "PC3", "PC4", "PC5"]
COLUMNS = {
    "angle-sweep": ["variance", "percent"],
    "projection": ["first", "second"],
    "bartlett": ["chi2", "df", "p"],
    "retention": ["components"],
    "outliers": ["t2", "q"],
    "regression-coefficients": ["estimate"],
    "rotated-loadings": ["PC1", "PC2"],
    **dict.fromkeys(["eigenvectors", "coordinates", "loadings", "variable-cos2", "variable-contributions"], FIVE),
    **dict.fromkeys(["scores", "row-cos2", "row-contributions", "supplementary-loadings", "predicted-scores"], FIVE),
}


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_tables_are_those_of_the_python_call_under_untranslated_keys(run, file, language):
    options = {"rotation": "varimax", "components": 2, "response": "y", "supplementary": "age", "predict": file}
    result = analyze(file, **options)
    keys = [key for key in result.tables if key not in ("data", "selected-contrast")]
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    tables = json.loads(run(file, *words, "--table", *keys, "--format", "json", language=language)[1])["tables"]
    for key in keys:
        frame, table = result.table(key), tables[key]
        assert (table["index"], table["columns"]) == (list(frame.index), list(frame.columns))
        np.testing.assert_array_equal(np.array(table["data"], float), frame)
    for key, columns in COLUMNS.items():
        assert tables[key]["columns"][: len(columns)] == columns
    assert tables["retention"]["index"][:4] == ["kaiser", "parallel", "broken-stick", "map"]
    assert tables["regression-coefficients"]["index"] == ["intercept", *result.variables]


def test_a_table_that_does_not_apply_goes_to_the_notes(run, tmp_path):
    measurements(5, 9).to_csv(path := tmp_path / "wide.csv", index=False)
    status, out, _ = run(path, "--table", "kmo", "rotated-loadings", "scores", "--format", "json")
    found = json.loads(out)
    assert status == 0 and list(found["tables"]) == ["scores"]
    assert any(note.startswith("kmo:") and "9 variables and only 5 rows" in note for note in found["notes"])
    status, out, errors = run(path, "--table", "kmo", "scores", "--format", "csv")
    assert status == 0 and out.startswith(",PC1") and "kmo:" in errors


def test_csv_keeps_every_digit_and_awkward_names(run, tmp_path):
    measurements(names=HOSTILE).to_csv(path := tmp_path / "names.csv", index=False)
    out = run(path, "--table", "loadings", "--format", "csv")[1]
    printed, table = pd.read_csv(io.StringIO(out), index_col=0, dtype=str).map(float), analyze(path)
    np.testing.assert_array_equal(printed, table.table("loadings"))
    assert all(name in shown for name, shown in zip(HOSTILE, printed.index, strict=True))


def test_the_summary_and_the_list(run, file):
    status, out, _ = run(file)
    assert status == 0 and "Eigenvalues" in out and "Bartlett" in out and "left out for their gaps" in out
    assert set(run("--list")[1].split()) >= {*of_kind("table"), "geometry", "scree", "circle", "individuals", "biplot"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--columns", "v1", "v22"], "“v22”"),
        (["--columns", "v1"], "at least two numeric variables"),
        (["--columns", "v1", "kind"], "holds text"),
        (["--matrix", "spearman"], "“spearman”"),
        (["--components", "0"], "“0”"),
        (["--table", "score"], "“score”"),
        (["--pair", "v1", "v1"], "two different variables"),
        (["--axes", "1", "99"], "two different components"),
        (["--leave-out", "99"], "no row 99"),
        (["--prepare", "snv", "log"], "zero or negative"),
        (["--correlation", "polychoric"], "--correlation spearman"),
        (["--predict", "absent.csv"], "absent.csv"),
        (["--only", "kind"], "g0, g1 and g2"),
        (["--colour"], "--colour"),
    ],
)
def test_a_problem_exits_2_and_names_its_cause(run, file, words, cause):
    status, out, errors = run(file, *words)
    assert (status, out) == (2, "") and cause in errors


def test_a_real_process_needs_no_display_and_loads_no_qt(file, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", "analyze", file, "--format", "json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment, check=True)
    assert json.loads(done.stdout)["rows"] == analyze(file).rows
    assert "numpy" in done.stderr and "PySide6" not in done.stderr and "pyqtgraph" not in done.stderr
