"""Shows how far long work has come."""

import sys
from typing import Any

_BAR_WIDTH = 30


class Display:
    """One line for each finished stage, and in a terminal or a notebook a bar until then."""

    def __init__(self) -> None:
        notebook = "ipykernel" in sys.modules
        self._stream = sys.stdout if notebook else sys.stderr
        self._redraws = notebook or (self._stream is not None and self._stream.isatty())
        self._stages_shown = 0
        self._width = 0

    def show(self, progress: dict[str, Any]) -> None:
        """Takes what a job of the Java side reports."""
        for stage in progress["finished"][self._stages_shown :]:
            self.erase()
            print(_line(stage), file=self._stream, flush=True)
            self._stages_shown += 1
        if self._redraws and progress["running"]:
            line = _line(progress["running"])
            print("\r" + line.ljust(self._width), end="", file=self._stream, flush=True)
            self._width = max(self._width, len(line))

    def erase(self) -> None:
        # A notebook knows the carriage return, but not a terminal's code for erasing a line.
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=self._stream, flush=True)
            self._width = 0


def _line(stage: dict[str, Any]) -> str:
    line = f"{stage['name']:<10} {stage['seconds']:7.1f} s"
    if not stage["tasks"]:
        return line
    filled = min(_BAR_WIDTH, _BAR_WIDTH * stage["tasks_done"] // stage["tasks"])
    return f"{line}  [{'#' * filled:-<{_BAR_WIDTH}}] {stage['tasks_done']}/{stage['tasks']} tasks"
