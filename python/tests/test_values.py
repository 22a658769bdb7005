"""A value is the same by every way in."""

import os
import random
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

import octex
from octex import _arrays, _inputs, _json

ROWS = 12
UTC = timezone.utc
Columns = dict[str, list[Any]]

TYPES = {
    "flag": pa.bool_(),
    "count": pa.int64(),
    "price": pa.float64(),
    "score": pa.float32(),
    "cost": pa.decimal128(18, 2),
    "zip": pa.string(),
    "day": pa.date32(),
    "local": pa.timestamp("us"),
    "seen": pa.timestamp("us", "UTC"),
}


def columns(seed: int) -> Columns:
    """Each stored column lacks a value in two rows."""
    draw = random.Random(seed)
    makers: dict[str, Callable[[], object]] = {
        "flag": lambda: draw.random() < 0.5,
        "count": lambda: draw.randrange(2**60, 2**62),
        "price": lambda: draw.uniform(-100, 100),
        "score": lambda: np.float32(draw.random()),
        "cost": lambda: Decimal(draw.randrange(10 ** (seed % 10 + 3))).scaleb(-2),
        "zip": lambda: f"0{draw.randrange(9999)}é",
        "day": lambda: date(2030, 1, 1) + timedelta(draw.randrange(999)),
        "local": lambda: datetime(2030, 1, 1) + timedelta(microseconds=draw.randrange(10**13)),
        "seen": lambda: datetime.fromtimestamp(draw.uniform(0, 2e9), UTC),
    }
    made: Columns = {
        "id": [UUID(int=draw.getrandbits(128)) for _ in range(ROWS)],
        "vector": [[draw.randrange(99) / 4 for _ in range(4)] for _ in range(ROWS)],
    }
    for name, make in makers.items():
        missing = draw.sample(range(ROWS), 2)
        made[name] = [None if row in missing else make() for row in range(ROWS)]
    return made


def as_arrow(given: Columns) -> pa.Table:
    stored = {name: pa.array(given[name], kind) for name, kind in TYPES.items()}
    return pa.table({"id": list(map(str, given["id"])), "vector": given["vector"], **stored})


def as_numpy(given: Columns) -> dict[str, Any]:
    def masked(name: str) -> np.ndarray:
        filled = [type(max(filter(None, given[name])))(value or 0) for value in given[name]]
        return np.ma.array(filled, mask=[value is None for value in given[name]])

    return {
        **{name: np.array(values) for name, values in given.items()},
        "flag": masked("flag"),
        "count": masked("count"),
        "price": np.array(given["price"], ">f8"),
        "score": np.array(given["score"], np.float32),
        "zip": np.array(given["zip"], np.dtypes.StringDType(na_object=None)),
        "day": np.array(given["day"], "M8[D]"),
        "local": np.array(given["local"], "M8[us]"),
    }


def with_missing(given: Columns, missing: object) -> Columns:
    return {name: [missing if v is None else v for v in values] for name, values in given.items()}


def records(given: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]


class Stream:
    """A table of any library that has Arrow's protocol."""

    def __init__(self, table: pa.Table) -> None:
        self.__arrow_c_stream__ = table.__arrow_c_stream__


class Dataset:
    """As Hugging Face's, which has none of the protocols."""

    column_names = ()

    def __init__(self, table: pa.Table, kind: str | None) -> None:
        self._table, self.format = table, {"type": kind}

    def with_format(self, kind: str) -> pa.Table:
        assert self.format["type"] != "custom"
        return self._table

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(records(as_numpy(self._table.to_pydict())))


class Tensor:
    """As PyTorch's, which gives NumPy neither gradients nor bfloat16."""

    def __init__(self, values: object, *, tracked: bool = True, size: int = 2) -> None:
        self._values, self._tracked, self._size = np.asarray(values), tracked, size
        self.ndim = self._values.ndim

    def detach(self) -> "Tensor":
        return Tensor(self._values, tracked=False, size=self._size)

    def cpu(self) -> "Tensor":
        return self

    def float(self) -> "Tensor":
        return Tensor(self._values, tracked=self._tracked, size=4)

    def is_floating_point(self) -> bool:
        return self._values.dtype.kind == "f"

    def element_size(self) -> int:
        return self._size

    def __array__(self, *arguments: object, **named: object) -> np.ndarray:
        if self._tracked or (self.is_floating_point() and self._size == 2):
            raise RuntimeError("not for NumPy")
        return self._values


class Packed:
    """An array that has only DLPack."""

    def __init__(self, values: object) -> None:
        self._values = np.asarray(values)

    def __dlpack__(self, **named: Any) -> object:
        return self._values.__dlpack__(**named)


FORMS: dict[str, Callable[[Columns], object]] = {
    "dict": dict,
    "dict with NaN": lambda given: with_missing(given, float("nan")),
    "dict with NA": lambda given: with_missing(given, pd.NA),
    "dict with NaT": lambda given: with_missing(given, pd.NaT),
    "records": records,
    "sparse records": lambda given: (
        {name: value for name, value in row.items() if value is not None} for row in records(given)
    ),
    "NumPy": as_numpy,
    "NumPy's scalars": lambda given: records(as_numpy(given)),
    "pandas objects": lambda given: pd.DataFrame(with_missing(given, np.nan), dtype=object),
    "pandas": lambda given: as_arrow(given).to_pandas(integer_object_nulls=True),
    "pandas on Arrow": lambda given: as_arrow(given).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda given: pl.from_arrow(as_arrow(given)),
    "polars objects": lambda given: pl.from_arrow(as_arrow(given)).with_columns(
        id=pl.Series(given["id"], dtype=pl.Object)
    ),
    "polars series": lambda given: pl.from_arrow(as_arrow(given)).to_dict(),
    "lazy": lambda given: pl.from_arrow(as_arrow(given)).lazy(),
    "Arrow": as_arrow,
    "stream": lambda given: Stream(as_arrow(given)),
    "dataset": lambda given: Dataset(as_arrow(given), None),
    "transformed dataset": lambda given: Dataset(as_arrow(given), "custom"),
}


@pytest.fixture(scope="module")
def built(spark: SparkSession, tmp_path_factory: pytest.TempPathFactory) -> Path:
    index = tmp_path_factory.mktemp("values") / "index"
    octex.build(records(as_numpy(columns(0))), index, columns=[*TYPES], engine="cpu")
    return index


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reaches_java_alike(form: str) -> None:
    for seed in range(4):
        given = columns(seed)
        table, expected = _inputs.rows("data", FORMS[form](given)).source, as_arrow(given)
        for name in expected.column_names:
            assert table[name].to_pylist() == expected[name].to_pylist()
        for name in TYPES.keys() - {"zip"}:
            assert table[name].type == TYPES[name]


def test_an_upserted_value_comes_back_and_matches_as_a_parameter(built: Path) -> None:
    forms = ["dict with NaN", "NumPy", "pandas objects", "lazy", "stream"]
    given = {form: columns(seed) for seed, form in enumerate(forms, 1)}
    for form, rows in given.items():
        assert octex.upsert(built, FORMS[form](rows)).ignored_columns == []
    with octex.open(built, engine="cpu", audits=False) as index:
        for rows in [columns(0), *given.values()]:
            own = {"allow": rows["id"], "k": ROWS, "recall": 1}
            hits = index.search(rows["vector"][0], select=[*TYPES], **own).to_arrow()
            found = hits.sort_by("id").select(["id", *TYPES]).to_pylist()
            assert found == as_arrow(rows).sort_by("id").drop_columns("vector").to_pylist()

        for name in TYPES:
            returned = hits[name].drop_null()
            expected = {row["id"] for row in found if row[name] == returned[0].as_py()}
            arrays = [returned, returned.to_numpy(), returned.to_pandas(), pl.from_arrow(returned)]
            for values in arrays if name != "seen" else [returned, *arrays[2:]]:
                for passed in ({"params": {"v": values[0]}}, {"query_params": {"v": values[:1]}}):
                    same = index.search(rows["vector"][0], where=f"`{name}` = :v", **own, **passed)
                    assert set(same.ids) == expected, (name, passed)
        for name, value in (("day", pd.Timestamp(2031, 1, 1)), ("cost", Decimal("50000.005"))):
            bound = value.date() if name == "day" else value
            expected = {row["id"] for row in found if row[name] is not None and row[name] > bound}
            above = index.search(
                rows["vector"][0], where=f"{name} > :v", params={"v": value}, **own
            )
            assert set(above.ids) == expected != set()
        for missing in (None, np.nan, pd.NA, pd.NaT, np.ma.masked, Tensor(np.nan)):
            for passed in ({"params": {"v": missing}}, {"query_params": {"v": [missing]}}):
                assert index.search(rows["vector"][0], where="price < :v", **passed).ids.size == 0


def test_changes_say_what_they_passed_over(spark: SparkSession, built: Path) -> None:
    rows = columns(30)
    mixed = pd.DataFrame({**rows, "note": [1, "a"] * (ROWS // 2)}, dtype=object)
    assert octex.upsert(built, mixed.set_index("id").iloc[[0, 1, 5]]).ignored_columns == ["note"]
    with pytest.raises(octex.InvalidInputError, match=r"data\['zip'\].* mixes numbers, strings"):
        octex.upsert(built, mixed.assign(zip=mixed["note"]))
    assert octex.upsert(built, []).rows == 0

    deleted = octex.delete(built, rows["id"][:5])
    assert (deleted.ids, deleted.absent) == (5, 3)
    nothing = spark.createDataFrame([], "id long, vector array<float>")
    assert octex.join(nothing, built).collect() == []


@pytest.mark.parametrize(
    "values",
    [
        [date(2030, 1, 1), datetime(2030, 1, 1, 8)],
        [datetime(2030, 1, 1, tzinfo=UTC), datetime(2030, 1, 1, 8)],
        [date(2030, 1, 1), 5],
        [1.5, True],
        [2**60 + 1, 0.5],
        [np.int64(2**60 + 1), np.float32(0.5)],
    ],
)
def test_no_value_is_cut_to_fit_another(values: list[object]) -> None:
    given = {"id": [1, 2], "vector": np.eye(2), "x": values}
    frame = pd.DataFrame({**given, "vector": list(np.eye(2)), "x": pd.Series(values, dtype=object)})
    for data in (given, records(given), frame):
        assert "must hold values of one type" in _inputs.rows("data", data).faults["x"]
    assert "m.x" in _inputs.rows("data", {"m": [{"x": value} for value in values]}).faults
    with pytest.raises(octex.InvalidInputError, match="doc_id"):
        _inputs.rows("data", {"doc_id": values, "vector": np.eye(2)})


def test_tensors_are_vectors_ids_and_scalars() -> None:
    matrix, ids = np.eye(2, dtype=np.float32), np.array([2**62, 7])
    for wrap in (Tensor, Packed):
        for vectors, own in ((wrap(matrix), wrap(ids)), ([*map(wrap, matrix)], [*map(wrap, ids)])):
            expected = {"id": ids.tolist(), "vector": matrix.tolist()}
            assert _inputs.rows("data", vectors, own).source.to_pydict() == expected
            assert (
                _inputs.rows("data", {"id": own, "vector": vectors}).source.to_pydict() == expected
            )
    tenth = np.float32(0.1)
    for scalar in (tenth, pa.scalar(tenth), Tensor(tenth)):
        assert _json.dumps({"p": _json.parameters({"v": [scalar]}), "r": scalar}) == (
            '{"p": {"v": [0.10000000149011612]}, "r": 0.10000000149011612}'
        )


def test_masked_values_are_never_searched() -> None:
    rows = list(np.ma.masked_equal(np.eye(2), 1))
    for queries in (rows, pd.Series(rows), list(rows[0])):
        with pytest.raises(octex.InvalidInputError, match="masked"):
            _arrays.numbers("queries", queries)
    column = _inputs.rows("data", {"vector": rows}).source["vector"]
    assert column.to_pylist() == [[None, 0], [0, None]]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Java needs the file's name")
def test_a_killed_writer_leaves_no_rows(tmp_path: Path) -> None:
    program = (
        "import os, octex._jvm\n"
        "octex._jvm.bridge = lambda name: os.kill(os.getpid(), 9)\n"
        "octex.upsert('index', [[1.0]], ids=[1], delete_ids=[2])"
    )
    killed = subprocess.run([sys.executable, "-c", program], env={**os.environ, "TMPDIR": tmp_path})
    assert killed.returncode == -signal.SIGKILL
    assert list(tmp_path.iterdir()) == []
