"""An index behind `octex serve` or `octex route`. Nothing here needs Java."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from itertools import chain
from typing import Any

import numpy as np

from octex._answer import Answer, Read, Rows, Source, read_batch
from octex._errors import InvalidInputError, ServerError, TooLargeError
from octex._http import ARROW, JSON, Body, Connections
from octex._index import Index
from octex._request import Request

_PARTS_AT_ONCE = 4
_PART_BYTES = 2 << 20
"""Small enough that sending one part overlaps the search of another."""


class RemoteIndex(Index):
    """An index that a server holds. `octex.connect` gives one."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._closed = False
        try:
            self._limits = self.version()["limits"]
        except (ValueError, KeyError, TypeError) as error:
            connections.close()
            raise ServerError(
                f"{connections.server} is not a server of OctEx 0.2 or later", HTTPStatus.OK
            ) from error

    def version(self) -> dict[str, Any]:
        described: dict[str, Any] = json.loads(self._ask("/version"))
        return described

    def close(self) -> None:
        self._closed = True
        self._connections.close()

    def _ask(self, path: str, sent: Body | None = None) -> bytes:
        if self._closed:
            raise InvalidInputError("the index is closed")
        return self._connections.ask(path, sent)

    def _split(self, whole: Request) -> list[Request]:
        size = sum(column.nbytes for column in whole.columns.values())
        size += whole.vectors.nbytes if isinstance(whole.vectors, np.ndarray) else 0
        # Half of the room is left for Arrow's framing, and for rows whose values are long.
        room = min(_PART_BYTES, (self._limits["requestBytes"] - len(whole.fields)) // 2)
        by_size = room * whole.count // max(1, size) if room > 0 else whole.count
        return whole.split(max(1, min(by_size, self._limits["hits"] // whole.k)))

    def _answer(self, part: Request) -> Answer:
        sent = Body(ARROW, memoryview(part.stream(with_vectors=True)))
        self._check_size("one query with its allow, deny and parameters", sent)
        answer = Answer.from_arrow(read_batch(self._ask("/search", sent)))
        self._check_whole(answer.source)
        return answer

    def _read(self, kind: Read, fields: bytes) -> Rows:
        sent = Body(JSON, memoryview(fields))
        self._check_size("the request", sent)
        rows = Rows.from_arrow(self._ask(f"/{kind}", sent))
        self._check_whole(rows.source)
        return rows

    def _most_ids(self) -> int:
        return int(self._limits["hits"])

    def _check_size(self, what: str, sent: Body) -> None:
        """The server would refuse it too, but may hang up before all of it is sent."""
        size, most = sent.content.nbytes, self._limits["requestBytes"]
        if size > most:
            raise TooLargeError(
                f"{what} takes {size:,} bytes, but the server's --max-request-bytes is {most:,}"
            )

    def _check_whole(self, source: Source) -> None:
        """Each answer is checked, since the next version may have more shards than this one."""
        if source.shards is not None:
            raise ServerError(
                f"{self._connections.server} searched only the shards {source.shards} of the"
                " index, so hits are missing; connect to an `octex route` over all shard groups",
                HTTPStatus.OK,
            )

    def _answer_each(self, parts: list[Request]) -> list[Answer]:
        if len(parts) == 1:
            return self._answer_or_halve(parts[0])
        threads = ThreadPoolExecutor(_PARTS_AT_ONCE, "octex-client")
        try:
            return list(chain.from_iterable(threads.map(self._answer_or_halve, parts)))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def connect(url: str, *, token: str | None = None, timeout: float = 300) -> RemoteIndex:
    """Connects to `octex serve` or `octex route`.

    A search of any size is sent in parts that are within the server's limits. A search of a server
    that holds only a group of the shards raises `ServerError`, since hits would be missing.

    Args:
        url: Such as `http://host:8080`.
        token: The server's bearer token. By default it is the variable `OCTEX_TOKEN`, if set.
        timeout: The seconds for which a request may wait for the server.
    """
    return RemoteIndex(Connections(url, token or os.environ.get("OCTEX_TOKEN"), timeout))
