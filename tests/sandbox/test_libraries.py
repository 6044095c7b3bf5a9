"""A listed library works in full, and brings nothing of the course within reach."""

from importlib.util import find_spec
from pathlib import Path

import pytest

import autograder
from autograder.sandbox.obstacles import OBSTACLE
from autograder.sandbox.probe import errors_of, library_problems
from autograder.sandbox.samples import SAMPLES

CONFINED = pytest.mark.parametrize("kind", ["landlock", "jail"])

# None of these is among the samples that the template warms up with.
SCIENCE = [
    "import numpy as np; np.save('a.npy', [1]); np.load('a.npy')",
    "import os, sqlite3, tempfile; tempfile.NamedTemporaryFile(); open(os.devnull, 'w')",
    "from scipy import fft, signal; fft.fft2(signal.convolve2d(*[np.eye(99)] * 2), workers=4)",
    "from scipy import optimize; optimize.differential_evolution(sum, [(0, 1)], workers=-1)",
    "from scipy.stats import qmc; qmc.Sobol(3).random(4)",
    "import pandas as pd; pd.date_range('2020', periods=2, tz='Asia/Tokyo').day_name()",
    "pd.Series([1.0]).to_csv('a.csv.gz'); pd.read_csv('a.csv.gz').to_json()",
    "from sklearn import datasets; X, y = datasets.load_wine(return_X_y=True, as_frame=True)",
    "from sklearn import ensemble; ensemble.HistGradientBoostingClassifier(max_iter=2).fit(X, y)",
    "from sklearn import model_selection, svm\n"
    "model_selection.GridSearchCV(svm.SVC(), {'C': [1, 2]}, n_jobs=2, cv=2).fit(X, y)",
]
TORCH = [
    "import torch; torch.set_num_threads(4); torch.randn(400, 400).exp().sum()",
    "loader = torch.utils.data.DataLoader(range(4), num_workers=2, persistent_workers=True)\n"
    "assert len([*loader, *loader]) == 8",
    "model = torch.nn.LSTM(3, 4); model(torch.randn(5, 2, 3))[0].sum().backward()",
    "torch.optim.SGD(model.parameters(), lr=0.1).step()",
    "torch.nn.Conv2d(3, 8, 3)(torch.randn(16, 3, 32, 32)).sum().backward()",
    "torch.save(model.state_dict(), 'model.pt'); torch.load('model.pt')",
]


@CONFINED
def test_scipy_pandas_and_scikit_learn_work(open_sandbox, kind):
    libraries = ["numpy", "scipy", "pandas", "sklearn"]
    assert not errors_of([*map(SAMPLES.get, libraries), *SCIENCE], open_sandbox(kind, libraries))


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch isn't installed")
@CONFINED
def test_pytorch_works_and_repeats_its_random_numbers(open_sandbox, kind):
    sandbox = open_sandbox(kind, ["torch"])
    assert not errors_of([SAMPLES["torch"], *TORCH], sandbox)
    is_seeded = (
        "import torch; generator = torch.Generator().manual_seed(0)\n"
        "assert torch.rand(1) == torch.rand(1, generator=generator)"
    )
    assert not errors_of([is_seeded], sandbox)


def test_matplotlib_draws_with_fonts_of_its_own(open_sandbox):
    drawing = "import matplotlib.pyplot as plt; plt.xlabel('quiz $x^2$'); plt.savefig('a.png')"
    assert not errors_of([drawing], open_sandbox("landlock", ["matplotlib"]))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """An installed `toolkit`, which needs `gears` only later, with courses all around it."""
    files = {
        "toolkit/__init__.py": "",
        "toolkit/late.py": "import gears",
        "toolkit/nosy.py": "import socket\ndef call(): socket.socket()\ndef add(x): x + 1",
        "toolkit/reference/week1/assignment.toml": "",
        "toolkit/reference/week1/week1.py": "secret",
        "toolkit.libs/table.txt": "",
        "toolkit-1.dist-info/METADATA": "Name: toolkit\nRequires-Dist: gears>=1\n"
        "Requires-Dist: absent; os_name == 'nt'\nRequires-Dist: beside; extra == 'all'\n",
        "toolkit-1.dist-info/RECORD": "toolkit/late.py,,\ntoolkit.libs/table.txt,,\n",
        "gears/__init__.py": "",
        "gears/course/reference/week2/assignment.toml": "",
        "gears/course/grades.csv": "secret",
        "gears-1.dist-info/METADATA": "Name: gears\n",
        "gears-1.dist-info/RECORD": "gears/__init__.py,,\n",
        "beside/__init__.py": "secret = 1",
        "beside-1.dist-info/METADATA": "Name: beside\n",
        "beside-1.dist-info/RECORD": "beside/__init__.py,,\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "gears/shortcut").symlink_to("course")
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


@CONFINED
def test_dependencies_are_readable_and_courses_among_them_are_not(open_sandbox, site, kind):
    secrets = [
        site / "toolkit/reference/week1/week1.py",
        site / "gears/course/grades.csv",
        site / "gears/shortcut/grades.csv",
        site / "beside/__init__.py",
        Path(autograder.__file__),
    ]
    prying = [f"open({str(each)!r})" for each in secrets]
    honest = ["import toolkit.late", f"open({str(site / 'toolkit.libs/table.txt')!r})"]
    assert list(errors_of(honest + prying, open_sandbox(kind, ["toolkit", "autograder"]))) == prying


def test_an_obstacle_to_a_library_is_told_from_a_students_error(open_sandbox, site):
    stopped, *own = [
        "from toolkit import nosy; nosy.call()",
        "nosy.add('')",
        "import socket; socket.socket()",
        "import numpy; numpy.loadtxt('absent.csv')",
    ]
    errors = errors_of([stopped, *own], open_sandbox("landlock", ["toolkit"]))
    assert len(errors) == 4
    assert [source for source, raised in errors.items() if raised.error == OBSTACLE] == [stopped]


def test_the_probe_names_a_library_that_the_sandbox_stops(site):
    assert library_problems(["numpy", "toolkit"], isolated=True) == []
    (site / "toolkit/online.py").write_text("import socket; socket.socket()")
    [problem] = library_problems(["numpy", "toolkit"], isolated=True)
    assert "`toolkit`" in problem
    [problem] = library_problems(["absent"], isolated=True)
    assert "`absent`" in problem
