"""A real scheduler and real workers, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from distributed import Client

from autograder.errors import Refusal
from autograder.grading.cases import record_cases
from autograder.intake.submission import Submission
from autograder.runs.cluster import grade_on_cluster
from autograder.runs.pool import grade_class
from tests.writing import rewritten

OTHER_VERSION = "import numpy; numpy.__version__ += '.1'"
NO_ISOLATION = (
    "import pyseccomp as s; rules = s.SyscallFilter(s.ALLOW); "
    "rules.add_rule(s.ERRNO(1), 'landlock_restrict_self'); rules.load()"
)


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:

        def start(*arguments, prelude="pass"):
            code = f"{prelude}; from dask.__main__ import main; main()"
            command = [sys.executable, "-c", code, *arguments, "--host=127.0.0.1", "--no-dashboard"]
            command.append("--dashboard-address=127.0.0.1:0")
            process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        scheduler, file = (
            start("scheduler", "--port=0", "--scheduler-file=at.json"),
            tmp_path / "at.json",
        )
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]

        def add_workers(*preludes):
            options = ("worker", address, "--nthreads=1", "--no-nanny")
            workers = [start(*options, prelude=prelude) for prelude in preludes]
            with Client(address) as client:
                client.wait_for_workers(len(workers), timeout=120)
            return workers

        yield SimpleNamespace(address=address, add_workers=add_workers)


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(cluster, linear):
    bodies = ["np.mean((X @ w - y) ** 2)", "np.sum((X @ w - y) ** 2)", f"open({__file__!r}).read()"]
    modules = [rewritten(linear, train_loss=f"return {body}").encode() for body in bodies]
    submissions = [Submission(f"s{n:03}", {"a.py": modules[n % 3]}) for n in range(72)]
    cases, workers, results = record_cases(linear), cluster.add_workers("pass", "pass"), []
    for result in grade_on_cluster(linear, cases, submissions, address=cluster.address):
        results.append(result)
        if len(results) == 17:
            workers[0].kill()
    local = grade_class(linear, cases, submissions)
    assert sorted(results, key=lambda r: r.student) == sorted(local, key=lambda r: r.student)


def test_unfit_workers_are_refused(cluster, linear):
    cluster.add_workers(OTHER_VERSION, NO_ISOLATION)
    with pytest.raises(Refusal, match="workers are refused") as refusal:
        list(grade_on_cluster(linear, {}, [], address=cluster.address))
    assert "another version" in str(refusal.value)
    assert "can't be isolated" in str(refusal.value)
