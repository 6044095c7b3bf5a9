"""The sandbox has no threads or workers, so their work is done at once, in the same order."""

import os
import sys
import threading
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

ONE_WORKER = {
    **{f"{pool}_NUM_THREADS": "1" for pool in ("OPENBLAS", "OMP", "MKL", "BLIS", "NUMEXPR")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
}
"""Libraries read this environment as they are imported, or at their first use."""


def run_in_turn(libraries: Collection[str]) -> None:
    def start(thread: threading.Thread) -> None:
        # A library's own background thread, such as tqdm's monitor, would never hand back.
        if not (thread.daemon and type(thread).__module__.partition(".")[0] in libraries):
            thread.run()

    thread: Any = threading.Thread
    thread.start, thread.join = start, lambda self, timeout=None: None
    ThreadPoolExecutor.submit = _submit  # type: ignore[method-assign]
    os.cpu_count = lambda: 1
    if "torch" in sys.modules:
        _keep_torch_in_turn(sys.modules["torch"])
    if "scipy" in sys.modules:
        _keep_scipy_in_turn()


def _submit(pool: Any, function: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
    future: Future[Any] = Future()
    try:
        future.set_result(function(*args, **kwargs))
    except Exception as error:
        future.set_exception(error)
    return future


def _keep_scipy_in_turn() -> None:
    """Its `workers` are threads in C++ for transforms, and processes for the rest."""
    for name, module in list(sys.modules.items()):
        if name.startswith("scipy.fft.") and "_workers" in vars(module):
            vars(module)["_workers"] = lambda workers: 1
    if mapper := getattr(sys.modules.get("scipy._lib._util"), "MapWrapper", None):
        real_init = mapper.__init__
        mapper.__init__ = lambda self, pool=1: real_init(self, pool if callable(pool) else 1)


def _keep_torch_in_turn(torch: Any) -> None:
    torch.set_num_threads = torch.set_num_interop_threads = lambda count: None
    loader = torch.utils.data.DataLoader
    real_iter = loader.__iter__

    def iterate(self: Any) -> Any:
        asked = {name: vars(self)[name] for name in ("num_workers", "timeout")}
        vars(self).update(num_workers=0, timeout=0)
        try:
            return real_iter(self)
        finally:
            vars(self).update(asked)

    loader.__iter__ = iterate
