"""Arguments as the JSON that Java and a server take."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal

import numpy as np
import pyarrow as pa

from octex import _arrays
from octex._errors import InvalidInputError


def dumps(fields: Mapping[str, object]) -> str:
    """A field that is None is left out, so that it gets its default."""
    given = {name: value for name, value in fields.items() if value is not None}
    return json.dumps(given, default=_plain)


def _plain(value: object) -> object:
    """The index reads a string as the type of the column that it is compared with."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, np.datetime64):
        return None if np.isnat(value) else str(value)
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, pa.Scalar):
        return value.as_py()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes) and not _arrays.is_table(value):
        return list(value)
    raise InvalidInputError(f"an argument or parameter cannot be of type {type(value).__name__}")
