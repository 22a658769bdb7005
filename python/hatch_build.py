"""Puts the jars and the launcher into the wheel, laid out as in the archive."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarsHook(BuildHookInterface):  # type: ignore[type-arg]
    """Runs Maven, unless OCTEX_JARS names a folder such as cli/target that has the jars already."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).parent
        jars = Path(os.environ.get("OCTEX_JARS") or self._run_maven(checkout)).resolve()
        included = {
            checkout / "scripts/octex": "bin/octex",
            checkout / "conf": "conf",
            checkout / "LICENSE": "LICENSE",
            checkout / "NOTICE": "NOTICE",
            # Spark's own jars come with pyspark.
            **{jars / name: f"jars/{name}" for name in ("octex.jar", "lib", "s3a")},
        }
        for source, target in included.items():
            build_data["force_include"][str(source)] = f"octex/_bundle/{target}"

    def _run_maven(self, checkout: Path) -> Path:
        if not shutil.which("mvn"):
            raise RuntimeError("building octex from source needs Maven; put mvn on the PATH")
        if not shutil.which("nvcc"):
            self.app.display_warning("There is no nvcc on the PATH, so octex gets no GPU engine.")
        command = ["mvn", "--quiet", "--batch-mode", "-Dquick", "-DskipTests", "package"]
        subprocess.run(command, cwd=checkout, check=True)
        return checkout / "cli/target"
