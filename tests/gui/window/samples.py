"""Small files to open."""

import numpy as np
import pandas as pd

TOWNS = """town,zone,rain,sun,wind
Lima,coast,1.0,7.2,4.0
Cusco,hills,6.5,6.1,2.5
Piura,coast,0.5,8.3,4.4
Puno,hills,7.1,6.4,3.1
Iquitos,forest,24.0,4.2,1.0
Tarapoto,forest,12.0,5.0,1.6
Ica,coast,0.2,8.9,3.7
"""


def factors(rows=120, columns=6, seed=0):
    """Two factors, each behind half of the columns."""
    rng = np.random.default_rng(seed)
    hidden = rng.standard_normal((rows, 2))[:, np.arange(columns) * 2 // columns]
    return pd.DataFrame(
        hidden + 0.6 * rng.standard_normal((rows, columns)), columns=[f"q{at + 1}" for at in range(columns)]
    )


def spectra(rows=40, seed=0):
    rng, bands = np.random.default_rng(seed), np.arange(900, 1100, 4)
    peaks = np.exp(-(((bands - np.array([[950], [1030]])) / 18) ** 2))
    values = 1 + rng.uniform(0.2, 1, (rows, 2)) @ peaks + rng.normal(0, 0.004, (rows, len(bands)))
    return pd.DataFrame(
        values, columns=bands.astype(str), index=pd.Index([f"s{seed}-{at}" for at in range(rows)], name="sample")
    )
