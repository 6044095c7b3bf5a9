"""An analysis with pandas and scikit-learn."""

import pytest

from tests.writing import lost, notebook

START = "import pandas as pd\nfrom sklearn.linear_model import LinearRegression"
ANSWERS = {
    "read": "table = pd.read_csv('data/ices.csv')",
    "clean": "table.fillna({'sold': 6}, inplace=True)",
    "model": "model = LinearRegression()\nmodel.fit(table[['heat']], table['sold'])",
    "guess": "guess = float(model.predict(pd.DataFrame({'heat': [5]}))[0])",
}


@pytest.fixture(scope="module")
def grade(course):
    sections = "".join(f"# %% {name}\n{code}\n" for name, code in ANSWERS.items())
    return course(
        {
            "read": ["assert student.table.sold.isna().sum() == 1", 'sets = ["table"]'],
            "clean": ["assert list(student.table.sold) == [2, 4, 6]", 'sets = ["table"]'],
            "model": ["assert abs(student.model.coef_[0] - 2) < 1e-9"],
            "guess": ["assert abs(student.guess - 10) < 1e-9"],
        },
        {"task.py": f"{START}\n{sections}", "data/ices.csv": "heat,sold\n1,2\n2,4\n3,\n"},
        top='libraries = ["numpy", "pandas", "sklearn"]',
    )


def analysis(**answers):
    pairs = ((code, f"grader.check('{name}')") for name, code in (ANSWERS | answers).items())
    return {"a.ipynb": notebook(START, *(cell for pair in pairs for cell in pair))}


def test_two_questions_may_set_one_table_and_plots_cost_nothing(grade):
    clean = f"for _ in [1]:\n    table.plot(x='heat'); table.hist()\n    {ANSWERS['clean']}"
    result = grade(analysis(clean=clean))
    assert (result.status, result.score) == ("graded", 4)


@pytest.mark.parametrize(
    "path", ["/content/drive/MyDrive/ices.csv", r"C:\\hw\\ices.csv", "ices.csv"]
)
def test_data_is_found_wherever_the_student_kept_it(grade, path):
    assert grade(analysis(read=f"table = pd.read_csv('{path}')")).score == 4


def test_a_file_that_only_the_student_has_is_flagged(grade):
    result = grade(analysis(read="table = pd.read_csv('mine.csv')"))
    assert (result.status, list(lost(result))) == ("flagged", ["read"])


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("read", "table = pd.read_csv('data/ices.csv').dropna()"),
        ("read", "table = pd.read_csv('data/ices.csv', nrows='all')"),
        ("clean", "table.fillna(0, inplace=True)"),
        ("clean", "..."),
        ("model", "model = LinearRegression()"),
    ],
)
def test_a_table_or_a_fitted_model_stands_in(grade, name, code):
    result = grade(analysis(**{name: code}))
    assert (result.status, list(lost(result))) == ("graded", [name])


@pytest.mark.parametrize(
    "code", ["table['sold'].fillna(6, inplace=True)", "table = table.fillna(method='ffill')"]
)
def test_what_worked_before_pandas_3_is_flagged(grade, code):
    result = grade(analysis(clean=code))
    assert "version" in result.message
