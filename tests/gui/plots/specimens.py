"""Figures of every kind, built from seeded numbers."""

import numpy as np

from engine.figures import (
    Arrows,
    Axis,
    Bars,
    Caption,
    Cells,
    Figure,
    Groups,
    Ids,
    Ink,
    Line,
    Panels,
    Points,
    Rule,
    Scale,
    SecondScale,
)

AWKWARD = "pH<7 & λ"
TURN = np.linspace(0, 2 * np.pi, 121)
WINE = [
    "alcohol",
    "malic acid",
    "ash",
    "ash alkalinity",
    "magnesium",
    "phenols",
    "flavanoids",
    "non-flavanoids",
    "proanthocyanins",
    "colour",
    "hue",
    "OD280/OD315",
    AWKWARD,
]
LOADINGS = np.array(
    [
        [0.31, -0.53, 0.0, -0.52, 0.31, 0.86, 0.92, -0.65, 0.68, -0.19, 0.64, 0.82, 0.62],
        [0.76, 0.36, 0.5, -0.02, 0.47, 0.1, 0.0, 0.05, 0.06, 0.84, -0.44, -0.26, 0.58],
    ]
)
CENTRES = np.array([[2.3, -0.1, -2.7], [0.9, -1.6, 1.2]])


def cloud(n, groups=3, **more):
    rng = np.random.default_rng(1)
    codes = rng.integers(0, groups, n)
    x, y = CENTRES[:, codes % 3] + rng.normal(0, 0.8, (2, n))
    colour = Groups("cultivar", codes, [f"cultivar {k + 1}" for k in range(groups)])
    return Points(
        x=x, y=y, **{"ids": Ids("row", np.arange(n)), "labels": np.arange(1, n + 1), "colour": colour, **more}
    )


def arrows(x, y, names, **more):
    return Arrows(x=x, y=y, ids=Ids("variable", np.arange(len(x))), labels=names, labelled=True, ink=Ink.TEXT, **more)


def plane(*marks, **more):
    return Figure(Axis("PC1 (36.2%)"), Axis("PC2 (19.2%)"), marks, plane=True, **more)


def biplot(n=178):
    ellipses = [
        Line(x=x + 2 * np.cos(TURN), y=y + 1.9 * np.sin(TURN), filled=True, ink=k) for k, (x, y) in enumerate(CENTRES.T)
    ]
    return plane(*ellipses, cloud(n), arrows(*4.2 * LOADINGS, WINE), second_scale=SecondScale("loadings (arrows)", 4.2))


def circle():
    ring = Line(x=np.cos(TURN), y=np.sin(TURN), ink=Ink.FAINT, width=1)
    return plane(ring, arrows(*LOADINGS, WINE, colour=Scale("cos²", (LOADINGS**2).sum(0))))


ROWS = np.array(
    [[-5.6, -2.6, 6.4, -4.6, -6.6, 9.4, -7.6, 7.4, 5.4, -1.6], [0.9, -0.1, -1.1, -11.1, -9.1, 6.9, -2.1, 4.9, 7.9, 2.9]]
)


def geometry(degrees=15.0, points=None):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    x, y = ROWS
    along, gap, ends = x * c + y * s, np.full(10, np.nan), np.array([-13.0, 13.0])
    marks = [
        Line(x=9 * np.cos(TURN) - 3.7 * np.sin(TURN), y=8.6 * np.cos(TURN) + 3.9 * np.sin(TURN), filled=True),
        Line(x=np.c_[x, along * c, gap].ravel(), y=np.c_[y, along * s, gap].ravel(), ink=Ink.FAINT, width=1),
        Line(x=-ends * s, y=ends * c, ink=Ink.SIGNAL, dashed=True, width=1),
        Line(x=ends * c, y=ends * s, ink=Ink.SIGNAL, width=2.5, handle="axis"),
        Points(x=along * c, y=along * s, ink=Ink.SIGNAL, size=7),
        points or Points(x=x, y=y, ids=Ids("row", np.arange(10)), labels=np.arange(1, 11), labelled=True),
        Points(x=ends[1:] * c, y=ends[1:] * s, ink=Ink.SIGNAL, size=18, hollow=True, handle="ring"),
        Caption(x=13 * c, y=13 * s, text="x1*", towards=(-s, c), ink=Ink.SIGNAL),
    ]
    return Figure(Axis("x1, centred", (-14, 14)), Axis("x2, centred", (-14, 14)), marks, plane=True)


def curve():
    x = np.linspace(0, 180, 181)
    marks = [
        Line(x=x, y=40.6 + 28.3 * np.cos(np.radians(2 * (x - 43.8))), width=2.2),
        Points(x=np.array([43.8]), y=np.array([68.9]), hollow=True, size=9),
        Caption(x=43.8, y=68.9, text="λ1 = 68.92", towards=(1, 1)),
        Rule(axis="x", at=15, ink=Ink.SIGNAL, dashed=False, handle="angle"),
    ]
    ticks = [(angle, f"{angle}°") for angle in range(0, 181, 45)]
    return Figure(Axis("", (0, 180), ticks), Axis("", (0, 80)), marks, title="Variance along the axis")


EIGENVALUES = np.array([4.71, 2.5, 1.45, 0.92, 0.85, 0.64, 0.55, 0.35, 0.29, 0.25, 0.23, 0.17, 0.1])
PLACES = np.arange(1.0, 14)
COMPONENTS = Axis("Component", ticks=[(k, k) for k in range(1, 14)])


def scree():
    kaiser = Rule(axis="y", at=1, label="Kaiser: λ = 1", ink=Ink.SIGNAL)
    marks = [kaiser, Line(x=PLACES, y=EIGENVALUES, name="Observed"), Points(x=PLACES, y=EIGENVALUES)]
    return Figure(COMPONENTS, Axis("Eigenvalue", (0, 1)), marks)


def percentages():
    shares = EIGENVALUES / 0.13
    bars = Bars(x=PLACES, y=shares, labels=[f"{share:.1f}" for share in shares], labelled=True)
    return Figure(COMPONENTS, Axis("Variance (%)"), [bars])


def contributions(horizontal=True):
    shares = np.sort(LOADINGS[0] ** 2)[::-1] / 0.0471
    x, y = (shares, PLACES) if horizontal else (PLACES, shares)
    labels = [f"{share:.1f}" for share in shares]
    bars = Bars(x=x, y=y, horizontal=horizontal, ids=Ids("variable", np.arange(13)), labels=labels, labelled=True)
    rule = Rule(axis="x" if horizontal else "y", at=100 / 13, label="Equal shares", ink=Ink.SIGNAL)
    axes = Axis("Contribution (%)"), Axis(ticks=list(zip(PLACES, WINE, strict=True)), reversed=horizontal)
    return Figure(*(axes if horizontal else axes[::-1]), [bars, rule])


def crowded(seed=2):
    rng = np.random.default_rng(seed)
    towns = [f"{('Cádiz', 'A Coruña', 'León', 'San Sebastián', 'Logroño')[k % 5]} {k}" for k in range(50)]
    names = [
        f"{('Concentración de nitrógeno', 'Precipitación máxima', 'Índice de población')[k % 3]} {k}" for k in range(30)
    ]
    turn, length = rng.normal(0.3, 1.4, 30), rng.uniform(1.5, 4, 30)
    return plane(
        cloud(50, labels=towns, labelled=True, colour=None), arrows(length * np.cos(turn), length * np.sin(turn), names)
    )


def spectra(count=500, length=2000):
    rng, x = np.random.default_rng(3), np.r_[np.linspace(1100, 2500, length - 1), np.nan]
    y = rng.normal(1, 0.15, (count, 1)) * (
        np.exp(-(((x - 1450) / 60) ** 2)) + 1.5 * np.exp(-(((x - 1930) / 90) ** 2)) + x / 3000
    )
    halves = [
        Line(x=np.tile(x, len(part)), y=part.ravel() + k / 3, ink=k, name=f"batch {k + 1}")
        for k, part in enumerate(np.split(y, 2))
    ]
    return Figure(Axis("Wavelength (nm)"), Axis("Absorbance"), halves)


def scaled():
    points = cloud(300)
    return plane(
        cloud(300, colour=Scale("alcohol", points.x), size=Scale("proline", 500 + 100 * points.y), marker=points.colour)
    )


def gaps():
    values = np.tril(np.ones((8, 12)))
    return Figure(Axis("Variable"), Axis("Row", reversed=True), [Cells(values=values, box=(0, 0, 12, 8))])


def summary():
    return Panels([scree(), percentages(), circle(), biplot()])


def grid():
    return Panels([plane(cloud(178, colour=None)) if k % 4 <= k // 4 else None for k in range(16)], 4)


def many_groups():
    return plane(cloud(800, 40))


EVERY_KIND = [
    biplot,
    circle,
    geometry,
    curve,
    scree,
    percentages,
    contributions,
    crowded,
    scaled,
    gaps,
    summary,
    grid,
    many_groups,
]
