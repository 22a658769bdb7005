"""An index behind `octex serve`. Nothing here needs Java."""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from octex._answer import Answer
from octex._errors import InvalidInputError
from octex._http import Connections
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
        self._limits = self.version()["limits"]

    def version(self) -> dict[str, Any]:
        described: dict[str, Any] = json.loads(self._ask("/version"))
        return described

    def close(self) -> None:
        self._closed = True
        self._connections.close()

    def _ask(self, path: str, stream: memoryview | None = None) -> bytes:
        if self._closed:
            raise InvalidInputError("the index is closed")
        return self._connections.ask(path, stream)

    def _split(self, whole: Request) -> list[Request]:
        size = sum(column.nbytes for column in whole.columns.values())
        size += 0 if whole.vectors is None else whole.vectors.nbytes
        # Half of the room is left for Arrow's framing, and for rows whose values are long.
        room = min(_PART_BYTES, (self._limits["requestBytes"] - len(whole.fields)) // 2)
        by_size = room * whole.count // max(1, size) if room > 0 else whole.count
        return whole.split(max(1, min(by_size, self._limits["hits"] // whole.k)))

    def _answer(self, part: Request) -> Answer:
        return Answer.from_arrow(self._ask("/search", memoryview(part.stream(with_vectors=True))))

    def _for_each(self, answer: Callable[[int], Answer], parts: int) -> list[Answer]:
        if parts == 1:
            return [answer(0)]
        threads = ThreadPoolExecutor(_PARTS_AT_ONCE, "octex-client")
        try:
            return list(threads.map(answer, range(parts)))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def connect(url: str, *, token: str | None = None, timeout: float = 300) -> RemoteIndex:
    """Connects to `octex serve`. A search of any size is sent in parts that are within its limits.

    Args:
        url: Such as `http://host:8080`.
        token: The server's bearer token. By default it is the variable `OCTEX_TOKEN`, if set.
        timeout: The seconds for which a request may wait for the server.
    """
    return RemoteIndex(Connections(url, token or os.environ.get("OCTEX_TOKEN"), timeout))
