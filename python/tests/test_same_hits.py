"""Python, HTTP, SQL and the command line return the same hits at equal effort."""

import json
import subprocess
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
from pyspark.sql import SparkSession

import octex
from conftest import COMMAND, serving

RANDOM = np.random.default_rng(2)
BASIS = RANDOM.normal(size=(14, 128))
QUERIES = (RANDOM.normal(size=(400, 14)) @ BASIS).astype(np.float32)
ROWS = 6000
RECALL = 0.9


@pytest.fixture(scope="module")
def shop(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Large enough to walk, and calibrated, so that searches without audits have a low effort."""
    index = tmp_path_factory.mktemp("walks") / "index"
    vectors = (RANDOM.normal(size=(ROWS, 14)) @ BASIS).astype(np.float32)
    table = {"id": range(ROWS), "vector": vectors, "price": np.arange(ROWS) / 100}
    octex.build(table, index, columns=["price"], queries=QUERIES[:200], engine="cpu")
    return index


@pytest.fixture(scope="module")
def local(shop: Path) -> Iterator[octex.Index]:
    with octex.open(shop, engine="cpu", audits=False) as index:
        yield index


@pytest.fixture(scope="module")
def url(shop: Path) -> Iterator[str]:
    with serving(shop, "--no-audit") as address:
        yield address


@pytest.fixture(scope="module")
def remote(url: str) -> Iterator[octex.Index]:
    with octex.connect(url) as index:
        yield index


@pytest.fixture(scope="module")
def sql(spark: SparkSession, shop: Path) -> SparkSession:
    """A session with the extension, whose jar the build has added to the shared one."""
    jvm = spark._jvm
    builder = jvm.org.apache.spark.sql.classic.SparkSession.builder()
    session = builder.withExtensions(jvm.io.octex.builder.sql.OctexExtensions()).create()
    return SparkSession(spark.sparkContext, session)


def pairs(rows: list) -> list:
    return [(list(row["ids"]), list(row["distances"])) for row in rows]


@pytest.mark.parametrize("where", [None, "price >= 0.5"])
def test_every_way_in_gives_the_same_hits(
    where: str | None,
    sql: SparkSession,
    shop: Path,
    local: octex.Index,
    remote: octex.Index,
    url: str,
    tmp_path: Path,
) -> None:
    options = {"recall": RECALL} | ({"where": where} if where else {})

    def in_python(index: octex.Index, **given: object) -> list:
        hits = index.search(QUERIES, k=10, **given)
        return list(zip(hits.ids.tolist(), hits.distances.tolist(), strict=True))

    expected = in_python(local, **options)
    assert expected != in_python(local, recall=1), "the options must matter"
    assert in_python(remote, **options) == expected

    connection = HTTPConnection(url.removeprefix("http://"))
    body = json.dumps({"vectors": QUERIES.tolist(), "k": 10, **options})
    headers = {"Content-Type": "application/json"}
    connection.request("POST", "/search", body, headers)
    assert pairs(json.load(connection.getresponse())["results"]) == expected
    connection.close()

    file = tmp_path / "queries.parquet"
    pa.parquet.write_table(pa.table({"id": range(len(QUERIES)), "vector": list(QUERIES)}), file)
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [COMMAND, "search", f"--index={shop}", f"--queries={file}", "--no-audit", *flags]
    subprocess.run([*command, f"--output={tmp_path / 'hits.parquet'}"], check=True)
    assert pairs(pa.parquet.read_table(tmp_path / "hits.parquet").to_pylist()) == expected

    frame = sql.read.parquet(str(file))
    joined = octex.join(frame, shop, k=10, audit=False, **options)
    assert pairs(joined.orderBy("query").collect()) == expected

    frame.createOrReplaceTempView("queries")
    named = ", ".join(f"{name} => {value!r}" for name, value in options.items())
    call = f"octex_search('{shop}', TABLE(queries), 10, audit => false, {named})"
    assert pairs(sql.sql(f"SELECT * FROM {call} ORDER BY query").collect()) == expected
