"""Run by thesis.R: scikit-learn's PCA of a CSV file, as JSON. Arguments: the file, and correlation or covariance."""

import json
import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

values = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
z = StandardScaler(with_std=sys.argv[2] == "correlation").fit_transform(values)
fit = PCA(svd_solver="full").fit(z)
arrays = {"z": z, "values": fit.explained_variance_, "vectors": fit.components_.T, "scores": fit.transform(z)}
print(json.dumps({name: array.tolist() for name, array in arrays.items()}))
