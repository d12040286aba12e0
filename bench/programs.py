"""Runs warpsieve and its peers, and measures them as whole processes."""

import json
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# Left to itself, `count` would not sieve a wide range.
SIEVE = "--method sieve"


class Unavailable(Exception):
    """A program, or the GPU that it needs, is missing."""


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float


def require(program: str) -> None:
    if shutil.which(program) is None:
        raise Unavailable(f"{program} is not on the PATH")


def run(command: str) -> Run:
    """Runs a command without a shell. Its output is dropped if it ends in `> /dev/null`."""
    words = shlex.split(command.removesuffix(" > /dev/null"))
    require(words[0])
    sink = subprocess.DEVNULL if command.endswith("/dev/null") else subprocess.PIPE
    start = time.perf_counter()
    done = subprocess.run(words, stdout=sink, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if "no usable GPU" in done.stderr or "no NVIDIA" in done.stderr:
        raise Unavailable("there is no usable GPU")
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    return Run(done.stdout or "", seconds)


def race(commands: Sequence[str], budget_seconds: float = 3) -> list[Run]:
    """The median run of each command. They take turns, so that noise falls on all alike."""
    rounds: list[list[Run]] = []
    while len(rounds) < 21 and sum(r.seconds for runs in rounds for r in runs) < budget_seconds:
        rounds.append([run(command) for command in commands])
    return [
        Run(runs[0].output, statistics.median(r.seconds for r in runs))
        for runs in zip(*rounds, strict=True)
    ]


def reported(arguments: str, repeats: int = 3) -> tuple[dict[str, Any], float]:
    """warpsieve's JSON, and the median of its `seconds`."""
    reports = [json.loads(run(f"warpsieve {arguments} --json").output) for _ in range(repeats)]
    return reports[0], statistics.median(report["seconds"] for report in reports)


def peak_mib(command: str) -> float:
    """Asks GNU time, since a child of Python starts with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(f"time -f %M -o {report.name} {command}")
        return int(report.read()) / 1024


def cudasieve(start: int, stop: int) -> Run:
    """CUDASieve's count, and its own timing, which leaves out its start-up."""
    if stop >= 2**63:
        raise Unavailable("CUDASieve reads its bounds as signed numbers")
    output = run(f"cudasieve -b {start} -t {stop}").output
    counts = re.findall(r"(\d+) primes counted", output)  # all but the last show its progress
    timings = re.findall(r"kernel time: ([\d.]+) (ms|seconds)", output)
    return Run(counts[-1], sum(float(n) / (1000 if unit == "ms" else 1) for n, unit in timings))


def require_same(*answers: str) -> None:
    if len({answer.strip() for answer in answers}) != 1:
        raise RuntimeError(f"the answers differ: {answers}")
