"""Cronbach's alpha of the items on each component."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints


class Reliability(NamedTuple):
    """An alpha is NaN for fewer than two items, or where their sum is constant."""

    component: Ints  # p: where each item has its largest loading, from 0
    reverse: Bools  # p: whether that loading is negative
    items: Ints  # k
    alpha: Floats  # k
    standardised: Floats  # k: the alpha of the standardised items
    alpha_without: Floats  # p: the alpha of the item's component if it is left out


def cronbach(covariance: Floats, loadings: Floats) -> Reliability:
    """From the items' p × p covariance in their own units, and p × k loadings (the pattern, if oblique)."""
    p, k = loadings.shape
    component = np.abs(loadings).argmax(axis=1)
    reverse = loadings[np.arange(p), component] < 0
    keys = np.zeros((p, k))
    keys[np.arange(p), component] = np.where(reverse, -1, 1)
    items = np.bincount(component, minlength=k)
    variances = np.diag(covariance)
    with_sum = keys * (covariance @ keys)
    parts, total = variances @ np.abs(keys), with_sum.sum(axis=0)
    unit_keys = keys / np.sqrt(variances)[:, None]
    return Reliability(
        component,
        reverse,
        items,
        _alpha(items, parts, total),
        _alpha(items, items.astype(float), (unit_keys * (covariance @ unit_keys)).sum(axis=0)),
        _alpha(
            items[component] - 1, parts[component] - variances, total[component] - 2 * with_sum.sum(axis=1) + variances
        ),
    )


def _alpha(items: Ints, summed_variances: Floats, variance_of_sum: Floats) -> Floats:
    defined = (items > 1) & (variance_of_sum > 1e-12 * summed_variances)
    alpha: Floats = (
        items / np.maximum(items - 1, 1) * (1 - summed_variances / np.where(defined, variance_of_sum, np.nan))
    )
    return alpha
