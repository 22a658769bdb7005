"""A search in this process and one through a server behave alike."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import octex
from conftest import COLUMNS, FIRST_ID, ROWS, TABLE, VECTORS
from octex._arrays import value_column

QUERIES = VECTORS[:6] + 1


def test_exact_hits_are_those_of_numpy(index: octex.Index) -> None:
    hits = index.search(VECTORS + 1, k=7, recall=1)
    for query in (0, 700, ROWS - 1):
        distances = ((VECTORS - (VECTORS[query] + 1)) ** 2).sum(axis=1)
        assert hits.distances[query].tolist() == np.sort(distances)[:7].tolist()
        assert distances[hits.ids[query] - FIRST_ID].tolist() == hits.distances[query].tolist()
    assert (hits.ids.shape, hits.ids.dtype, len(hits)) == ((ROWS, 7), np.int64, ROWS)
    assert (hits.build, hits.label) == (index.version()["build"], "v1")


@pytest.mark.parametrize(
    "queries",
    [
        *(QUERIES.astype(dtype) for dtype in ("f2", "f8", ">f4", np.longdouble, "u1", "i8")),
        np.asfortranarray(QUERIES),
        np.repeat(QUERIES, 2, axis=1)[:, ::2],
        QUERIES[::-1].copy()[::-1],
        np.frombuffer(b"\0" + QUERIES.tobytes(), "f4", offset=1).reshape(QUERIES.shape),
        QUERIES.tolist(),
        pd.Series(list(QUERIES)),
        pd.DataFrame(QUERIES),
        pl.Series(QUERIES),
        pa.array(list(QUERIES)),
    ],
    ids=lambda queries: type(queries).__name__,
)
def test_any_type_order_and_stride_works(index: octex.Index, queries: object) -> None:
    assert np.array_equal(index.search(queries).distances, index.search(QUERIES).distances)


def test_one_vector_and_no_vector(index: octex.Index) -> None:
    assert index.search(QUERIES[2], k=3).ids.tolist() == index.search(QUERIES, k=3).ids[2].tolist()
    assert index.search(QUERIES[:0], k=3, select="tags").to_arrow().num_rows == 0
    assert index.search(QUERIES[:0], k=3).ids.shape == (0, 3)


def test_no_filler_can_be_taken_for_an_id(index: octex.Index) -> None:
    hits = index.search(
        VECTORS[:3], k=3, where="price < :p", query_params={"p": [0, 0.015, 0.015]}, select="tenant"
    )
    assert hits.counts.tolist() == [0, 2, 2]
    assert hits.ids[:2].tolist() == [[None] * 3, [FIRST_ID + 1, FIRST_ID, None]]
    assert hits.columns["tenant"][1].tolist() == ["t1", "t0", None]
    assert np.isnan(hits.distances).sum(axis=1).tolist() == [3, 1, 1]
    assert hits.to_pandas()["query"].tolist() == [1, 1, 2, 2]
    assert index.search(VECTORS[0], allow=[]).ids.tolist() == []


def test_columns_come_back_exactly(index: octex.Index) -> None:
    hits = index.search(ids=TABLE["id"], k=1, recall=1, select=COLUMNS)
    assert hits.to_arrow().column_names[-1] == "columns.distance"
    for name in COLUMNS:
        assert hits.columns[name][:, 0].tolist() == TABLE[name].to_pylist()
    assert hits.to_pandas()["serial"][:2].tolist() == [2**60 + 1, None]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("price", Decimal("0.04")),
        ("price", 0.04),
        ("serial", np.int64(2**60 + 5)),
        ("day", date(2030, 1, 5)),
        ("day", np.datetime64("2030-01-05")),
        ("seen", datetime.fromtimestamp(4, timezone.utc)),
        ("seen", pd.Timestamp("1970-01-01 01:00:04+01:00")),
        ("distance", np.float32(4) / 10),
    ],
)
def test_a_parameter_keeps_its_value(index: octex.Index, column: str, value: object) -> None:
    for where, given in [
        ("= :v", {"params": {"v": value}}),
        ("IN :v", {"params": {"v": {value}}}),
        ("= query.v", {"query_params": {"v": np.array([value])}}),
    ]:
        hits = index.search(QUERIES[0], where=f"{column} {where}", **given)
        assert hits.ids.tolist() == [FIRST_ID + 4]


def test_a_list_of_times_keeps_its_nanoseconds() -> None:
    times = [pd.Timestamp(1000, tz="UTC"), None, pd.Timestamp(1001, tz="UTC")]
    assert value_column("times", times).cast(pa.int64()).to_pylist() == [1000, None, 1001]


def test_each_query_keeps_its_own_id_and_parameter(index: octex.Index) -> None:
    tenants = TABLE["tenant"].to_pandas().astype("category")
    hits = index.search(
        VECTORS,
        ids=TABLE["id"],
        exclude_self=True,
        where="tenant = :t",
        query_params={"t": tenants},
    )
    rows = hits.ids - FIRST_ID
    own = np.arange(ROWS)[:, None]
    assert (rows % 3 == own % 3).all() and (rows != own).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"queries": None}, "give queries"),
        ({"queries": QUERIES[:, :5]}, "dimension 5, but the index has 16"),
        ({"queries": np.where(np.arange(ROWS)[:, None] == 1234, np.nan, VECTORS)}, "query 1234"),
        ({"queries": QUERIES.astype("f8") * 1e300}, "query 0"),
        ({"queries": QUERIES.astype(complex)}, "queries must hold real numbers"),
        ({"queries": np.ma.masked_less(QUERIES, 50)}, "queries has masked values"),
        ({"queries": [[1, 2], [3]]}, "differ in length"),
        ({"queries": QUERIES[None]}, r"its shape is \(1, 6, 16\)"),
        ({"k": 2.0}, "k must be an integer"),
        ({"where": "colour = 1"}, "colour"),
        ({"where": "price = :p"}, "neither params nor query_params has 'p'"),
        ({"where": "price = :p", "params": {"p": object()}}, "cannot be of type object"),
        ({"where": "price = :p", "query_params": {"p": [1]}}, r"query_params\['p'\] has 1 value"),
        ({"max_distance": "near"}, "max_distance must be a number"),
        ({"exclude_self": True}, "exclude_self needs"),
        ({"allow": [1.5]}, "allow must hold integers or strings"),
        ({"deny": "17"}, "deny must be a collection"),
        ({"queries": None, "ids": [7]}, "7"),
        ({"queries": TABLE.select(["id", "vector"]).to_pandas()}, "queries is a table"),
        ({"queries": TABLE.select(["vector"]).to_pandas()}, "queries is a table"),
        ({"queries": "boots"}, "queries holds text"),
        ({"where": "price < :p", "params": [1]}, "params must be a dict"),
        (
            {"query_params": {"t": [date(2030, 1, 1), datetime(2030, 1, 1, 8)] * 3}},
            "mixes dates, times",
        ),
        ({"deny": pd.DataFrame({"id": [FIRST_ID]})}, "deny is a table"),
        ({"allow": TABLE.select(["id"])}, "allow is a table"),
        ({"ids": set(range(6)), "exclude_self": True}, "ids must be a list or an array, not a set"),
        ({"where": "tenant IN :t", "params": {"t": pd.DataFrame({"t": ["t1"]})}}, "type DataFrame"),
        ({"where": "price < :p", "query_params": [1] * 6}, "query_params must be a dict"),
        (
            {"where": "price < :p", "query_params": pd.DataFrame({"p": [9] * 6}).to_dict()},
            "must be a list or an array, not a dict",
        ),
        ({"where": "price < :maxDistance"}, ":maxDistance, .* query_params has 'maxDistance'"),
        (
            {
                "queries": VECTORS,
                "k": 1000,
                "where": "price < :p",
                "query_params": {"p": np.where(np.arange(ROWS) == 1234, "cheap", "0")},
            },
            "for query 1234,",
        ),
    ],
)
def test_a_mistake_names_its_argument(
    index: octex.Index, arguments: dict[str, object], cause: str
) -> None:
    with pytest.raises(octex.InvalidInputError, match=cause):
        index.search(**{"queries": QUERIES, **arguments})


def test_a_set_of_ids_and_a_table_of_parameters_will_do(index: octex.Index) -> None:
    each = pd.DataFrame({"t": ["t1", "t2"]})
    allowed = {FIRST_ID + row for row in range(3)}
    hits = index.search(QUERIES[:2], k=1, allow=allowed, where="tenant = :t", query_params=each)
    assert (hits.ids - FIRST_ID).tolist() == [[1], [2]]


def test_another_models_label_is_refused(index: octex.Index) -> None:
    with pytest.raises(octex.LabelMismatchError, match="'v1'"):
        index.search(QUERIES, label="v2")


def test_an_index_is_not_pickled(index: octex.Index) -> None:
    with pytest.raises(octex.InvalidInputError, match="open or connect there"):
        pickle.dumps(index)


def test_threads_get_their_own_hits(index: octex.Index) -> None:
    def nearest(row: int) -> int:
        return index.search(VECTORS[row], k=1, recall=1).ids[0] - FIRST_ID

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(nearest, range(200))) == list(range(200))
