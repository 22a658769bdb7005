"""Signals, forks, threads and progress."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import jpype
import numpy as np
import pytest

import octex
from conftest import FIRST_ID, VECTORS
from octex import _jobs
from octex._progress import Display


def in_a_fork(check: Callable[[], object]) -> bool:
    child = os.fork()
    if child == 0:
        signal.alarm(60)  # A child that hangs dies, and so fails the test.
        try:
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_after_a_fork_java_is_refused_and_a_client_works(
    local: octex.LocalIndex, remote: octex.RemoteIndex
) -> None:
    def refused() -> bool:
        for use in (lambda: local.search(VECTORS[0]), lambda: octex.open("x"), local.version):
            with pytest.raises(octex.ForkError, match="spawn"):
                use()
        local.close()
        jpype._core._JTerminate()  # As sys.exit does, which here would go on into pytest.
        return True

    def finds(index: octex.Index) -> bool:
        return index.search(VECTORS[3], recall=1).ids[0] == FIRST_ID + 3

    assert finds(remote) and in_a_fork(lambda: finds(remote)) and finds(remote)
    assert in_a_fork(refused) and finds(local)


def test_a_thread_that_has_searched_leaves_none_in_java(local: octex.LocalIndex) -> None:
    threads = jpype.JClass("java.lang.management.ManagementFactory").getThreadMXBean()
    before = threads.getThreadCount()

    for _ in range(50):
        thread = threading.Thread(target=local.search, args=(VECTORS[0],))
        thread.start()
        thread.join()

    assert threads.getThreadCount() < before + 25


def test_ctrl_c_stops_a_long_search(
    local: octex.LocalIndex, monkeypatch: pytest.MonkeyPatch
) -> None:
    local.search(VECTORS, k=1, recall=1)  # A brief one like it must not make it pass for brief.
    monkeypatch.setattr(Display, "show", lambda *_: os.kill(os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        local.search(np.tile(VECTORS, (600, 1)), k=1, recall=1)
    assert local.search(VECTORS[3], recall=1).ids[0] == FIRST_ID + 3


def test_ctrl_c_at_the_end_of_a_load_frees_the_index(
    shop: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    jobs = []

    def ctrl_c_once_loaded(job: object) -> bool:
        if jobs:
            return True
        jobs.append(job)
        assert job.waitFor(60_000)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(_jobs, "_wait", ctrl_c_once_loaded)
        octex.open(shop, engine="cpu")
    # Python takes this for open, as does a thread that searches while another closes.
    abandoned = octex.LocalIndex(jobs[0].result(), progress=False)
    with pytest.raises(octex.InvalidInputError, match=r"^the index is closed$"):
        abandoned.search(VECTORS[0])


@pytest.mark.parametrize("place", ["terminal", "notebook", "log"])
def test_progress_is_redrawn_only_where_that_works(
    place: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    stream = io.StringIO()
    monkeypatch.setattr(stream, "isatty", lambda: place == "terminal")
    monkeypatch.setattr(sys, "stdout" if place == "notebook" else "stderr", stream)
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", object())
    stage = {"name": "fit", "seconds": 1.25, "tasks_done": 1, "tasks": 3}
    display = Display()
    display.show({"finished": [], "running": stage})
    for _ in range(2):
        display.show({"finished": [{**stage, "tasks": 0}], "running": None})
    assert ("[##########--------------------] 1/3" in stream.getvalue()) == (place != "log")
    assert stream.getvalue().split("\r")[-1] == "fit            1.2 s\n"
