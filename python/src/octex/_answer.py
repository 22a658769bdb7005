"""What an index answers to a search, and to a read of rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Read = Literal["get", "count", "ids"]


class Source(NamedTuple):
    """What answered. The parts of one search must agree in it."""

    build: str
    label: str
    shards: str | None = None
    """Those that were searched, if not all were."""

    @staticmethod
    def of(schema: pa.Schema) -> Source:
        about = {key.decode(): value.decode() for key, value in schema.metadata.items()}
        return Source(about["build"], about["label"], about.get("shards"))


@dataclass(frozen=True)
class Rows:
    """The answer to a read."""

    source: Source
    count: int
    table: pa.Table
    """It has no rows if they were only counted."""

    @staticmethod
    def from_arrow(stream: object) -> Rows:
        batch = read_batch(stream)
        own = dict(zip(batch.schema.names, batch.columns, strict=True))
        selected = own.pop("columns", None)
        fields = [] if selected is None else list(selected.type)
        table = with_columns(own, {field.name: selected.field(field.name) for field in fields})
        return Rows(Source.of(batch.schema), int(batch.schema.metadata[b"count"]), table)


@dataclass(frozen=True)
class Answer:
    """The hits of some queries as flat arrays, one query's after another's."""

    source: Source
    counts: NDArray[np.int32]
    ids: NDArray[Any]
    """Strings are objects."""
    distances: NDArray[np.float64]
    columns: dict[str, pa.Array | pa.ChunkedArray]

    def padded(self, values: NDArray[Any], k: int, filler: float | None) -> NDArray[Any]:
        """A row of k for each query, from a value for each hit."""
        shape = (len(self.counts), k)
        if len(values) == shape[0] * k:
            return values.reshape(shape)
        rows = np.full(shape, filler)
        rows[np.arange(k) < self.counts[:, None]] = values
        return rows

    @staticmethod
    def from_arrow(batch: pa.RecordBatch) -> Answer:
        """Reads a server's answer. The arrays are copies, so they are writable."""
        return Answer(
            Source.of(batch.schema),
            np.diff(batch["ids"].offsets.to_numpy()),
            batch["ids"].values.to_numpy(zero_copy_only=False, writable=True),
            batch["distances"].values.to_numpy(zero_copy_only=False, writable=True),
            selected_columns(batch),
        )

    @staticmethod
    def concat(parts: list[Answer]) -> Answer:
        first = parts[0]
        if len(parts) == 1:
            return first
        return Answer(
            first.source,
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.ids for part in parts]),
            np.concatenate([part.distances for part in parts]),
            {
                name: pa.chunked_array([part.columns[name] for part in parts])
                for name in first.columns
            },
        )


def read_batch(stream: object) -> pa.RecordBatch:
    """The one batch of an Arrow stream in any buffer."""
    return pa.ipc.open_stream(pa.py_buffer(stream)).read_next_batch()


def selected_columns(batch: pa.RecordBatch) -> dict[str, pa.Array | pa.ChunkedArray]:
    """Those of a search's answer, with a value for each hit."""
    if "columns" not in batch.schema.names:
        return {}
    selected = batch["columns"]
    return {field.name: selected.field(field.name).values for field in selected.type}


def with_columns(own: Mapping[str, object], selected: Mapping[str, object]) -> pa.Table:
    """One table of both. A selected column whose name is taken gets the prefix `columns.`."""
    table = dict(own)
    for name, values in selected.items():
        while name in table:
            name = f"columns.{name}"
        table[name] = values
    return pa.table(table)
