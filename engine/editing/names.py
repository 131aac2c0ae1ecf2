"""Keeping the user's names on the components that they were given to."""

import numpy as np

from ..analysis import Analysis
from ..project import Project

# Tucker's congruence above which two components are usually read as the same one.
ALIKE = 0.85


def following_components(project: Project, analysis: Analysis, earlier: Analysis) -> tuple[Project, list[str]]:
    """A change of method can reorder the components or turn them round. Also gives the names that now fit none."""
    _, mine, theirs = np.intersect1d(analysis.variable_ids.values, earlier.variable_ids.values, return_indices=True)
    named = [(place, name) for place, name in enumerate(earlier.settings.names[: earlier.components.count]) if name]
    now = analysis.components.loadings[mine]
    before = earlier.components.loadings[theirs][:, [place for place, _ in named]]
    lengths = np.outer(np.linalg.norm(before, axis=0), np.linalg.norm(now, axis=0))
    congruence = before.T @ now / np.where(lengths, lengths, np.inf)
    names, flips, sizes = [""] * now.shape[1], set(project.settings.flip), np.abs(congruence)
    lost = dict(enumerate(name for _, name in named))
    while sizes.size and sizes.max() >= ALIKE:
        old, new = divmod(int(sizes.argmax()), now.shape[1])
        names[new] = lost.pop(old)
        sizes[old] = sizes[:, new] = 0
        # A name says which end is which, unless the user has just flipped the component.
        if congruence[old, new] < 0 and project.settings.flip == earlier.settings.flip:
            flips ^= {new + 1}
    unmoved = [(place, name) for place, name in enumerate(names) if name] == named
    options = {
        "flip": sorted(flips) if flips != set(project.settings.flip) else None,
        "names": None if unmoved else names,
    }
    return project.with_options(options), list(lost.values())
