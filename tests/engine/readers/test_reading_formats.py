"""Workbooks, statistical files, DataFrames, and files that cannot be read."""

import datetime
import gzip
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from engine.options import updated
from engine.problems import UserError
from engine.progress import Cancelled, listening
from engine.readers import ReadOptions, limits, preview, read, read_frame
from tests.engine.readers.tables import NAN, assert_numbers, notes, roles, saved, variables, words

VALUES = np.random.default_rng(3).normal(size=(6, 3)).round(12)
FRAME = pd.DataFrame(VALUES, columns=["x", "y", "z"])


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, (top, left, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                sheet.write_row(top + row, left, cells)
    return path


def test_the_first_sheet_with_a_table_is_read_whatever_the_suffix(tmp_path):
    rows = [["x", "y", "z"], *VALUES.tolist()]
    path = workbook(tmp_path / "año 表.csv", Cover=(0, 0, [["Report"]]), Data=(2, 1, rows), Less=(0, 0, rows[:4]))
    assert_numbers(read(path), VALUES)
    assert "“Data” was read" in notes(read(path))
    assert [read(path, ReadOptions(sheet=sheet)).row_count for sheet in ("less", "3", 2)] == [3, 3, 6]
    assert_numbers(read(path, ReadOptions(cell_range="C3:D6")), VALUES[:3, 1:])
    shown = preview(path)
    assert (shown.sheets, shown.options.header_row, shown.raw[2]) == (("Cover", "Data", "Less"), 3, ["", "x", "y", "z"])
    with pytest.raises(UserError, match="Cover, Data and Less"):
        read(path, ReadOptions(sheet="Other"))


def test_stored_numbers_keep_their_value_beside_numbers_typed_as_text(tmp_path):
    day = datetime.date(2024, 2, 1)
    rows = [["day", 2020, "b"], [day, 1.234, "2,5"], [day, 5.678, 1.125], [day, 12, "#N/A"]]
    dataset = read(workbook(tmp_path / "a.xlsx", Data=(0, 0, rows)))
    assert_numbers(dataset, [[1.234, 2.5], [5.678, 1.125], [12, NAN]])
    assert (dataset.columns[1], words(dataset, "day")[0], roles(dataset)) == ("2020", "2024-02-01", {"day": "ignored"})


def test_open_document(tmp_path):
    def cell(value):
        kind = 'string" office:string-value' if isinstance(value, str) else 'float" office:value'
        return f'<table:table-cell office:value-type="{kind}="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ["xyz", *VALUES.tolist()])
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="A">{rows}</table:table></office:body>')
    assert_numbers(read(path), VALUES)


@pytest.mark.parametrize("kind", ["sav", "dta", "xport", "por"])
def test_statistical_files_are_known_by_their_content(tmp_path, kind):
    getattr(pyreadstat, f"write_{kind}")(FRAME, path := tmp_path / "data.txt", column_labels=["Length", None, None])
    dataset = read(path)
    np.testing.assert_allclose(dataset.numbers, VALUES, rtol=1e-13)
    assert list(dataset.descriptions.values()) == ["Length"]


def test_labels_and_declared_missing_values(tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 1, 2, 1, 2], "q": [1, 3, 9, 2, 2, 1], "age": [30, 41, 99, 25, 62, 33]})
    frame["born"] = datetime.date(1990, 1, 1)
    labels = {"sex": {1: "Man", 2: "Woman"}, "q": {1: "Never", 2: "Sometimes", 3: "Always"}, "age": {99: "Refused"}}
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "a.sav",
        variable_value_labels=labels,
        missing_ranges={"q": [9], "age": [99]},
        variable_measure=dict.fromkeys(frame, "nominal"),
    )
    dataset = read(path)
    assert (variables(dataset), roles(dataset)) == (["q", "age"], {"sex": "group", "born": "ignored"})
    np.testing.assert_array_equal(dataset.numbers[2], [1, NAN, NAN])
    assert words(dataset, "sex")[:2] == ["Man", "Woman"]


def test_a_statistical_file_can_be_previewed_and_cancelled(tmp_path):
    pyreadstat.write_sav(pd.concat([FRAME] * 200), path := tmp_path / "a.sav")
    assert preview(path).dataset.row_count == 200
    with listening(mock.Mock(side_effect=Cancelled)), pytest.raises(Cancelled):
        read(path)


def test_a_frame_of_floats_is_not_copied():
    dataset = read_frame(FRAME)
    assert np.shares_memory(dataset.numbers, FRAME.to_numpy())
    assert (dataset.columns, dataset.guesses) == (("x", "y", "z"), {})


def test_frames_of_every_kind_of_column():
    frame = pd.DataFrame(
        {
            "numerals": ["1,5", "2", None, "4 cm"],
            7: pd.array([1, None, 3, 9], "Int64"),
            "mixed": [1.5, "2.5", pd.NA, 4],
            "class": pd.Categorical([1, 2, 1, 2]),
            "flag": [True, False, True, True],
            "day": pd.date_range("2024-01-01", periods=4),
            "7": np.float32([0.5, 1, 2, 4]),
        },
        index=list("abcd"),
    )
    dataset = read_frame(frame)
    assert variables(dataset) == ["numerals", "7", "mixed", "7 (2)"]
    assert_numbers(dataset, [[1.5, 1, 1.5, 0.5], [2, NAN, 2.5, 1], [NAN, 3, NAN, 2], [NAN, 9, 4, 4]])
    assert roles(dataset) == {"V1": "label", "class": "group", "flag": "ignored", "day": "ignored"}
    assert dataset.odd_cells["numerals"][3].number == 4


def test_options_apply_to_frames_without_changing_them():
    frame = pd.DataFrame({"a": [1.0, 99, 4], "b": [2.5, 7, 1]}, index=pd.Index([10, 30, 20], name="plot"))
    dataset = read_frame(frame, ReadOptions(missing_codes=("99",), transpose=True))
    assert (dataset.columns, frame.loc[30, "a"]) == (("plot", "10", "30", "20"), 99)
    assert_numbers(dataset, [[1, NAN, 4], [2.5, 7, 1]])
    assert read_frame(FRAME.cov(), ReadOptions(sample_size=6)).is_matrix


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\r\n", "empty"),
        (np.random.default_rng(0).bytes(5000), "binary"),
        (gzip.compress(b"a,b\n1,2\n"), "compressed"),
        (b"<html><table></table></html>", "web page"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV", "password"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    ],
    ids=range(8),
)
def test_unreadable_files_name_the_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        read(path := saved(tmp_path, content))
    assert cause in str(preview(path).problem)


@pytest.mark.parametrize("kind", ["xlsx", "sav", "dta"])
def test_truncated_files(tmp_path, kind):
    path, frame = tmp_path / f"a.{kind}", pd.concat([FRAME] * 50)
    frame.to_excel(path, engine="xlsxwriter") if kind == "xlsx" else getattr(pyreadstat, f"write_{kind}")(frame, path)
    path.write_bytes(path.read_bytes()[:-1500])
    with pytest.raises(UserError, match="truncated"):
        read(path)


def test_vanished_and_locked_files(tmp_path):
    with pytest.raises(UserError, match="not found"):
        read(tmp_path / "gone.csv")
    with pytest.raises(UserError, match="folder"):
        read(tmp_path)
    path = saved(tmp_path, "a,b\n1,2\n")
    with mock.patch.object(Path, "open", side_effect=PermissionError), pytest.raises(UserError, match="locked"):
        read(path)


def test_another_encoding_is_the_users_choice(tmp_path):
    path = saved(tmp_path, "рост,вес\n1,2\n5,3\n".encode("cp1251"))
    assert read(path, updated(ReadOptions(), {"encoding": "Windows-1251"})).columns == ("рост", "вес")
    with pytest.raises(UserError, match="not valid utf-8"):
        read(path, ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize(
    "keywords", [{"cell_range": "C5:A1"}, {"separator": "ab"}, {"decimal": ";"}, {"encoding": "x"}]
)
def test_invalid_options(keywords):
    with pytest.raises(UserError, match="not a valid value"):
        updated(ReadOptions(), keywords)


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 10**7)
    with pytest.raises(UserError, match="GB of memory"):
        read(saved(tmp_path, "a,b,c,d\n" + "1,5,2,4\n" * 1_000_000))
    with xlsxwriter.Workbook(path := tmp_path / "corner.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("Z200000", 1)
    with pytest.raises(UserError, match="GB of memory"):
        read(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/large.xml", bytes(51 * 10**6))
    with pytest.raises(UserError, match="unpacks to"):
        read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["½", "É", "€", "µg/m³ ±", "Microcap®"])
def test_symbols_among_numbers_do_not_mislead_the_choice_of_encoding(tmp_path, name, encoding):
    assert read(saved(tmp_path, f"{name};b\n-0.98;1\n-14.46;7\n".encode(encoding))).columns == (name, "b")
