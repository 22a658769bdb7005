"""An index in this process."""

import json
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import pyarrow as pa

from octex import _jobs, _jvm
from octex._errors import InvalidInputError
from octex._index import Index
from octex._inputs import Engine, Location, location
from octex._request import Request

# A Java buffer holds under 2 GiB.
_MOST_VALUES = 1 << 28
_MOST_HITS = 1 << 20

_being_read: dict[int, object] = {}
"""Arrays that Java reads in place. One stays here for good if its search was abandoned."""


class LocalIndex(Index):
    """An index in this process's GPU or host memory. `octex.open` gives one."""

    def __init__(self, opened: Any, *, progress: bool) -> None:
        self._opened = opened
        self._progress = progress
        self._close = weakref.finalize(self, _close, opened)
        self._close.atexit = False  # type: ignore[misc]

    def refresh(self) -> None:
        """Looks for a new version and new changes now."""
        _jobs.result(self._java().refresh(), progress=self._progress)

    def version(self) -> dict[str, Any]:
        described: dict[str, Any] = json.loads(str(self._java().version()))
        return described

    def close(self) -> None:
        self._close()

    def _java(self) -> Any:
        _jvm.check_not_forked()
        if not self._close.alive:
            raise InvalidInputError("the index is closed")
        return self._opened

    def _split(self, whole: Request, k: int) -> list[Request]:
        dimension = 1 if whole.vectors is None else whole.vectors.shape[1]
        return whole.split(max(1, min(_MOST_VALUES // dimension, _MOST_HITS // k)))

    def _answer(self, part: Request) -> pa.Buffer:
        opened, vectors = self._java(), part.vectors
        stream = part.stream(with_vectors=False).to_pybytes()
        # JPype's own buffers would pin each array until Java next collects its garbage.
        _being_read[id(stream)] = (stream, vectors)
        if vectors is None:
            job = opened.searchByIds(stream)
        else:
            job = opened.search(stream, vectors.ctypes.data, vectors.shape[1])
        try:
            return pa.py_buffer(memoryview(_jobs.result(job, progress=self._progress)))
        finally:
            if job.waitFor(0):
                del _being_read[id(stream)]


def open(
    index: Location,
    *,
    engine: Engine = "auto",
    build: str | None = None,
    refresh: float | None = None,
    audits: bool = True,
    threads: int | None = None,
    devices: Sequence[int] | None = None,
    vectors: Literal["auto", "gpu", "host"] = "auto",
    hadoop: Mapping[str, str] | None = None,
    progress: bool = True,
) -> LocalIndex:
    """Loads an index into this process.

    Args:
        index: A folder on any Hadoop file system, such as `s3a://bucket/index`.
        engine: "auto" is the GPU if this host has one.
        build: Pins a version, in place of following the live one.
        refresh: Seconds between looks for a new version and changes, 10 by default; 0 for never.
        audits: Whether to compare a sample of the queries with exact search, and adapt the effort.
        threads: Those of the CPU engine. By default there is one for each core.
        devices: The GPUs to use. By default, all.
        vectors: Where a GPU keeps the full vectors.
        hadoop: Settings of the file system, such as `fs.s3a.endpoint`.
        progress: Whether a terminal or a notebook shows the time that loading or a search takes.
    """
    arguments = _jobs.arguments(
        index=location("index", index),
        engine=engine,
        build=build,
        refresh=refresh,
        audits=audits,
        threads=threads,
        devices=devices,
        vectors=vectors,
        hadoop=hadoop,
    )
    job = _jvm.bridge("LocalIndex").open(arguments)
    return LocalIndex(_jobs.result(job, progress=progress), progress=progress)


def _close(opened: Any) -> None:
    if not _jvm.is_forked():
        opened.close()
