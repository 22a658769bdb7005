"""An index in this process."""

import functools
import json
import time
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from octex import _jobs, _jvm, _tensors
from octex._answer import Answer, Read, Rows, Source, read_batch, selected_columns
from octex._errors import InvalidInputError
from octex._index import Index
from octex._inputs import Engine, Location, location
from octex._request import Request
from octex._tensors import Tensor

# A Java buffer holds under 2 GiB.
_MOST_VALUES = 1 << 28
_MOST_HITS = 1 << 20
_MOST_PLAIN_HITS = 1 << 24

_FEW_QUERIES = 16
_BRIEF_SECONDS = 0.1

_in_use: dict[int, object] = {}
"""Arrays that a Java thread has the addresses of. Those of an abandoned search stay for good."""


class _Plain(NamedTuple):
    """The last answer that had only integer ids and distances, which take none of Java's heap."""

    fields: bytes
    found: Any
    source: Source
    unsigned: bool


class LocalIndex(Index):
    """An index in this process's GPU or host memory. `octex.open` gives one."""

    def __init__(self, opened: Any, *, progress: bool) -> None:
        self._opened = opened
        self._progress = progress
        self._last_search = (b"", 0.0)
        """Its fields, and its seconds for each query."""
        self._plain: _Plain | None = None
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
        _jvm.enter()
        if not self._close.alive:
            raise InvalidInputError("the index is closed")
        return self._opened

    def _vectors(self, queries: object) -> NDArray[Any] | Tensor:
        on_gpu = None if type(queries) is np.ndarray else _tensors.matrix(queries)
        return super()._vectors(queries) if on_gpu is None else on_gpu

    def _fill(self, room: tuple[Tensor, Tensor], answer: Answer, k: int) -> None:
        if answer.ids.dtype == object:
            raise InvalidInputError("out needs integer ids, and those of this index are strings")
        ids = answer.padded(answer.ids.view(np.int64), k, -1)
        distances = answer.padded(answer.distances, k, np.nan).astype(room[1].dtype, copy=False)
        for tensor, array in zip(room, (ids, distances), strict=True):
            copy = self._java().fill(tensor.gpu, tensor.address, array.ctypes.data, array.nbytes)
            _jobs.outcome(copy)

    def _read(self, kind: Read, fields: bytes) -> Rows:
        stream = _jobs.outcome(self._java().read(kind.upper(), fields))
        return Rows.from_arrow(memoryview(stream).tobytes())

    def _most_ids(self) -> int:
        return _MOST_HITS

    def _split(self, whole: Request) -> list[Request]:
        dimension = 1 if whole.vectors is None else whole.vectors.shape[1]
        plain = self._plain
        hits = _MOST_PLAIN_HITS if plain and plain.fields == whole.fields else _MOST_HITS
        return whole.split(max(1, min(_MOST_VALUES // dimension, hits // whole.k)))

    def _answer(self, part: Request) -> Answer:
        """Java reads the queries and writes the hits by address.

        JPype's own buffers would pin each array until Java next collects its garbage.
        """
        hits = part.count * part.k
        room = np.empty(2 * hits + part.count // 2 + 1, np.int64)
        plain = self._plain
        if plain and plain.fields != part.fields:
            plain = None
        found = self._run(part, room, plain)
        columns = {}
        if found is not None:
            if size := found.arrowBytes():
                batch = _read_arrow(found, size)
                if "ids" in batch.schema.names:
                    return Answer.from_arrow(batch)
                columns = selected_columns(batch)
            source = Source(str(found.build()), str(found.label()))
            plain = _Plain(part.fields, found, source, found.unsigned())
            if not columns:
                self._plain = plain
        assert plain
        starts = room[2 * hits :].view(np.int32)
        total = starts[part.count]
        ids = room[:total].view(np.uint64) if plain.unsigned else room[:total]
        counts = starts[1 : part.count + 1] - starts[: part.count]
        distances = room[hits : hits + total].view(np.float64)
        return Answer(plain.source, counts, ids, distances, columns)

    def _run(self, part: Request, room: NDArray[np.int64], plain: _Plain | None) -> Any:
        """Only a search on another thread can be interrupted, but a brief one spares the detour.

        It gives None in place of an answer that is like the plain one.
        """
        stream = _stream(part) if part.columns else _bare_stream(part.count, part.k, part.fields)
        arguments = (stream, *_place(part.vectors), room.ctypes.data)
        opened, began = self._java(), time.perf_counter()
        fields, seconds_each = self._last_search
        brief = fields == part.fields and part.count * seconds_each < _BRIEF_SECONDS
        if brief or part.count <= _FEW_QUERIES:
            job = opened.searchNow(*arguments, plain and plain.found)
            found = None if job is None else _jobs.outcome(job)
        else:
            _in_use[id(room)] = (part, room)
            job = opened.startSearch(*arguments)
            try:
                found = _jobs.result(job, progress=self._progress)
            finally:
                if job.waitFor(0):
                    del _in_use[id(room)]
        self._last_search = (part.fields, (time.perf_counter() - began) / max(1, part.count))
        return found


def open(
    index: Location,
    *,
    engine: Engine = "auto",
    build: str | None = None,
    refresh: float | None = None,
    audits: bool = True,
    threads: int | None = None,
    devices: Sequence[int] | None = None,
    vectors: Literal["auto", "gpu", "host", "none"] = "auto",
    hadoop: Mapping[str, str] | None = None,
    progress: bool = True,
) -> LocalIndex:
    """Loads an index into this process.

    Args:
        index: A folder on any Hadoop file system, such as `s3a://bucket/index`.
        engine: "auto" is the GPU if this host has one.
        build: Pins a version, in place of following the live one.
        refresh: Seconds between looks for a new version and changes, 10 by default; 0 for never.
        audits: Whether to learn the effort from the queries. If not, it is generous and unchecked.
        threads: Those of the CPU engine. By default there is one for each core.
        devices: The GPUs to use. By default, all.
        vectors: Where a GPU keeps the full vectors. "none" loads only ids and columns, for `get`,
            `count` and `ids`, and takes no GPU.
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


def _place(vectors: NDArray[np.float32] | Tensor | None) -> tuple[int, int, int]:
    """The address, the dimension and the GPU."""
    if isinstance(vectors, np.ndarray):
        return vectors.ctypes.data, vectors.shape[1], -1
    return (0, 0, -1) if vectors is None else (vectors.address, vectors.shape[1], vectors.gpu)


def _read_arrow(found: Any, size: int) -> pa.RecordBatch:
    try:
        stream = pa.allocate_buffer(size)
        found.writeArrow(stream.address, size)
    finally:
        found.close()
    return read_batch(stream)


def _stream(part: Request) -> bytes:
    return bytes(part.stream(with_vectors=False))


@functools.lru_cache(maxsize=1)
def _bare_stream(count: int, k: int, fields: bytes) -> bytes:
    """That of a search with no ids or parameters of its queries, which a loop sends again."""
    return _stream(Request(count, k, None, {}, fields))


def _close(opened: Any) -> None:
    if not _jvm.is_forked():
        opened.close()
