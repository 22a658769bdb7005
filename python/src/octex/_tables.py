"""Turns the tables that users hold in memory into Arrow's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from octex import _arrays, _scalars
from octex._errors import InvalidInputError


@dataclass(frozen=True)
class Table:
    arrow: pa.Table
    faults: Mapping[str, str]
    """Why columns could not be converted, by name.

    Only Java knows which columns are used. So each of these is there with a type that Java refuses
    to use, and its fault is raised only then.
    """


def read(name: str, data: Any, id_column: str | None, vector_column: str | None) -> Table | None:
    """None if the data is no table, and so may be a matrix."""
    converter = _Converter(name, seeks_vector=vector_column is None)
    try:
        table = converter.table(data)
    except InvalidInputError:
        raise
    except Exception as error:  # A lazy table runs its query here, and raises errors of its own.
        raise InvalidInputError(f"{name} cannot be read as a table: {error}") from error
    if table is None:
        return None
    if id_column is None and not {"id", "_id"} & {key.lower() for key in table.column_names}:
        # Without this, Java would overlook such a column, and number the rows instead.
        for column, fault in converter.faults.items():
            if "id" in column.lower():
                raise InvalidInputError(fault)
    return Table(table, converter.faults)


class _Converter:
    """Converts Python's own objects column by column, so that all forms follow the same rules."""

    def __init__(self, name: str, *, seeks_vector: bool) -> None:
        self._name = name
        self._seeks_vector = seeks_vector
        self.faults: dict[str, str] = {}

    def table(self, data: Any) -> pa.Table | None:
        if isinstance(data, Mapping):
            return self._of_columns(data.items())
        if _is_records(data) and (not data or _has_keys(data)):
            return self._of_columns(_transposed(data))
        if isinstance(data, np.ndarray) and data.dtype.names:
            return self._of_columns((key, data[key]) for key in data.dtype.names)
        if not _arrays.is_table(data) and not hasattr(data, "schema"):
            streams_rows = hasattr(data, "__arrow_c_stream__") and not _scalars.is_array(data)
            return pa.table(data) if streams_rows else None
        if hasattr(data, "iloc"):
            return self._of_pandas(data)
        if hasattr(data, "with_format"):
            # Hugging Face applies a dataset's own transform only to the rows that it hands out.
            stored = getattr(data, "format", {"type": "custom"})["type"] != "custom"
            return data.with_format("arrow")[:] if stored else self.table(list(data))
        if hasattr(data, "collect"):
            data = data.collect()
        if hasattr(data, "get_columns"):
            # To Arrow, polars gives only the addresses of objects such as UUIDs.
            return self._of_columns(data.to_dict().items())
        return data.to_arrow() if hasattr(data, "to_arrow") else pa.table(data)

    def _of_pandas(self, frame: Any) -> pa.Table:
        """The index goes along as Arrow stores it, since it may hold the ids."""
        index = pa.table(frame.iloc[:, :0])
        levels = [(key, index[key]) for key in index.column_names if key not in frame.columns]
        table = self._of_columns([*frame.items(), *levels])
        return table.replace_schema_metadata(index.schema.metadata)

    def _of_columns(self, columns: Iterable[tuple[object, Any]], prefix: str = "") -> pa.Table:
        named = [(str(key), self._column(f"{prefix}{key}", values)) for key, values in columns]
        return pa.table([column for _, column in named], names=[key for key, _ in named])

    def _column(self, key: str, values: Any) -> pa.Array:
        name = f"{self._name}['{key}']"
        if getattr(values, "ndim", 1) == 2:
            return _arrays.vector_column(_arrays.numbers(name, values))
        if isinstance(values, Iterator) or str(getattr(values, "dtype", "")) == "object":
            values = list(values)
        if _is_records(values) and _has_keys(values):
            fields = self._of_columns(_transposed(values), f"{key}.")
            return fields.to_struct_array().combine_chunks()
        try:
            return _arrays.value_column(name, values)
        except InvalidInputError as error:
            # Java must not miss a column of vectors, and take another one in its place.
            if error.__cause__ is None or (self._seeks_vector and any(map(_is_vector, values))):
                raise
            self.faults[key] = str(error)
            return pa.nulls(len(values), pa.binary())


def _is_records(data: object) -> bool:
    """Whether it is a list of dicts, some of which may be missing."""
    return isinstance(data, list | tuple) and all(
        isinstance(row, Mapping) or _scalars.plain(row) is None for row in data
    )


def _has_keys(records: Iterable[object]) -> bool:
    return any(isinstance(row, Mapping) and row for row in records)


def _transposed(records: Iterable[object]) -> list[tuple[object, list[object]]]:
    """A key that a row lacks is null there."""
    rows = [row if isinstance(row, Mapping) else {} for row in records]
    keys = dict.fromkeys(key for row in rows for key in row)
    return [(key, [row.get(key) for row in rows]) for key in keys]


def _is_vector(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(isinstance(each, float | np.floating) for each in value)
    return getattr(value, "ndim", 0) > 0
