"""Reaches OctEx in Spark's JVM: that of the user's session, or else one that lasts for a call."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from octex import _inputs, _installation
from octex._errors import InvalidInputError, SetupError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_BRIDGE = "io.octex.python.SparkJobs"


@dataclass(frozen=True)
class Spark:
    """The Java side's entry points, and the user's session if there is one."""

    jobs: Any
    session: SparkSession | None

    def check_settings(self, hadoop: object) -> None:
        if self.session and hadoop:
            raise InvalidInputError(
                "a Spark session takes no hadoop; give the settings to spark.conf.set instead"
            )


@contextmanager
def readable(rows: _inputs.Rows) -> Iterator[Any]:
    """The rows as a Java Dataset, or as a location that lasts for the `with` block."""
    if _inputs.is_spark(rows.source):
        yield rows.source._jdf
    else:
        with _inputs.as_files(rows) as path:
            yield path


@contextmanager
def for_inputs(*sources: object) -> Iterator[Spark]:
    """The Spark that a DataFrame among the sources belongs to, or the active one, or a new one."""
    sessions = [source.sparkSession for source in sources if _inputs.is_spark(source)]
    session = sessions[0] if sessions else _active_session()
    if session is not None:
        yield Spark(jobs_in(session), session)
    else:
        with _own_jvm() as jvm:
            yield Spark(getattr(jvm, _BRIDGE)(None), None)


def jobs_in(session: Any) -> Any:
    """Adds the jar to a running session, unless it was started with it."""
    if type(session).__module__.startswith("pyspark.sql.connect"):
        raise SetupError("OctEx runs in Spark's JVM, which Spark Connect does not reach")
    jvm = session.sparkContext._jvm
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    if loader.getResource(_BRIDGE.replace(".", "/") + ".class") is None:
        # Every thread of the driver sees the loader that spark-submit made, which is the last
        # before the JVM's own.
        system = jvm.java.lang.ClassLoader.getSystemClassLoader()
        while loader.getParent() is not None and not loader.getParent().equals(system):
            loader = loader.getParent()
        if "addURL" not in dir(loader):
            raise SetupError("this Spark cannot add a jar; start it with spark.jars=octex.jar()")
        url = jvm.java.io.File(_installation.jar()).toURI().toURL()
        loader.addURL(url)
        session.sparkContext._jsc.addJar(url.toString())
    return getattr(jvm, _BRIDGE)(session._jsparkSession)


def _active_session() -> SparkSession | None:
    # Under spark-submit the settings are the user's, even before the program makes its session.
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if not submitted and "pyspark.sql" not in sys.modules:
        return None
    from pyspark.errors import PySparkRuntimeError
    from pyspark.sql import SparkSession

    try:
        return SparkSession.active()
    except PySparkRuntimeError:
        return SparkSession.builder.getOrCreate() if submitted else None


@contextmanager
def _own_jvm() -> Iterator[Any]:
    """Not pyspark's, whose settings would stay in force for a session that the user makes later."""
    jars = _installation.spark_jars()
    from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway

    java_home = os.environ.get("JAVA_HOME")
    errors: deque[str] = deque(maxlen=5)
    try:
        port, token, process = launch_gateway(
            jarpath=str(next(jars.glob("py4j-*.jar"))),
            classpath=os.pathsep.join(
                _installation.class_path(jars, _installation.BUNDLE / "jars/s3a")
            ),
            javaopts=_installation.jvm_options(),
            java_path=os.path.join(java_home, "bin/java") if java_home else "java",
            redirect_stderr=sys.stderr if "OCTEX_LOG" in os.environ else errors,
            create_new_process_group=True,  # Ctrl-C reaches only Python, which stops the job.
            die_on_exit=True,
            enable_auth=True,
            return_proc=True,
        )
    except (OSError, ValueError) as error:
        cause = "".join(reversed(errors)).strip() or error
        raise SetupError(
            f"Java did not start ({cause}); set JAVA_HOME to a JDK 17 or 21"
        ) from error
    # Java's objects end with its process, so Python need not tell it which it has dropped.
    parameters = GatewayParameters(port=port, auth_token=token, enable_memory_management=False)
    gateway = JavaGateway(gateway_parameters=parameters)
    try:
        yield gateway.jvm
    finally:
        gateway.close()
        process.stdin.close()
        process.wait()
