"""Tables, lists and the other questions, each beside its baseline."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from markdown import duration, table, three_digits
from programs import SIEVE, peak_mib, race, reported, require_same, run

TRILLION_PRIMES = 37607912018


def digest(pipeline: str) -> str:
    """The checksum of what a shell pipeline prints."""
    command = ["bash", "-o", "pipefail", "-c", f"{pipeline} | cksum"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def last_counts(rows: list[dict[str, str]]) -> int:
    return sum(int(row["count"]) for row in rows if row["x"] == rows[-1]["x"])


def answer_and_expected(report: dict[str, Any]) -> tuple[int, int]:
    """A published value, or else the number of primes that the rows add up to."""
    if report.get("tuplet", 1) != 1:
        return last_counts(report["counts"]), 1870585220  # OEIS A007508
    if "sum" in report:
        return int(report["sum"]), 18435588552550705911377  # OEIS A046731
    if "counts" in report:
        return last_counts(report["counts"]), TRILLION_PRIMES
    if "residues" in report:
        return sum(int(row["count"]) for row in report["residues"]), TRILLION_PRIMES
    return sum(int(row["count"]) for row in report["gaps"]) + 1, TRILLION_PRIMES


def folds() -> str:
    rows = []
    _, counting = reported(f"count 1e12 {SIEVE} --engine gpu")
    for job in (
        "sum 1e12",
        "count 1e12 --mod 7",
        "count 1e12 --mod 97",
        "count 1e12 --mod 999983",
        f"count 1e12 --every 1e6 {SIEVE}",
        "gaps 1e12 --histogram",
    ):
        report, seconds = reported(f"{job} --engine gpu")
        require_same(*map(str, answer_and_expected(report)))
        rows.append([f"`{job}`", duration(seconds), f"{seconds / counting:.2f}"])

    count, counting = reported(f"count 1e18 -d 1e12 {SIEVE} --engine gpu", repeats=1)
    job = "gaps 1e18 -d 1e12 --histogram"
    report, seconds = reported(f"{job} --engine gpu", repeats=1)
    require_same(str(answer_and_expected(report)[0]), count["count"])
    rows.append([f"`{job}`", duration(seconds), f"{seconds / counting:.2f}"])
    return table(["job", "time", "÷ `count` of that range"], rows)


def compared(job: str, ours: str, baseline: str, theirs: float, seconds: float) -> list[str]:
    memory = f"{peak_mib(ours):.0f}"
    return [
        job,
        duration(seconds),
        baseline,
        duration(theirs),
        three_digits(theirs / seconds),
        memory,
    ]


HEADINGS = ["job", "time", "baseline", "its time", "times faster", "host MiB"]


def listing(stop: str, options: str) -> list[str]:
    ours, theirs = f"warpsieve list {stop} {options}", f"primesieve {stop} -p"
    require_same(digest(ours), digest(theirs))
    baseline = run(f"{theirs} > /dev/null").seconds
    (seconds,) = (r.seconds for r in race([f"{ours} > /dev/null"], 2))
    return compared(
        f"`list {stop} {options}`", f"{ours} > /dev/null", f"`{theirs}`", baseline, seconds
    )


def factoring(width: str, options: str) -> list[str]:
    """GNU factor does the first 100,000 numbers, and its time is scaled to the whole."""
    sample = 100_000
    ours = f"warpsieve factors 1e15 -d {width} {options}"
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "factor.sh")
        script.write_text(f"seq {10**15} {10**15 + sample - 1} | factor")
        baseline = run(f"sh {script} > /dev/null").seconds * float(width) / sample
        require_same(digest(f"({ours} || true) | head -{sample}"), digest(f"sh {script}"))
    (seconds,) = (r.seconds for r in race([f"{ours} > /dev/null"], 2))
    return compared(
        f"`factors 1e15 -d {width} {options}`",
        f"{ours} > /dev/null",
        "`seq … \\| factor`, scaled",
        baseline,
        seconds,
    )


def gpu_output() -> str:
    stream = "export 1e12 --raw -o /dev/null --engine gpu"
    _, seconds = reported(stream)
    rows = [
        [
            f"`{stream}`, without start-up",
            duration(seconds),
            "",
            "",
            "",
            f"{peak_mib(f'warpsieve {stream}'):.0f}",
        ]
    ]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        export = f"warpsieve export 1e11 -o {folder}/t --force --engine gpu"
        seconds = run(export).seconds
        blocks = round(os.path.getsize(f"{folder}/t") / 2**23)
        baseline = run(f"dd if=/dev/zero of={folder}/z bs=8M count={blocks} conv=fsync").seconds
        rows.append(compared("`export 1e11 -o t`", export, "`dd conv=fsync`", baseline, seconds))
        for query, answer in {
            "count 1e9 1e11": 4118054813 - 50847534,
            "nth 1e9": 22801763489,
        }.items():
            command = f"warpsieve {query} --table {folder}/t"
            (result,) = race([command])
            require_same(result.output, str(answer))
            rows.append(
                [
                    f"`{query} --table t`",
                    duration(result.seconds),
                    "",
                    "",
                    "",
                    f"{peak_mib(command):.0f}",
                ]
            )
    return table(
        HEADINGS, [*rows, listing("1e10", "--engine gpu"), factoring("1e8", "--engine gpu")]
    )


def cpu_output() -> str:
    return table(
        HEADINGS, [listing("1e9", "--engine cpu -t 2"), factoring("1e7", "--engine cpu -t 1")]
    )


def lazy() -> str:
    peer, *ours = race(["lazy_sum primesieve", "lazy_sum warpsieve 1", "lazy_sum warpsieve 0"], 20)
    require_same(peer.output, *(r.output for r in ours), "2220822432581729238")  # OEIS A046731
    names = ["`primesieve::iterator`", "`primes()`, one thread", "`primes()`, all threads"]
    rows = [
        [name, duration(r.seconds), f"{r.seconds / peer.seconds:.2f}"]
        for name, r in zip(names, [peer, *ours], strict=True)
    ]
    return table(["summing the primes to 1e10", "time", "share"], rows)
