"""Nearest-neighbor search for GPUs, with filters, upserts and joins on Spark.

>>> octex.build(vectors, "my-index", ids=ids, metric="cosine")
>>> with octex.open("my-index") as index:
...     hits = index.search(queries, k=10)
"""

from octex._build import BuildHeldError, BuildReport, build
from octex._changes import DeleteReport, UpsertReport, delete, upsert
from octex._client import RemoteIndex, connect
from octex._errors import (
    ForkError,
    IndexNotFoundError,
    InvalidInputError,
    LabelMismatchError,
    OctexError,
    ServerError,
    SetupError,
    StorageError,
)
from octex._hits import Hits
from octex._index import Index
from octex._installation import jar
from octex._join import join
from octex._local import LocalIndex, open

__all__ = [
    "BuildHeldError",
    "BuildReport",
    "DeleteReport",
    "ForkError",
    "Hits",
    "Index",
    "IndexNotFoundError",
    "InvalidInputError",
    "LabelMismatchError",
    "LocalIndex",
    "OctexError",
    "RemoteIndex",
    "ServerError",
    "SetupError",
    "StorageError",
    "UpsertReport",
    "build",
    "connect",
    "delete",
    "jar",
    "join",
    "open",
    "upsert",
]
