"""Typical uses of the libraries that courses list.

Each is run once before lock-down, for all that it imports and looks up at first use, and the audit
runs it again inside the sandbox.
"""

SAMPLES = {
    "numpy": """
import numpy as np, numpy.fft, numpy.polynomial, numpy.testing
np.linalg.svd(np.random.default_rng().normal(size=(3, 3)))
""",
    "scipy": """
import numpy as np
from scipy import linalg, optimize, sparse, spatial, special, stats
X = np.eye(3) + special.expit(np.arange(3.0))
linalg.solve(X, linalg.svd(X)[1])
stats.ttest_ind(X[0], stats.norm.pdf(X[1]))
optimize.minimize(lambda w: w @ w, X[0])
optimize.linprog(X[0], options={"threads": 1})  # the solver keeps its first number of threads
spatial.KDTree(spatial.distance.cdist(X, X)).query(X, workers=-1)
sparse.linalg.spsolve(sparse.csr_array(X), X[0])
""",
    "pandas": """
import io, pandas as pd
table = pd.read_csv(io.StringIO("day,kind,n\\n2020-01-01,a,1\\n2020-01-02,b,"), parse_dates=["day"])
table["day"].dt.tz_localize("Europe/Paris").dt.strftime("%A")
table.merge(table.groupby("kind")["n"].agg(["mean"]), on="kind").query("n > 0").describe()
table.pivot_table("n", "day", "kind").resample("D").sum().rolling(2).mean().to_csv()
str(pd.get_dummies(table["kind"].str.upper()))
""",
    "sklearn": """
from sklearn import cluster, datasets, ensemble, linear_model, model_selection, neighbors
X, y = datasets.load_iris(return_X_y=True)
for model in (
    neighbors.KNeighborsClassifier(algorithm="brute", n_jobs=-1),
    ensemble.RandomForestClassifier(2, n_jobs=-1),
    linear_model.LogisticRegression(),
    cluster.KMeans(3),
):
    model_selection.cross_val_score(model, X, y, cv=2, n_jobs=-1, error_score="raise")
""",
    "torch": """
import torch
from torch import nn, optim
from torch.utils.data import DataLoader
model = nn.Sequential(nn.Conv1d(1, 2, 3), nn.ReLU(), nn.Dropout(), nn.Flatten(), nn.Linear(4, 2))
optimizer = optim.Adam(model.parameters())
for X in DataLoader(torch.randn(4, 1, 4), batch_size=2, shuffle=True):
    optimizer.zero_grad()
    nn.functional.cross_entropy(model(X), torch.tensor([0, 1])).backward()
    optimizer.step()
""",
    "matplotlib": """
import io, matplotlib.pyplot as plt
plt.plot([1, 2], label="a line")
plt.legend()
plt.savefig(io.BytesIO())
plt.show()
plt.close()
""",
    "seaborn": """
import matplotlib.pyplot as plt, seaborn
seaborn.histplot([1, 2]).figure.canvas.draw()
plt.close()
""",
}
