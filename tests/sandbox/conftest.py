import os
from contextlib import ExitStack, closing

import pytest

from autograder.sandbox import launcher, sandbox
from autograder.sandbox.spawner import SpawningLauncher

WITHOUT_LANDLOCK = """
import errno, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
"""


@pytest.fixture
def open_sandbox(monkeypatch):
    """A sandbox of one kind: "landlock", "jail", "forked" or "spawned". The last two are open."""

    def spawning(libraries, isolated, data, memory):
        return SpawningLauncher(libraries, data, memory)

    def open_sandbox(kind, libraries=("numpy",), **options):
        if kind == "jail":
            if os.geteuid():
                pytest.skip("only root has a jail")
            monkeypatch.setattr(launcher, "_TEMPLATE", WITHOUT_LANDLOCK + launcher._TEMPLATE)
        elif kind == "spawned":
            monkeypatch.setattr(sandbox, "open_launcher", spawning)
        opened = sandbox.Sandbox(libraries, isolated=kind in ("landlock", "jail"), **options)
        return stack.enter_context(closing(opened))

    with ExitStack() as stack:
        yield open_sandbox
