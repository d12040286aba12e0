"""Runs a given warpsieve with its output in a file, and reads its JSON however many rows it has."""

import json
import subprocess
import tempfile
import threading
import time
import zlib
from dataclasses import dataclass
from typing import Any

KEPT_BYTES = 4096


class Failed(Exception):
    """The program refused the job, failed, or was killed."""


@dataclass(frozen=True)
class Report:
    text: bytes
    process_seconds: float

    def _rows_span(self) -> tuple[int, int]:
        first = self.text.find(b"[{")
        return (0, 0) if first < 0 else (first + 1, self.text.rindex(b"}]") + 1)

    def fields(self, all_rows: bool = False) -> dict[str, Any]:
        """By default it has only the last rows, since Python is slow to read a million."""
        first, end = self._rows_span()
        skips = not all_rows and end - first > KEPT_BYTES
        kept = self.text.index(b"{", end - KEPT_BYTES) if skips else first
        return dict(json.loads(self.text[:first] + self.text[kept:]))

    def rows_checksum(self) -> int:
        return zlib.crc32(memoryview(self.text)[slice(*self._rows_span())])


def report_of(program: str, job: str, limit_seconds: float) -> Report:
    """The output is dropped if the job ends in `> /dev/null`."""
    words = [program, *job.removesuffix(" > /dev/null").split()]
    with tempfile.TemporaryFile() as file:
        sink = subprocess.DEVNULL if job.endswith("> /dev/null") else file.fileno()
        start = time.perf_counter()
        with subprocess.Popen(words, stdout=sink, stderr=subprocess.PIPE, text=True) as process:
            # A wait with a time limit polls, which would blur the time of a short job.
            killer = threading.Timer(limit_seconds, process.kill)
            killer.daemon = True
            killer.start()
            _, errors = process.communicate()
        seconds = time.perf_counter() - start
        killer.cancel()
        if process.returncode != 0:
            cause = "killed" if seconds > limit_seconds else " ".join(errors.split())
            raise Failed(f"status {process.returncode} after {seconds:.1f} s: {cause}")
        file.seek(0)
        return Report(file.read(), seconds)
