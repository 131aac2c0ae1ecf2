import ast
import csv
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from python_calamine import CalamineWorkbook

from engine import UserError, analyze, cli, progress
from engine.writers import workbook
from tests.engine.writers.specimen import NAMES, frame

ROOT = Path(__file__).parents[3]
IRIS = ROOT / "resources/examples/iris.csv"


def sheets(path):
    book = CalamineWorkbook.from_path(str(path))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def excel_frame(path):
    header, *rows = sheets(path)[path.stem]
    return pd.DataFrame([[np.nan if cell == "" else cell for cell in row] for row in rows], columns=header)


def lines(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **options))


def test_the_workbook_holds_numbers_in_full_and_names_as_text(tmp_path):
    result = analyze(frame(), label="name")
    path = tmp_path / "all.xlsx"
    assert result.save(path) == []
    found = sheets(path)
    assert [line[0] for line in found["Loadings"][1:]] == NAMES
    np.testing.assert_allclose([line[1:] for line in found["Scores"][1:]], result.table("scores"), rtol=1e-15)
    assert set(found) - {"Contents"} <= {line[0] for line in found["Contents"]}
    with zipfile.ZipFile(path) as archive:
        pages = [archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet")]
    assert all(b'state="frozen"' in page and b"<f>" not in page for page in pages)


def test_a_table_beyond_the_limits_is_split_or_refused_by_name(tmp_path, monkeypatch):
    result = analyze(frame(), label="name")
    for name, limit in (("MOST_ROWS", 7), ("MOST_COLUMNS", 3), ("MOST_CELLS", 300)):
        monkeypatch.setattr(workbook, name, limit)
    path = tmp_path / "one.xlsx"
    assert "split over 4 sheets" in result.save(path, table="scores")[0]
    parts = [np.array([line[1:] for line in sheet[1:]]) for sheet in sheets(path).values()]
    np.testing.assert_allclose(np.block([parts[:2], parts[2:]]), result.table("scores"), rtol=1e-15)
    assert any(note.startswith("Centred data: It is left out") for note in result.save(path))
    assert "left out" in dict(sheets(path)["Contents"])["Centred data"]


def test_text_that_a_cell_cannot_hold_is_refused(tmp_path):
    with pytest.raises(UserError, match="longer than"):
        analyze(frame().assign(remark="x" * 40_000)).save(tmp_path / "data.xlsx", with_scores=True)
    assert not list(tmp_path.iterdir())


def test_csv_suits_an_excel_with_a_decimal_comma(tmp_path):
    result = analyze(frame(), decimal_comma=True)
    result.save(path := tmp_path / "loadings.csv", table="loadings")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfVariable;PC1;")
    found = lines(path, delimiter=";")[1:]
    assert [line[0] for line in found] == ["'=1+1", *NAMES[1:]]
    assert float(found[0][1].replace(",", ".")) == result.table("loadings").iloc[0, 0]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sav"])
def test_every_row_keeps_its_place_beside_its_scores(tmp_path, suffix):
    data = frame().assign(PC1="taken")
    data.iloc[4, 1] = np.nan
    result = analyze(data, components=2, leave_out=[2], supplementary_rows=[7], rotation="none", convention="spss")
    result.save(path := tmp_path / f"scored.{suffix}", with_scores=True)
    if suffix == "sav":
        found, about = pyreadstat.read_sav(path)
        assert about.column_labels[:6] == NAMES
    else:
        found = pd.read_csv(path) if suffix == "csv" else excel_frame(path)
    assert list(found.columns[-3:]) == ["PC1", "PC1_2", "PC2"]
    assert found["name"].str.removeprefix("'").tolist() == data["name"].tolist()
    np.testing.assert_allclose(found.iloc[:, :6], data[NAMES])
    scores = found.iloc[:, -2:].to_numpy(float)
    assert np.isnan(scores[[1, 4]]).all()
    np.testing.assert_allclose(np.delete(scores, [1, 4, 6], axis=0), result.table("scores").iloc[:, :2])
    np.testing.assert_allclose(scores[6], result.table("supplementary-scores").iloc[0, :2])


def test_a_script_keeps_names_exact_and_out_of_its_code(tmp_path):
    options = {"label": "name", "reverse": NAMES[2:4], "names": [NAMES[2], NAMES[5]], "components": 2}
    result = analyze(frame(), **options)
    for suffix in ("R", "py"):
        result.save(tmp_path / f"it's.{suffix}")
        header, *rows = lines(tmp_path / f"it's-{suffix.lower()}-data.csv")
        assert (header[2:], [row[1] for row in rows]) == (NAMES, frame()["name"].tolist())
    nodes = list(ast.walk(ast.parse((tmp_path / "it's.py").read_text(encoding="utf-8"))))
    assert "quit" not in {node.id for node in nodes if isinstance(node, ast.Name)}
    assert set(options["names"]) <= {node.value for node in nodes if isinstance(node, ast.Constant)}
    code = [line for line in (tmp_path / "it's.R").read_text(encoding="utf-8").split("\n") if not line.startswith("#")]
    assert [line for line in code if "quit" in line] == [r'components <- c("a\"); quit(\"", "{0.__class__} λ\\")']


def test_a_python_script_gives_our_numbers(tmp_path):
    """Pairwise deletion needs no scikit-learn. tests/reference/run_scripts.py runs the other cases."""
    data = frame(40)
    data.iloc[3, 2] = np.nan
    result = analyze(data, missing="pairwise", rotation="promax", components=2, flip=[1])
    result.save(script := tmp_path / "again.py")
    with script.open("a") as file:
        file.write("np.save(folder / 'scores', scores.dropna().to_numpy())\n")
    subprocess.run([sys.executable, script], check=True, capture_output=True)
    np.testing.assert_allclose(np.load(tmp_path / "scores.npy"), result.table("scores").iloc[:, :2], atol=1e-6)


def test_a_script_does_not_put_its_data_over_the_source(tmp_path):
    (source := tmp_path / "a-r-data.csv").write_bytes(IRIS.read_bytes())
    with pytest.raises(UserError, match="never overwritten"):
        analyze(source).save(tmp_path / "a.R")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [IRIS.read_bytes()]


@pytest.mark.parametrize("name", ["a.xlsx", "a.py", "a.eigenscope"])
def test_a_cancelled_export_leaves_nothing(tmp_path, name):
    def cancel(done):
        raise progress.Cancelled

    result = analyze(frame())
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        result.save(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a.csv --table scores", 0, ""),
        ("a.csv --with-scores", 0, ""),
        ("a.sav", 0, "respelled"),
        ("a.r", 0, "a-r-data.csv"),
        ("a.csv", 2, "holds one table"),
        ("a.odt", 2, ".docx"),
        ("a.png", 2, "--figure"),
        ("a.pdf --with-scores", 2, ".sav"),
        ("absent/a.xlsx", 2, "could not be written"),
    ],
)
def test_the_command_line_writes_by_suffix(tmp_path, monkeypatch, capsys, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    assert cli.run(["analyze", str(IRIS), "--lang", "en", "--output", *arguments.split()], None, None) == status
    assert message in capsys.readouterr().err
    assert Path(arguments.split()[0]).exists() == (status == 0)


def test_a_python_caller_gets_a_picture_without_loading_qt(tmp_path):
    program = (
        "import sys, engine; result = engine.analyze(sys.argv[1]); result.save(sys.argv[2], figure='scree', dpi=50);"
        "assert not {'PySide6', 'gui'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, IRIS, tmp_path / "scree.png"], cwd=ROOT, check=True)
    assert int.from_bytes((tmp_path / "scree.png").read_bytes()[16:20]) == round(17 / 2.54 * 50)
