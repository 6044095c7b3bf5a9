import json

from autograder.cli.demo import demo
from autograder.gradebook import Gradebook


def test_the_demo_shows_a_varied_class_with_one_copy(tmp_path, capsys):
    demo(out=tmp_path)
    results = [json.loads(path.read_bytes()) for path in tmp_path.glob("results/*.json")]
    graded = [result for result in results if result["status"] == "graded"]
    assert (len(results), len(graded)) == (30, 29)

    # Mixing styles must not make mistakes of its own.
    failures = [(r["student"], e) for r in graded for e in r["exercises"] if e["failure"]]
    planted = ("mistake:", "not_started")
    odd = [student for student, e in failures if not e["diagnosis"]["kind"].startswith(planted)]
    assert sorted(odd) == ["s026", "s027"]  # the endless loop and the syntax error

    _, pair = (tmp_path / "similarity.csv").read_text().splitlines()
    assert pair.startswith("s020,s025,")
    mean = f"{sum(result['score'] for result in graded) / 29:.1f}"
    assert f"Mean {mean} " in capsys.readouterr().out
    assert f">{mean}<" in (tmp_path / "dashboard.html").read_text(encoding="utf-8")

    with Gradebook(tmp_path) as book:
        late = {each.details.name: each.days_late for each in book.standings() if each.days_late}
    assert late == {
        f"Generated student {n}": days for n, days in {3: 1, 12: 2, 17: 1, 26: 3}.items()
    }
