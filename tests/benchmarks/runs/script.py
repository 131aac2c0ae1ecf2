"""The usual script: from a CSV file to eigenvalues, with pandas and scikit-learn."""

import sys

import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

print(PCA(10).fit(StandardScaler().fit_transform(pd.read_csv(sys.argv[1]))).explained_variance_)
