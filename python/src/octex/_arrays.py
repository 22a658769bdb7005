"""Turns users' vectors and ids into NumPy and Arrow, or says what is wrong with them."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from octex._errors import InvalidInputError

Ids = Iterable[int] | Iterable[str]

_ONE_COLUMN = "is a table; give one of its columns"


def is_table(values: object) -> bool:
    """Of pandas, polars, Arrow or Spark."""
    return hasattr(type(values), "columns")


def refuse_table(name: str, values: object) -> None:
    """Iterating over a pandas table gives its columns' names, which could pass for values."""
    if is_table(values):
        raise InvalidInputError(f"{name} {_ONE_COLUMN}")


def numbers(name: str, values: object) -> NDArray[Any]:
    """One vector or a matrix, of any real type and layout, or a column with a vector a row."""
    if np.ma.is_masked(values):
        raise InvalidInputError(f"{name} has masked values")
    try:
        array = np.asarray(values)
        if array.dtype == object and array.ndim in (1, 2):
            array = np.array(array.tolist())
    except ValueError as error:
        fault = _ONE_COLUMN if is_table(values) else "has vectors that differ in length"
        raise InvalidInputError(f"{name} {fault}") from error
    if array.dtype.kind in "US":
        raise InvalidInputError(f"{name} holds text; give the vectors that your model makes of it")
    if is_table(values) and array.ndim > 2:
        raise InvalidInputError(f"{name} {_ONE_COLUMN}")
    if array.dtype.kind not in "fiu":
        # Such as bfloat16, which NumPy knows only through another package.
        if array.dtype.kind != "V" or not np.can_cast(array.dtype, np.float32):
            raise InvalidInputError(f"{name} must hold real numbers, not {array.dtype}")
        array = array.astype(np.float32)
    if array.ndim not in (1, 2) or array.shape[-1] == 0:
        raise InvalidInputError(
            f"{name} must be a vector or have one in each row, but its shape is {array.shape}"
        )
    return array


def vector_column(matrix: NDArray[Any]) -> pa.FixedSizeListArray:
    """It shares the matrix's memory, where that has Arrow's layout."""
    dtype = np.float64 if matrix.dtype.itemsize > 8 else matrix.dtype.newbyteorder("=")
    flat = np.ascontiguousarray(matrix, dtype).reshape(-1)
    return pa.FixedSizeListArray.from_arrays(pa.array(flat), matrix.shape[1])


def id_column(name: str, ids: object) -> pa.Array:
    """Integers or strings. A float is refused, since it may have been rounded."""
    refuse_table(name, ids)
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise InvalidInputError(f"{name} must be a collection of ids, such as [{ids!r}]")
    column = value_column(name, ids)
    if len(column) == 0:
        return pa.array([], pa.string())
    if column.null_count:
        raise InvalidInputError(f"{name} has a missing value")
    if not (pa.types.is_integer(column.type) or column.type in (pa.string(), pa.large_string())):
        raise InvalidInputError(f"{name} must hold integers or strings, not {column.type}")
    return column


def id_set(name: str, ids: object) -> pa.Array:
    """Ids whose order means nothing, so that a set will do too."""
    return id_column(name, list(ids) if isinstance(ids, set | frozenset) else ids)


def value_column(name: str, values: object) -> pa.Array:
    """A list, an array or a series as one Arrow array, with no dictionary."""
    refuse_table(name, values)
    if isinstance(values, set | frozenset | Mapping):
        # A set would pair its values with the rows at random, and a dict would give its keys.
        raise InvalidInputError(f"{name} must be a list or an array, not a {type(values).__name__}")
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InvalidInputError(f"{name} must be a collection, not {type(values).__name__}")
    if hasattr(values, "to_arrow"):
        values = values.to_arrow()
    elif not isinstance(values, pa.Array | pa.ChunkedArray) and not hasattr(values, "dtype"):
        values = list(values)
    try:
        column = _arrow_array(values)
    except (pa.ArrowException, OverflowError, TypeError) as error:
        raise InvalidInputError(f"{name} must hold values of one type: {error}") from error
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    return column.cast(pa.large_string()) if str(column.type) == "string_view" else column


def _arrow_array(values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    try:
        column = pa.array(values)
    except OverflowError:
        return pa.array(values, pa.uint64())  # Arrow takes Python's integers to be signed.
    of_objects = str(getattr(values, "dtype", "object")) == "object"
    if of_objects and (pa.types.is_date(column.type) or pa.types.is_timestamp(column.type)):
        return _uncut_times(values, column)
    return column


def _uncut_times(values: Iterable[Any], column: pa.Array) -> pa.Array:
    """Arrow takes the type of the first value, and silently cuts the others to fit it."""
    valid = column.is_valid().to_pylist()
    times = [value for value, is_valid in zip(values, valid, strict=True) if is_valid]
    if (
        len({(isinstance(time, datetime), bool(getattr(time, "tzinfo", None))) for time in times})
        > 1
    ):
        raise TypeError("it mixes dates, times with a zone and times without")
    if any(getattr(time, "nanosecond", 0) for time in times):
        return pa.array(values, pa.timestamp("ns", column.type.tz))
    return column
