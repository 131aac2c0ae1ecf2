"""Random tables in random dialects, and quirks that first appear far down a file."""

import csv
import io
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.about import RESOURCES
from engine.problems import UserError
from engine.progress import Cancelled, listening
from engine.readers import Ambiguous, delimited, preview, read
from tests.engine.readers.tables import NAN, assert_numbers, roles, saved, words

LABELS = ["Año", "Región sur", "a,b", "c;d", 'say "hi"', "Ñu", "two\nlines", "O'Neil"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t |"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    spelling=st.sampled_from(["{!r}", "{:.2f}", "{:.6e}", "{:,.2f}", "{:.0f}"]),
    gap=st.sampled_from(["", "NA", "s/d", "#N/A", "-"]),
    extras=st.sets(st.sampled_from(["title", "units", "labels", "footnote"])),
    chunk=st.sampled_from([2048, 1 << 20]),
)
def test_random_tables_read_back(
    tmp_path_factory, seed, separator, decimal, encoding, line_end, quoting, spelling, gap, extras, chunk
):
    random = np.random.default_rng(seed)
    height, width = random.integers(6, 80), random.integers(3, 9)
    cells = [[spelling.format(x) for x in row] for row in (random.normal(size=(height, width)) * 2000).tolist()]
    expected = np.array([[float(cell.replace(",", "")) for cell in row] for row in cells])
    if decimal == ",":
        cells = [[cell.translate(str.maketrans(".,", ",.")) for cell in row] for row in cells]
    for row in random.integers(0, height, 3):
        column = random.integers(width)
        cells[row][column], expected[row, column] = gap or ("NA" if separator == " " else ""), NAN
    names = [f"Medición {column}" for column in range(width)]
    rows = [names, *([["(cm)"] * width] if "units" in extras else []), *cells]
    labels = [f"{LABELS[row % len(LABELS)]}{row}" for row in range(height)]
    if "labels" in extras:
        firsts = ["Nombre", *["-"] * ("units" in extras), *labels]
        rows = [[first, *row] for first, row in zip(firsts, rows, strict=True)]
    rows = [["Encuesta de 2020"], []] * ("title" in extras) + rows + [[], ["Fuente: propia"]] * ("footnote" in extras)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    path = saved(tmp_path_factory.getbasetemp(), text.getvalue().replace("\n", line_end).encode(encoding))
    with mock.patch.object(delimited, "CHUNK_BYTES", chunk):
        dataset = read(path)
    assert list(dataset.numeric) == names
    assert_numbers(dataset, expected)
    if "labels" in extras:
        assert [" ".join(x.split()) for x in words(dataset, "Nombre")] == [" ".join(x.split()) for x in labels]


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    """Writes 3,000 plain rows, then the given ones, then ten more, to be read in many blocks."""
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 4096)

    def write(late, plain="a;7;{}\n", encoding="utf-8"):
        rows = [plain.format(row % 17) for row in range(3000)]
        return saved(tmp_path, "".join(["g;x;y\n", *rows, late, *rows[:10]]).encode(encoding))

    return write


@pytest.mark.parametrize(
    ("late", "row"),
    [
        ("b;1,5;2\n", [1.5, 2]),
        ("b;1.5;2\n", [1.5, 2]),
        ("b;NA;\n", [NAN, NAN]),
        ('"b;\nc";"3"; 4 \n', [3, 4]),
        ('5" disk;3;4\n', [3, 4]),
        ("\n;;\nb;−3;4%\r\n", [-3, 4]),
        ("b;3;4;;\n", [3, 4]),
        ("b;3\n", [3, NAN]),
        ("b;1.234,5;1e3\n", [1234.5, 1000]),
    ],
)
def test_late_quirks(long_file, late, row):
    dataset = read(long_file(late))
    assert dataset.row_count == 3011
    np.testing.assert_array_equal(dataset.numbers[2999:3002], [[7, 7], row, [7, 0]])


def test_late_problems_are_not_passed_over(long_file):
    assert read(long_file("b;inf;2\n")).odd_cells["x"][3000].text == "inf"
    assert read(long_file("b;1,5;2\n", plain="a;7.5;{}\n")).odd_cells["x"][3000].number == 1.5
    with pytest.raises(Ambiguous):
        read(long_file("b;1.234;2\n"))
    # Together these two rows have as many cells as two good ones.
    with pytest.raises(UserError, match="Row 3003 has 4 cells"):
        read(long_file("b;1\nb;1;2;3\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_comes_late(long_file, encoding):
    path = long_file("Región;1;2\n", encoding=encoding)
    assert words(read(path, preview(path).options), "g")[3000] == "Región"


def test_a_column_is_judged_by_all_its_rows(long_file):
    assert roles(read(long_file("north;1;2\nsouth;3;4\n", plain=";7;{}\n"))) == {"g": "group"}
    assert len(read(long_file("5;1;2\n" * 9000)).odd_cells["g"]) == 3010


def test_reading_reports_progress_and_can_be_cancelled(long_file):
    path, shares = long_file(""), []
    with listening(shares.append):
        read(path)
    assert len(shares) > 3
    assert shares == sorted(shares)
    with listening(mock.Mock(side_effect=Cancelled)), pytest.raises(Cancelled):
        read(path)


def test_a_preview_reads_only_the_head(long_file):
    shown = preview(long_file("b;1;2;3;4\n", plain="a;7,5;{}\n"))
    assert (shown.problem, shown.dataset.row_count, shown.raw[0]) == (None, 200, ["g", "x", "y"])
    assert (shown.options.separator, shown.options.decimal, shown.options.header_row) == (";", ",", 1)


def test_lines_longer_than_a_block(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 4096)
    values = np.random.default_rng(0).normal(size=(9, 900))
    lines = [[f"g{column}" for column in range(900)], *values.tolist()]
    assert_numbers(read(saved(tmp_path, "\r\n".join(",".join(map(str, line)) for line in lines))), values)


def test_text_is_read_without_pandas(tmp_path):
    code = "import sys, pathlib, engine.readers as r; r.read(pathlib.Path(sys.argv[1])); print('pandas' in sys.modules)"
    command = [sys.executable, "-c", code, saved(tmp_path, "a,b\n1,2\n4,3\n")]
    assert subprocess.check_output(command, cwd=RESOURCES.parent, text=True).strip() == "False"
