"""One Spark session, one index and one server for all tests, which run on the installed wheel."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

import octex

CHECKOUT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("octex"))
TOKEN = "0123456789abcdef"

ROWS = 1500
VECTORS = np.random.default_rng(1).integers(0, 100, (ROWS, 16)).astype(np.float32)
FIRST_ID = 2**62
"""Ids that a float would round."""
TABLE = pa.table(
    {
        "id": FIRST_ID + np.arange(ROWS),
        "vector": list(VECTORS),
        "tenant": [f"t{row % 3}" for row in range(ROWS)],
        "price": pa.array([Decimal(row).scaleb(-2) for row in range(ROWS)], pa.decimal128(6, 2)),
        "serial": [None if row % 2 else 2**60 + row + 1 for row in range(ROWS)],
        "day": [date(2030, 1, 1) + timedelta(row) for row in range(ROWS)],
        "seen": [datetime.fromtimestamp(row, timezone.utc) for row in range(ROWS)],
        "tags": [["é😀", None][: row % 3] for row in range(ROWS)],
        "distance": np.arange(ROWS, dtype=np.float32) / 10,
    }
)
COLUMNS = TABLE.column_names[2:]


@contextmanager
def serving(index: object, *flags: str) -> Iterator[str]:
    """The URL of a server on a free port of loopback."""
    command = [COMMAND, "serve", f"--index={index}", "--port=0", "--engine=cpu", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = ""
            while "serving build" not in log:
                line = server.stderr.readline()
                assert line, log
                log += line
            yield re.search(r"http://\S+", log)[0]
        finally:
            server.kill()


@pytest.fixture(scope="session")
def spark() -> Iterator[SparkSession]:
    """As users have it: started without the jar."""
    os.environ["PYSPARK_PYTHON"] = sys.executable
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture(scope="session")
def shop(spark: SparkSession, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The index of TABLE, which no test changes."""
    index = tmp_path_factory.mktemp("shop") / "index"
    octex.build(TABLE, index, columns=COLUMNS, label="v1", engine="cpu")
    return index


@pytest.fixture(scope="session")
def local(shop: Path) -> Iterator[octex.LocalIndex]:
    with octex.open(shop, engine="cpu", audits=False) as index:
        yield index


@pytest.fixture(scope="session")
def url(shop: Path) -> Iterator[str]:
    """Its limits are low, so that a search of all rows takes several requests."""
    token = shop.with_name("token")
    token.write_text(TOKEN)
    limits = ["--max-hits=4000", "--max-request-bytes=60000"]
    with serving(shop, "--no-audit", f"--token-file={token}", *limits) as address:
        yield address


@pytest.fixture(scope="session")
def remote(url: str) -> Iterator[octex.RemoteIndex]:
    with octex.connect(url, token=TOKEN) as index:
        yield index


@pytest.fixture(params=["local", "remote"])
def index(request: pytest.FixtureRequest) -> octex.Index:
    return request.getfixturevalue(request.param)
