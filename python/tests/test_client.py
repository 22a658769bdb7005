"""What only a client of a server meets."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import chain, cycle, repeat
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

import octex
from conftest import TOKEN, VECTORS, serving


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
    for mistake in ("localhost:8080", "http://localhost:port", url.replace("//", "//me:secret@")):
        with pytest.raises(octex.InvalidInputError, match="url must") as error:
            octex.connect(mistake)
        assert "secret" not in str(error.value)
    with pytest.raises(octex.InvalidInputError, match=r"use octex\.connect"):
        octex.open(url)


@contextmanager
def answering(statuses: list[int], body: bytes) -> Iterator[str]:
    """A server that closes each connection after one answer, without saying so."""

    class Forgetful(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            self.send_response(statuses.pop(0))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            self.close_connection = True

    with HTTPServer(("127.0.0.1", 0), Forgetful) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_client_outlasts_a_busy_server_and_a_closed_connection() -> None:
    statuses = [429, 503, 200, 200]
    with answering(statuses, b'{"limits": {}}') as url, octex.connect(url) as index:
        assert index.version() == {"limits": {}} and not statuses


@pytest.mark.parametrize("body", [b"<html>", b'{"version": 3}', b"3"])
def test_another_kind_of_server_is_named(body: bytes) -> None:
    with answering([200], body) as url, pytest.raises(octex.ServerError, match="not a server of"):
        octex.connect(url)


def test_a_lone_shard_group_gives_no_hits(spark: SparkSession, tmp_path: Path) -> None:
    octex.build(VECTORS[:20], tmp_path / "index", shards=2)
    with (
        serving(tmp_path / "index", "--shard-group=1/2") as url,
        octex.connect(url) as group,
        pytest.raises(octex.ServerError, match=r"only the shards \[1\].*octex route"),
    ):
        group.search(VECTORS[0])


def test_a_part_that_proves_too_large_is_halved(
    remote: octex.RemoteIndex, local: octex.LocalIndex, monkeypatch: pytest.MonkeyPatch
) -> None:
    """The client overrates the limit here, as it does when the selected values are long."""
    monkeypatch.setitem(remote._limits, "hits", 10**9)
    found, expected = (
        index.search(VECTORS[:301], k=50, recall=1, select="tenant") for index in (remote, local)
    )
    assert found.to_arrow().equals(expected.to_arrow())


def test_a_list_beyond_the_servers_limit_is_named(remote: octex.RemoteIndex) -> None:
    with pytest.raises(
        octex.InvalidInputError, match=r"allow, deny.*--max-request-bytes is 60,000"
    ):
        remote.search(VECTORS, deny=range(20_000))


def test_the_parts_of_a_search_come_from_one_build(
    remote: octex.RemoteIndex, monkeypatch: pytest.MonkeyPatch
) -> None:
    build, ask = remote.version()["build"].encode(), remote._ask
    other = b"0" * len(build)
    builds = chain([other], repeat(build))
    monkeypatch.setattr(remote, "_ask", lambda *request: ask(*request).replace(build, next(builds)))
    monkeypatch.setattr("octex._client._PARTS_AT_ONCE", 1)
    assert remote.search(VECTORS).build == build.decode()

    builds = cycle([build, other])
    with pytest.raises(
        octex.OctexError, match=f"from builds {other.decode()} and {build.decode()}"
    ):
        remote.search(VECTORS)
