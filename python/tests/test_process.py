"""Signals, forks, progress, and a client's connections."""

import io
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer

import jpype
import numpy as np
import pytest

import octex
from conftest import FIRST_ID, TOKEN, VECTORS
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


def test_ctrl_c_stops_a_long_search(
    local: octex.LocalIndex, monkeypatch: pytest.MonkeyPatch
) -> None:
    local.search(VECTORS, k=1, recall=1)  # A brief one like it must not make it pass for brief.
    monkeypatch.setattr(Display, "show", lambda *_: os.kill(os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        local.search(np.tile(VECTORS, (600, 1)), k=1, recall=1)
    assert local.search(VECTORS[3], recall=1).ids[0] == FIRST_ID + 3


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


def test_a_client_needs_no_java_and_no_spark(url: str) -> None:
    code = (
        "import sys; sys.modules.update(jpype=None, pyspark=None); import octex;"
        f"print(octex.connect('{url}').search([0] * 16, k=2).counts)"
    )
    environment = {"OCTEX_TOKEN": TOKEN + "\n", "PATH": ""}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"[2]\n"


def test_a_client_names_what_is_wrong(url: str) -> None:
    with pytest.raises(octex.ServerError, match="give token") as refusal:
        octex.connect(url, token="x" * 16)
    assert refusal.value.status == 401
    for mistake in ("localhost:8080", url.replace("//", "//me:secret@")):
        with pytest.raises(octex.InvalidInputError, match="url must") as error:
            octex.connect(mistake)
        assert "secret" not in str(error.value)


def test_a_client_outlasts_a_busy_server_and_a_closed_connection() -> None:
    statuses = [429, 503, 200, 200]

    class Forgetful(BaseHTTPRequestHandler):
        """It closes each connection after one answer, without saying so."""

        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            body = b'{"limits": {}}'
            self.send_response(statuses.pop(0))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            self.close_connection = True

    with HTTPServer(("127.0.0.1", 0), Forgetful) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with octex.connect(f"http://127.0.0.1:{server.server_port}") as index:
            assert index.version() == {"limits": {}} and not statuses
        server.shutdown()


def test_the_parts_of_a_search_come_from_one_build(
    remote: octex.RemoteIndex, monkeypatch: pytest.MonkeyPatch
) -> None:
    build, ask = remote.version()["build"].encode(), remote._ask
    swapped = [b"0" * len(build)]

    def swapping(*request: object) -> bytes:
        return ask(*request).replace(build, swapped.pop() if swapped else build)

    monkeypatch.setattr(remote, "_ask", swapping)
    parts = []
    monkeypatch.setattr(
        remote,
        "_for_each",
        lambda answer, count: parts.append(count) or [answer(n) for n in range(count)],
    )
    assert remote.search(VECTORS).build == build.decode()
    assert len(parts) == 2 and parts[0] > 1
