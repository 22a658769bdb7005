"""Waits for work that runs on a Java thread, in this process's JVM or in Spark's."""

import json
import signal
import threading
from collections.abc import Mapping
from typing import Any

from octex import _json
from octex._errors import (
    IndexNotFoundError,
    InvalidInputError,
    LabelMismatchError,
    OctexError,
    StorageError,
    TooLargeError,
    in_python_terms,
)
from octex._progress import Display

_POLL_MILLISECONDS = 200

_ERRORS: Mapping[str, type[OctexError]] = {
    "INVALID_INPUT": InvalidInputError,
    "LABEL_MISMATCH": LabelMismatchError,
    "TOO_LARGE": TooLargeError,
    "NO_INDEX": IndexNotFoundError,
    "STORAGE": StorageError,
    "OTHER": OctexError,
}


def arguments(**given: object) -> str:
    """Python's arguments as the JSON that a job takes."""
    return _json.dumps(given)


def result(job: Any, *, progress: bool = True) -> Any:
    """The job's result. Python handles signals between polls, so Ctrl-C can stop the job."""
    display = Display() if progress else None
    try:
        while not _wait(job):
            if display:
                display.show(json.loads(str(job.progress())))
        if display and job.hasStages():
            display.show(json.loads(str(job.progress())))
    except BaseException:
        job.cancel()
        while not _wait(job):
            pass  # The job cleans up. A second Ctrl-C leaves it to do that alone.
        raise
    finally:
        if display:
            display.erase()
    return outcome(job)


def outcome(job: Any) -> Any:
    """The result of a job that has ended."""
    failure = job.failure()
    if failure is not None:
        raise _ERRORS[str(failure.kind().name())](in_python_terms(str(failure.message())))
    return job.result()


def _wait(job: Any) -> bool:
    """Whether the job has ended. Ctrl-C takes effect after the call, since it would break Py4J."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        return bool(job.waitFor(_POLL_MILLISECONDS))
    pressed = []
    signal.signal(signal.SIGINT, lambda *arguments: pressed.append(arguments))
    try:
        return bool(job.waitFor(_POLL_MILLISECONDS))
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            handler(*pressed[0])
