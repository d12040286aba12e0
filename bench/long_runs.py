"""What checkpoints, self-checks and ranks cost, and what the longest jobs would."""

import json
import os
import statistics
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

from markdown import duration, table, three_digits
from programs import SIEVE, race, require, require_same, run

MPIRUN = "mpirun --allow-run-as-root --mca btl self,vader"
TIMING = ("engine", "kernel", "seconds", "startup_seconds")


def timed(arguments: str) -> tuple[str, float]:
    """The answer and the `seconds` of a job. FOLDER is a new one, and CHECKPOINT lies in it."""
    os.sync()  # or this run would wait for the last one's files to be deleted
    with tempfile.TemporaryDirectory(dir=".") as folder:
        arguments = arguments.replace("CHECKPOINT", "--checkpoint FOLDER/c").replace(
            "FOLDER", folder
        )
        report = json.loads(run(f"warpsieve {arguments} --json").output)
    return str({key: report[key] for key in report if key not in TIMING}), report["seconds"]


def long_jobs() -> str:
    """One thread leaves none for the CPU's checks, so the first variant is the baseline."""
    variants = ["-t 1", "", "-t 1 CHECKPOINT", "--device 0,0"]
    rows = []
    for job in (f"count 1e15 -d 5e13 {SIEVE}", "gaps 1e18 -d 2e13 --histogram"):
        rounds = [[timed(f"{job} --engine gpu {v}") for v in variants] for _ in range(2)]
        require_same(*(answer for results in rounds for answer, _ in results))
        plain, *others = (statistics.mean(s for _, s in runs) for runs in zip(*rounds, strict=True))
        rows.append([f"`{job}`", duration(plain), *(f"{s / plain - 1:+.2%}" for s in others)])
    heads = ["job", "alone", "with the CPU's checks", "with a checkpoint", "`--device 0,0`"]
    return table(heads, rows)


def other_long_jobs() -> str:
    """Each job with its baseline's options, and then with those whose cost is sought."""
    rows = []
    for job, plain, name, other, repeats in (
        ("export 5e13 --raw -o /dev/null --engine gpu", "-t 1", "the CPU's checks", "", 1),
        (f"count 1e11 {SIEVE} --engine cpu -t 2", "", "a checkpoint", "CHECKPOINT", 3),
    ):
        rounds = [[timed(f"{job} {v}") for v in (plain, other)] for _ in range(repeats)]
        require_same(*(answer for results in rounds for answer, _ in results))
        alone, after = (statistics.median(s for _, s in runs) for runs in zip(*rounds, strict=True))
        rows.append([f"`{job}`", duration(alone), name, f"{after / alone - 1:+.2%}"])
    return table(["job", "alone", "with", "change"], rows)


def ranks() -> str:
    rows = []
    for width, budget in (("1e10", 1), ("1e11", 60)):
        job = f"warpsieve count 1e11 -d {width} {SIEVE} --engine cpu -t 1"
        with tempfile.TemporaryDirectory() as folder:
            peak = Path(folder, "peak")
            pair = f"{MPIRUN} -np 1 time -f %M -o {peak} {job} : -np 1 {job}"
            one, two = race([job, pair], budget)
            leader_mib = int(peak.read_text()) / 1024
        require_same(one.output, two.output)
        times = [duration(one.seconds), duration(two.seconds), f"{one.seconds / two.seconds:.2f}"]
        rows.append([f"`count 1e11 -d {width} {SIEVE}`", *times, f"{leader_mib:.0f}"])
    return table(["job", "one process", "two ranks", "times faster", "rank 0's MiB"], rows)


def in_plain_units(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return (
                f"{seconds / size:.2g} {unit}"
                if seconds < 99 * size
                else f"{seconds / size:.0f} {unit}"
            )
    return f"{seconds:.0f} s"


def estimates() -> str:
    """Adds up the measured time for each number, by the trapezoid rule."""
    width = 3 * 10**12
    heights = [10**14, 10**15, 10**16, 3 * 10**16, 10**17, 3 * 10**17, 10**18, 4 * 10**18, 10**19]
    names = {10**17: "1e17", 10**18: "1e18", 2**64 - 1: "2^64"}
    costs = []
    for stop in [*heights, 2**64 - 1]:
        job = f"count {stop - width} {stop} {SIEVE} --engine gpu"
        primes, seconds = timed(job)
        require_same(primes, timed(f"{job} --device 0,0")[0])
        costs.append((stop, seconds / width))
    rows = []
    total = costs[0][0] * costs[0][1]
    for (low, low_cost), (high, high_cost) in pairwise(costs):
        total += (high - low) * (low_cost + high_cost) / 2
        if high in names:
            times = [in_plain_units(total / gpus) for gpus in (1, 8, 1000)]
            rows.append([names[high], three_digits(1e15 * high_cost), *times])
    return table(["up to", "ms for the last 1e12", "one GPU", "8 GPUs", "1,000 GPUs"], rows)


def soak() -> str:
    require("warpsieve")
    rival = f"warpsieve count 1e18 -d 1e17 {SIEVE} --engine gpu -t 1 -q".split()
    with subprocess.Popen(rival, stderr=subprocess.DEVNULL) as load:
        try:
            text = run("gpu_bench soak").output
            if load.poll() is not None:
                raise RuntimeError("the second process did not last")
        finally:
            load.kill()
    return text
