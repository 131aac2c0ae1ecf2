import numpy as np
import pytest

from engine.problems import UserError
from engine.readers import Ambiguous, Pasted, from_cells, preview, transposed
from tests.engine.readers.tables import NAN, assert_numbers, notes, roles, table, variables, words

HEADER = "name,x,y,z\n"
ROWS = "Ana,1.5,20,3\nLuis,2.5,10,9\nEva,0.5,40,4\nPau,4,30,1\n"
VALUES = [[1.5, 20, 3], [2.5, 10, 9], [0.5, 40, 4], [4, 30, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "Survey of 2020\n\n" + HEADER + ROWS,
        "Survey, spring, north\n" + HEADER + ROWS,
        "Survey,,,\nSamples,4,,\n,,,\n" + HEADER + ROWS,
        "Gain,1.5,2.5\nOffset,3,4\n" + HEADER + ROWS,
        "Serial,12\n" * 50 + HEADER + ROWS,
        "# made by a, b, c and d, 2020\n" + HEADER + ROWS,
        ",Size,Size,Other\n" + HEADER + ROWS,
        HEADER + ",cm,kg,s\n" + ROWS,
        HEADER + ",(cm),,\n" + ROWS,
        HEADER + "-,(cm),-,%\n" + ROWS,
        HEADER + "(1),(2),(3),(4)\n" + ROWS,
        HEADER + "\n" + ROWS.replace("\n", "\n,,,\n"),
        HEADER + ROWS + "\nSource: the census, 2020\n* provisional\n",
        HEADER + ROWS + "Fuente: INEGI, 2020",
        HEADER + ROWS + "Measured by hand, twice, with care, in spring, indoors\n",
        HEADER + ROWS.replace("\n", ",\n"),
        "\n\n" + "".join(f",,{line},,\n" for line in (HEADER + ROWS).splitlines()) + "A note,,,,,,,\n",
        "sep=|\n" + (HEADER + ROWS).replace(",", "|"),
        (HEADER + ROWS).replace(",", " , "),
        (HEADER + ROWS).replace(",", "   ").replace(".", ","),
        HEADER.replace(",", "\t") + ROWS.replace(",", "\t").replace("Ana\t", "Ana\t\t"),
        "".join(f'"{line}"\n' for line in (HEADER + ROWS).replace("Ana", '""Ana""').splitlines()),
    ],
)
def test_the_table_is_found(text):
    dataset = table(text)
    assert dataset.columns == ("name", "x", "y", "z")
    assert_numbers(dataset, VALUES)
    assert words(dataset, "name") == ["Ana", "Luis", "Eva", "Pau"]
    assert not dataset.odd_cells
    assert_numbers(table(text, **vars(preview(Pasted(text)).options)), VALUES)


def test_what_was_skipped_is_said():
    dataset = table("Survey\n" + HEADER + ",cm,kg,s\n" + ROWS + "Source: us\n")
    assert all(part in notes(dataset) for part in ("Survey", "cm, kg, s", "Source: us"))
    assert dataset.descriptions == {"x": "cm", "y": "kg", "z": "s"}


@pytest.mark.parametrize("first", ["Zoe,,,7", "Zoe,NA,NA,NA", "Zoe,,,", "Zoe,<1,<1,<1", "Zoe,12 cm,3,4", "Zoe,a,b,4"])
def test_a_poor_first_row_is_still_data(first):
    dataset = table(f"{HEADER}{first}\n{ROWS}")
    assert (dataset.columns[1], dataset.row_count) == ("x", 5)


def test_no_header():
    dataset = table(ROWS)
    assert dataset.columns == ("V1", "V2", "V3", "V4")
    assert_numbers(dataset, VALUES)


def test_r_header_is_one_cell_short():
    dataset = table('"x" "y"\n"20010601" 1.5 7\n"20010607" 2 3\n"20010609" 4 1\n')
    assert (variables(dataset), roles(dataset)) == (["x", "y"], {"V1": "label"})


@pytest.mark.parametrize("header", ["country,2019,2020,2021", ",400.5,402.1,404", "id,0,1,2", "400,402,404"])
def test_headers_that_are_numbers(header):
    assert variables(table(f"{header}\n{ROWS}")) == header.split(",")[-3:]


def test_a_second_numeric_header_is_no_sample():
    spectra = np.random.default_rng(0).random((12, 10)).round(4)
    lines = [
        ["nm", *range(400, 410)],
        ["cm-1", *range(2500, 2490, -1)],
        *([f"s{i}", *x] for i, x in enumerate(spectra)),
    ]
    assert_numbers(table("\n".join(",".join(map(str, line)) for line in lines)), spectra)


def test_a_first_row_that_may_be_either_is_asked_about():
    text = "1,2,3,4,5\n2,1,4,3,3\n5,3,1,2,4\n3,3,5,1,2\n"
    with pytest.raises(Ambiguous) as raised:
        table(text)
    assert [table(text, **remedy.options).row_count for remedy in raised.value.remedies] == [3, 4]
    shown = preview(Pasted(text))
    assert (shown.dataset, type(shown.problem), shown.raw[1][2]) == (None, Ambiguous, "4")


def test_repeated_and_empty_names():
    assert table("a,a,,a (2),V3\n1,5,2,4,3\n7,3,9,1,1\n").columns == ("a", "a (3)", "V3 (2)", "a (2)", "V3")


def test_header_row_and_range():
    text = "junk,1,2,3\n" + HEADER + ROWS + "Other,5,5,5\n"
    assert_numbers(table(text, cell_range="B2:C5"), np.array(VALUES)[:3, :2])
    assert table(text, header_row=2, cell_range="A4:D6").columns[1] == "x"
    assert table(text, header_row=2).row_count == 5
    with pytest.raises(UserError, match="no data"):
        table(text, header_row=40)


def test_short_rows_are_named():
    dataset = table(HEADER + "Zoe,1,2\n" + ROWS)
    assert_numbers(dataset, [[1, 2, NAN], *VALUES])
    assert "Row 2 has too few" in notes(dataset)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + ROWS + "Zoe,1,5,20,3\n" + ROWS, "Row 6 has 5 cells"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "has 2 cells, but the rows below have 4"),
        ("x,y\n1,5,2\n1,7,4\n2,1,3\n", "has 2 cells, but the rows below have 3"),
        ("x y z\n1 2 3\n4 6\n7 8 1\n5 5 2\n", "Row 3 has 2 cells"),
        (HEADER + ROWS + "Zoe,1.", "truncated"),
        (HEADER + '"' + ROWS, "never closed"),
        (HEADER + ROWS + '"' + ROWS + '"Zoe",1,2,3\n', "never closed"),
        (HEADER, "no rows"),
    ],
)
def test_misshapen_tables_are_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        table(text)


def test_the_complete_rows_of_a_truncated_file_can_be_read():
    with pytest.raises(UserError) as raised:
        table(HEADER + ROWS + "Zoe,1.")
    assert_numbers(table(HEADER + ROWS + "Zoe,1.", **raised.value.remedies[0].options), VALUES)


def column_role(name, cells):
    lines = [f"{cell};{row * 7 % 5}.5;{row * row}.25" for row, cell in enumerate(cells)]
    return roles(table("\n".join([f"{name};u;v", *lines]))).get(name)


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        *((name, [9, 4, 4, 7, 2, 8], "ignored") for name in ("id", "PatientID", "Código postal", "CVE_ENT", "cod_mun")),
        *((name, [9, 4, 5, 7, 2, 8], None) for name in ("count", "acid", "COD", "NO", "lines_of_code", "humidity")),
        ("id", [1.5, 2, 7, 3, 1, 1], None),
        ("amostra", range(1, 7), "ignored"),
        ("rank", range(1, 7), None),
        ("x", range(1, 5), None),
        ("año", [2001, 2001, 2004, 2003, 2002, 2002], "ignored"),
        ("when", [f"0{day}/02/2024" for day in range(1, 7)], "ignored"),
        ("who", "abcdef", "label"),
        ("element", ["Na", "ND", "K", "Fe", "Cu", "Zn"], "label"),
        ("kind", "ababab", "group"),
    ],
)
def test_roles(name, cells, role):
    assert column_role(name, cells) == role


@pytest.mark.parametrize(
    ("below", "totals"),
    [
        ("Total,8.5,100,17\n", (4,)),
        (",8.5,100,17\n", (4,)),
        ("Media,2.13,25,4.25\nSD,1.49,12.9,3.4\n", (4, 5)),
        ("Max,3,12,8\n", ()),
    ],
)
def test_totals(below, totals):
    assert table(HEADER + ROWS + below).total_rows == totals


def test_the_word_total_in_a_column_of_numbers_is_no_odd_cell():
    dataset = table("n,x,y\n1,2,9\n2,5,3\n3,1,1\nTotal,8,13\n")
    assert (dataset.total_rows, dataset.odd_cells, variables(dataset)) == ((3,), {}, ["x", "y"])


def test_transposing_twice_gives_the_table_back():
    turned = table(HEADER + ROWS, transpose=True)
    assert (turned.columns, words(turned, "name")) == (("name", "Ana", "Luis", "Eva", "Pau"), ["x", "y", "z"])
    assert_numbers(turned, np.transpose(VALUES))
    assert_numbers(transposed(turned), VALUES)


@pytest.mark.parametrize("lines", [(1, 0, 2), (0, 2, 1)])
def test_a_row_of_classes_becomes_the_group(lines):
    rows = ["g1,1,5,2,8\ng2,4,4,1,3\n", "class,a,a,b,b\n", "g3,7,2,2,9\n"]
    dataset = table("gene,s1,s2,s3,s4\n" + "".join(rows[line] for line in lines), transpose=True)
    assert (roles(dataset), variables(dataset)) == ({"gene": "label", "class": "group"}, ["g1", "g2", "g3"])


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1,.5,.2\nb,.5,1,-.3\nc,.2,-.3,1\n",
        ",a,b,c\na,1,,\nb,.5,1,\nc,.2,-.3,1\n",
        ",a,b,c\na,1\nb,.5,1\nc,.2,-.3,1",
        "a b c\na 1\nb .5 1\nc .2 -.3 1\n",
        "a b c\na 1 .5 .2\nb 1 -.3\nc 1\n",
        ";a;b;c\na;1;0,5;0,2\nb;;1;-0,3\nc;;;1\n",
        ",a,b,c\na,-,,\nb,.5**,-,\nc,.2,-.3,-\n",
        "a,b,c\n1,.5,.2\n.5,1,-.3\n.2,-.3,1\n",
        "a 1\nb .5 1\nc .2 -.3 1\n",
    ],
)
@pytest.mark.parametrize("sample_size", [None, 50])
def test_matrices(text, sample_size):
    dataset = table(text, sample_size=sample_size)
    assert (dataset.is_matrix, dataset.sample_size, dataset.columns) == (True, sample_size, ("a", "b", "c"))
    assert_numbers(dataset, [[1, 0.5, 0.2], [0.5, 1, -0.3], [0.2, -0.3, 1]])


@pytest.mark.parametrize(
    ("text", "why"), [(HEADER + ROWS, "4 rows and 3"), (",a,b\na,1,.5\nb,.4,1\n", "two different")]
)
def test_a_sample_size_needs_a_matrix(text, why):
    assert not table(text).is_matrix
    with pytest.raises(UserError, match=why):
        table(text, sample_size=30)


def test_a_typed_sheet():
    dataset = from_cells(
        "Exercise", ["who", "x", "", ""], [["a", "1,5", "2", ""], ["", "", "", ""], ["b", "", "7"]], ","
    )
    assert dataset.columns == ("who", "x", "V3")
    assert_numbers(dataset, [[1.5, 2], [NAN, 7]])


def test_a_typed_sheet_may_be_empty():
    dataset = from_cells("Exercise", ["x", ""], [["", " "]], ".")
    assert (dataset.columns, dataset.numbers.shape) == (("x", "V2"), (0, 2))


def test_age_bands_are_categories():
    assert column_role("age", ["<25", "25-35", ">35"] * 2) == "group"
