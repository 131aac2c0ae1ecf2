from dataclasses import fields

import numpy as np
import pytest

from engine.analysis import Analysis
from engine.dataset import Categories, OddCell
from engine.outputs import CATALOGUE, reading
from engine.outputs.account import account
from engine.outputs.methods import methods_paragraph
from engine.settings import Settings
from engine.stats import noise
from tests.engine.teaching.teaching_data import (
    LOCALES,
    example,
    factors,
    holed,
    matrix,
    of,
    singular,
    solved,
    with_dataset,
)


def paragraphs(project, **options):
    return {str(heading): str(text) for heading, text in account(*solved(project, **options)).items()}


def noise_of(n, p, seed=0):
    return np.random.default_rng(seed).normal(size=(n, p))


def test_wine_is_read_out():
    found = paragraphs(example("wine"))
    assert "KMO is 0.78" in found["Is PCA worthwhile?"]
    assert "3 components are kept, with 66.5%" in found["How many components"]
    assert "PC1 sets flavanoids, phenols" in found["What the components mean"]
    assert "cultivar 1 averages highest and cultivar 3 lowest" in found["What stands out"]
    assert "ash and ash alkalinity" in found["What not to interpret"]
    assert "13 variables and 178 observations" in found["Methods"]


@pytest.mark.parametrize("shape", [(100, 8), (20, 200)])
def test_noise_is_not_interpreted(shape):
    found = paragraphs(of(noise_of(*shape)))
    assert "no structure" in found["What the components mean"]
    assert not {"What stands out", "What not to interpret"} & set(found)


@pytest.mark.parametrize(
    ("shape", "options"),
    [((60, 6), {}), ((22, 20), {}), ((15, 100), {}), ((40, 5), {"prepare": ["snv"]})],
    ids=["tall", "nearly square", "wide", "singular"],
)
def test_noise_seldom_passes_for_structure(shape, options):
    alarms = [reading.has_structure(Analysis(of(noise_of(*shape, seed)).with_options(options))) for seed in range(200)]
    assert np.mean(alarms) <= 0.085


@pytest.mark.parametrize("project", [of(factors(20, 100)), of(factors(22, 20)), singular(), matrix()])
def test_structure_is_found(project):
    assert reading.has_structure(solved(project)[0])


def test_the_determinant_of_two_variables_gives_the_t_test():
    # The worked example: t = 2.742 on 8 degrees of freedom.
    assert noise.determinant_p_value(np.log(1 - 0.6960482**2), 10, 2) == pytest.approx(0.02537, abs=2e-4)


def test_weak_correlations_are_not_oversold():
    values = noise_of(5000, 4) + 0.25 * noise_of(5000, 1, seed=1)
    assert "all are weak" in paragraphs(of(values))["Is PCA worthwhile?"]


def test_a_row_that_makes_a_component_is_named():
    values = factors(40, 4)
    values[6] += 30
    assert "Row 7 alone supplies" in paragraphs(of(values))["What stands out"]


def test_long_questions_are_told_apart_and_numbers_are_quoted():
    names = [f"How satisfied are you, overall, with the {word} at work?" for word in ("food", "pay", "hours")]
    analysis, view = solved(of(factors(200, 4), [*names, "2020"]), rotation="varimax", components=2, names=["a", "b"])
    lead = str(CATALOGUE["variables-lead"].build(analysis, view))
    assert all(words in lead for words in ("RC1 (a) ", "“…food at work?”", "“…pay at work?”", "“2020”")), lead


@pytest.mark.parametrize("key", ["worked-example", "wine", "penguins"])
@pytest.mark.parametrize("page", ["components", "variables", "individuals", "biplot"])
def test_leading_sentences_are_short(key, page):
    assert len(str(CATALOGUE[f"{page}-lead"].build(*solved(example(key))))) <= 145


def test_the_methods_are_in_spanish():
    text = methods_paragraph(solved(example("wine"), rotation="promax")[0]).render(LOCALES[1])
    assert "explican el 66,5% de la varianza total. Se les aplicó una rotación promax (oblicua, potencia 4)" in text


# These only name things.
WORDS_ONLY = {"names", "label"}
CHANGES = {
    "matrix": ("covariance", "covariance matrix"),
    "components": ("parallel", "500 random data sets, seed 1"),
    "convention": ("sklearn", "n for standardising and n − 1 for the matrix"),
    "flip": ([2], "reversed for PC2"),
    "rotation": ("oblimin", "oblimin (oblique, δ = 0), with Kaiser"),
    "correlation": ("spearman", "Spearman"),
    "missing": ("impute", "iterative PCA with 2 components"),
    "reverse": (["v2"], "v2 was reversed"),
    "prepare": (["log", "pareto"], "in order: Logarithm; Pareto"),
    "columns": (["v1", "v3"], "were v1 and v3."),
    "include": (["v6"], "v5 and v6."),
    "exclude": (["v1"], "were v2, v3"),
    "supplementary": (["v5"], "compared with v5"),
    "group": ("site", "compared with site"),
    "response": ("v1", "regression of v1"),
    "leave_out": ([3], "Rows 3 and 60 were excluded"),
    "supplementary_rows": ([4], "Row 4 was supplementary"),
    "bring_back": ([60], "v5. Text in"),
    "only": (["site", "north"], "groups of site were used: north"),
    "odd_cells": ("numbers", "replaced by the number in it"),
}


@pytest.mark.parametrize("name", [item.name for item in fields(Settings) if item.name not in WORDS_ONLY])
def test_the_methods_state_every_setting(name):
    values = holed(factors(60, 6), 0.02)
    values[:40, 5] = values[0, 0] = np.nan
    project = with_dataset(
        of(values),
        columns=("v1", "v2", "v3", "v4", "v5", "v6", "site"),
        texts={"site": Categories(np.arange(60) % 2, np.array(["north", "south"], dtype=object))},
        odd_cells={"v1": {0: OddCell("<9", 9.0)}},
        total_rows=(59,),
    ).with_options({"odd_cells": "gaps"})
    value, words = CHANGES[name]
    assert words not in str(methods_paragraph(solved(project)[0]))
    assert words in str(methods_paragraph(solved(project, **{name: value})[0]))
