"""Builds an index with Spark."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from octex import _arrays, _columns, _inputs, _jobs, _spark
from octex._errors import OctexError
from octex._inputs import Engine, Location


@dataclass(frozen=True)
class BuildReport:
    """How a build ended."""

    outcome: Literal["published", "unchanged", "rejected", "stored", "held", "superseded"]
    """Only the first makes another build live. The last two come in a `BuildHeldError`."""
    reasons: list[str]
    """Why it is not live."""
    build: str
    rows: int
    skipped_rows: int
    skipped_list: str | None
    """The file that lists the bad rows that were skipped."""
    hidden_rows: int
    """Those of its rows that the stored deletes hide."""
    id_column: str | None
    """None if the ids are the rows' positions."""
    vector_column: str | None
    settled_upserts: int
    """The ids whose upserts the data takes over."""
    overwritten_upserts: int
    """Those of them for which the data has another row, or none."""
    remaining_upserts: int
    left_behind_upserts: int
    """The ids that are hidden, since the build cannot use their last upsert."""
    lost_upserts: list[str]
    """What the build cannot take over, such as another model's upserts, in a line each."""


class BuildHeldError(OctexError):
    """The build is stored, but did not go live. `report.reasons` says why."""

    def __init__(self, report: BuildReport) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"build {self.report.build} is held back: {'; '.join(self.report.reasons)}"


def build(
    data: object,
    index: Location,
    *,
    ids: _arrays.Ids | None = None,
    id_column: str | None = None,
    vector_column: str | None = None,
    columns: Sequence[str] | None = None,
    metric: Literal["l2", "cosine", "ip"] | None = None,
    label: str = "",
    target_recall: float | None = None,
    queries: object = None,
    input_as_of: datetime | str | None = None,
    publish: bool = True,
    engine: Engine = "auto",
    shards: int | None = None,
    gpu_memory: int | None = None,
    float32: bool = False,
    max_bad_rows: int = 0,
    hadoop: Mapping[str, str] | None = None,
    progress: bool = True,
) -> BuildReport:
    """Builds an index and makes it the live version.

    It runs in the active Spark session, or else in a local Spark, whose Java process waits a minute
    for the next build.

    Args:
        data: A matrix with a vector in each row; a pandas, polars, Arrow or Hugging Face table;
            a dict of columns or a list of dicts; a file, a folder or a glob; or a Spark DataFrame.
        index: A folder on any Hadoop file system, such as `s3a://bucket/index`.
        ids: For a matrix, an integer, string or UUID for each row. By default, its position.
        id_column: The column of ids, where it is not obvious. "" asks for positions.
        vector_column: The column of vectors, where it is not obvious.
        columns: The columns to store with each id, for `where` and `select`.
        metric: By default, the one that the input's file states, or else "l2".
        label: Names the embedding model. A build with a new label is held.
        target_recall: The recall that searches get unless they ask for another; 0.99 by default.
        queries: Typical queries, as a head start, in any form that `data` may have.
        input_as_of: The data has every upsert made before this time: one with a zone, the build's
            "start", or so long before that, as in "start-6h".
        publish: False stores the build, for `octex promote` to make live.
        engine: "auto" is the GPU if the executors have one.
        shards: By default, as few as fit `gpu_memory`.
        gpu_memory: The bytes of the smallest GPU that builds or serves a shard; 64 GiB by default.
        float32: Stores the vectors as float32, even where a smaller type would do.
        max_bad_rows: How many bad rows to skip before the data is refused.
        hadoop: Settings of the file system. A Spark session has its own.
        progress: Whether to show the stages.

    Raises:
        BuildHeldError: The build is stored, but someone should look at it before it goes live.
    """
    target = _inputs.location("index", index)
    rows = _inputs.rows("data", data, ids, id_column, vector_column)
    if rows.in_memory:
        _columns.check("data", rows.source, "columns", columns)
    typical = None if queries is None else _inputs.rows("queries", queries)
    with ExitStack() as stack:
        jobs = stack.enter_context(_spark.jobs_for(data, queries, hadoop=hadoop))
        source = stack.enter_context(_spark.readable(rows))
        query_source = stack.enter_context(_spark.readable(typical)) if typical else None
        sources = [(rows, source), (typical, query_source)]
        arguments = _jobs.arguments(
            index=target,
            id_column=rows.id_column,
            vector_column=rows.vector_column,
            columns=_inputs.names(columns),
            metric=metric,
            label=label,
            target_recall=target_recall,
            input_as_of=input_as_of,
            publish=publish,
            engine=engine,
            shards=shards,
            gpu_memory=gpu_memory,
            float32=float32,
            max_bad_rows=max_bad_rows,
            hadoop=hadoop,
            temporary=[path for given, path in sources if given and given.in_memory],
        )
        job = jobs.build(source, query_source, arguments)
        report = BuildReport(**json.loads(_jobs.result(job, progress=progress)))
    if report.outcome in ("held", "superseded"):
        raise BuildHeldError(report)
    return report
