"""Builds, upserts and deletes from each form of input."""

import os
import pickle
import shutil
import signal
import threading
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pyspark.sql import SparkSession

import octex
from conftest import FIRST_ID, TABLE, VECTORS

FEW = VECTORS[:20]


def test_every_form_of_the_same_rows_is_the_same_build(spark: SparkSession, tmp_path: Path) -> None:
    ids = [f"é{row}" for row in range(len(FEW))]
    frame = pl.DataFrame({"id": ids, "vector": FEW})
    file, index = tmp_path / "rows.parquet", tmp_path / "index"
    frame.write_parquet(file)
    typical = spark.createDataFrame([(query,) for query in (FEW + 1).tolist()], "v array<float>")
    first = octex.build(np.asfortranarray(FEW, ">f2"), index, ids=np.array(ids), queries=typical)
    assert (first.outcome, first.rows) == ("published", len(FEW))

    for data in (frame, spark.read.parquet(str(file)), file):
        octex.upsert(index, np.array([FEW[0], FEW[1] + 1]), ids=ids[:2])
        report = octex.build(data, index, queries=typical, input_as_of="start")
        assert (report.outcome, report.build) == ("unchanged", first.build)
        assert (report.settled_upserts, report.overwritten_upserts) == (2, 1)

    with octex.open(index) as opened:
        assert opened.search(FEW[:2], k=1).ids.tolist() == [["é0"], ["é1"]]
        assert str(opened.search(FEW[0], allow=[]).to_arrow()["id"].type) == "string"

    octex.upsert(index, FEW[:2] + 1, ids=ids[:2])
    with pytest.raises(octex.BuildHeldError, match="label") as held:
        octex.build(FEW, index, ids=ids, label="another model", input_as_of="start-6h")
    report = pickle.loads(pickle.dumps(held.value)).report
    assert (report.outcome, report.left_behind_upserts, report.settled_upserts) == ("held", 2, 0)


@pytest.mark.parametrize(
    ("data", "arguments", "cause"),
    [
        (FEW, {"ids": [1, 2]}, "ids has 2 value"),
        (FEW, {"ids": np.arange(20.0)}, "ids must hold integers or strings"),
        (FEW, {"ids": set(map(str, range(20)))}, "ids must be a list or an array, not a set"),
        (FEW, {"metric": "hamming"}, "metric must be one of l2, cosine, ip"),
        (FEW, {"shards": "2"}, "shards must be an integer"),
        (FEW, {"input_as_of": datetime(2030, 1, 1)}, "^input_as_of takes .* with its zone"),
        (FEW, {"hadoop": {"a": "b"}}, "a Spark session takes no hadoop"),
        (FEW, {"queries": FEW[:, :3]}, "a calibration query: .*dimension 3"),
        (TABLE, {"ids": range(3)}, "give id_column"),
        ({"id": range(20), "a": FEW, "b": FEW}, {}, "^data.* vector_column"),
        (np.where(FEW[7, 3] == FEW, np.nan, FEW), {}, "^data.*NaN"),
    ],
)
def test_a_mistake_names_its_argument(
    spark: SparkSession, tmp_path: Path, data: object, arguments: dict[str, object], cause: str
) -> None:
    with pytest.raises(octex.InvalidInputError, match=cause):
        octex.build(data, tmp_path / "index", **arguments)


def test_ctrl_c_stops_a_build(
    spark: SparkSession,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    caplog: pytest.LogCaptureFixture,
) -> None:
    """The signal comes while Python waits in a call to Spark's JVM, as it nearly always does."""
    ctrl_c = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    monkeypatch.setattr("octex._progress.Display.show", lambda *_: ctrl_c.ident or ctrl_c.start())
    vectors = np.random.default_rng(0).normal(size=(50_000, 16))
    with pytest.raises(KeyboardInterrupt):
        octex.build(vectors, tmp_path / "index")
    assert "KeyboardInterrupt" not in caplog.text
    with pytest.raises(octex.IndexNotFoundError):
        octex.open(tmp_path / "index", progress=False)


def test_upserts_and_deletes_reach_an_open_index(
    spark: SparkSession, shop: Path, tmp_path: Path
) -> None:
    copy = shutil.copytree(shop, tmp_path / "index")
    moved = TABLE.slice(0, 2).set_column(1, "vector", [list(VECTORS[:2] + 1000)])

    def nearest(vector: np.ndarray) -> int:
        index.refresh()
        return index.search(vector, k=1, recall=1).ids[0] - FIRST_ID

    with octex.open(copy, engine="cpu") as index:
        with pytest.raises(octex.InvalidInputError, match="label"):
            octex.upsert(copy, moved)
        with pytest.raises(octex.InvalidInputError, match="ids goes with data"):
            octex.upsert(copy, ids=[FIRST_ID], delete_ids=[])
        changes = {"label": "v1", "delete_ids": [FIRST_ID + 5], "writer": "test", "batch": 0}
        report = octex.upsert(
            copy, moved.slice(0, 1).to_pandas(integer_object_nulls=True), **changes
        )
        assert (report.rows, report.deletes, report.repeated) == (1, 1, False)
        assert octex.upsert(copy, moved.slice(0, 1), **changes).repeated
        assert nearest(VECTORS[1] + 1000) == 0 and nearest(VECTORS[5]) != 5

        assert octex.upsert(copy, spark.createDataFrame(moved), label="v1").rows == 2
        assert nearest(VECTORS[1] + 1000) == 1

        assert octex.upsert(copy, moved.slice(0, 0), label="v1").rows == 0
        assert octex.delete(copy, []) == octex.DeleteReport(None, 0, 0)
        assert octex.delete(copy, {FIRST_ID + 9}).ids == 1
        assert nearest(VECTORS[9]) != 9
    with pytest.raises(octex.InvalidInputError, match="closed"):
        index.search(FEW)
