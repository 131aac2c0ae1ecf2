"""Unlike data sets for the tests of what teaches."""

from dataclasses import replace

import numpy as np

from engine.analysis import Analysis
from engine.dataset import Dataset
from engine.examples import EXAMPLES
from engine.project import Project
from engine.text import ENGLISH, Locale

LOCALES = [ENGLISH, Locale("es", ",")]


def of(values, names=None, **fields):
    names = names or [f"v{at + 1}" for at in range(values.shape[1])]
    return Project(Dataset("test", tuple(names), np.array(values, dtype=float), **fields))


def factors(n, p, seed=1):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 2))[:, np.arange(p) % 2] * np.linspace(1, 2, p) + rng.normal(size=(n, p)) + 10


def holed(values, share=0.1, seed=2):
    return np.where(np.random.default_rng(seed).random(values.shape) < share, np.nan, values)


def example(key, locale=ENGLISH):
    return EXAMPLES[key].open(locale)


def matrix():
    return of(np.cov(factors(50, 5).T), is_matrix=True, sample_size=50)


def singular():
    values = factors(30, 4)
    return of(np.column_stack([values, values.sum(axis=1)]))


def solved(project, **options):
    project = project.with_options(options)
    analysis = Analysis(project).settle()
    assert analysis.problem is None, analysis.problem
    return analysis, project.view


def with_dataset(project, **fields):
    return replace(project, dataset=replace(project.dataset, **fields))
