"""The result of a search."""

from __future__ import annotations

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas


class Hits:
    """Each query's hits, best first, all from one build.

    `ids`, `distances` and each of `columns` have a row for each query, and k entries in it. Where a
    query has fewer hits, its distances end in NaN, and the others become arrays of objects that
    end in None. For a single vector they have one dimension, and hold only the hits.
    """

    def __init__(self, answer: pa.Table, k: int, *, single: bool) -> None:
        self._answer = answer
        self._k = k
        self._single = single

    @property
    def build(self) -> str:
        return str(self._answer.schema.metadata[b"build"], "utf-8")

    @property
    def label(self) -> str:
        return str(self._answer.schema.metadata[b"label"], "utf-8")

    @property
    def shards(self) -> list[int] | None:
        """The shards that a server of a shard group searched, or None if all were."""
        shards: list[int] | None = json.loads(self._answer.schema.metadata.get(b"shards", "null"))
        return shards

    @cached_property
    def counts(self) -> NDArray[np.int32]:
        """The number of each query's hits."""
        return np.asarray(_whole(self._answer["ids"]).value_lengths())

    @cached_property
    def ids(self) -> NDArray[Any]:
        return self._in_rows(_exact(self._values("ids")), None)

    @cached_property
    def distances(self) -> NDArray[np.float64]:
        return self._in_rows(_exact(self._values("distances")), np.nan)

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """The selected columns. A null is None."""
        return {name: self._in_rows(_exact(each), None) for name, each in self._selected().items()}

    def to_arrow(self) -> pa.Table:
        """A row for each hit: the number of its `query`, its `id`, its `distance` and its columns.

        A column with one of those three names gets the prefix `columns.`.
        """
        table = {
            "query": np.repeat(np.arange(len(self)), self.counts),
            "id": self._values("ids"),
            "distance": self._values("distances"),
        }
        for name, values in self._selected().items():
            while name in table:
                name = f"columns.{name}"
            table[name] = values
        return pa.table(table)

    def to_pandas(self) -> pandas.DataFrame:
        """The rows of `to_arrow`. Integers beside nulls are objects, so none is rounded."""
        return self.to_arrow().to_pandas(integer_object_nulls=True)

    def __len__(self) -> int:
        """The number of queries."""
        return int(self._answer.num_rows)

    def __repr__(self) -> str:
        return f"<Hits: {self.counts.sum()} for {len(self)} queries, from build {self.build}>"

    def _values(self, name: str) -> pa.Array:
        return _whole(self._answer[name]).values

    def _selected(self) -> dict[str, pa.Array]:
        if "columns" not in self._answer.column_names:
            return {}
        columns = _whole(self._answer["columns"])
        return {field.name: columns.field(field.name).values for field in columns.type}

    def _in_rows(self, values: NDArray[Any], filler: float | None) -> NDArray[Any]:
        if self._single:
            return values
        shape = (len(self), self._k)
        if len(values) == len(self) * self._k:
            return values.reshape(shape)
        rows = np.full(shape, filler)
        rows[np.arange(self._k) < self.counts[:, None]] = values
        return rows


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _exact(values: pa.Array) -> NDArray[Any]:
    """NumPy's own type where that holds the values as they are, and else Python's objects."""
    numeric = pa.types.is_integer(values.type) or pa.types.is_floating(values.type)
    if (numeric or pa.types.is_boolean(values.type)) and not values.null_count:
        # A copy, since Arrow's memory is read-only.
        return np.array(values.to_numpy(zero_copy_only=False))
    return np.fromiter(values.to_pylist(), object, len(values))
