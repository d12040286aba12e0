#!/usr/bin/env python3
"""Runs the short jobs of the benchmarks with two builds in turn, compares their answers, and
prints the ratio of their least times. Each job runs once, and the time that is left goes first to
those that seem slower. The status is 1 if a job fails, differs, or is more than 3% slower."""

import argparse
import re
import sys
import tempfile
import time
from dataclasses import dataclass, field

from markdown import duration, table
from programs import SIEVE
from reports import Failed, report_of

SLOWER = 1.03
MOST_ROUNDS = 50
LIMIT_SECONDS = 30

# The keys of the JSON that say how the answer was found.
NO_ANSWERS = {"engine", "kernel", "method", "plan", "seconds", "spot_checks", "startup_seconds"}

# A job with --json is timed by its `seconds`, and any other as a whole process.
ON_THE_GPU = [
    *(f"count {stop} {SIEVE}" for stop in ("1e10", "1e12", "1e12 --kernel mod6", "1e13")),
    *(f"count {start} -d 1e11 {SIEVE}" for start in ("1e15", "1e18", "2^64-2e11")),
    f"count 2^64-2e11 -d 1e11 --memory 1GiB {SIEVE}",
    *(f"count {stop}" for stop in ("1e15", "1e18", "1e20", "4185296581467695669")),
    "nth 1e17",
    "count 1e12 --tuplet 2",
    "count 1e18 -d 1e12 --tuplet 2",
    "count 1e12 --pattern n,2n+1",
    "count 1e14 --tuplet 4",
    "list 1e13 --tuplet 6 -o /dev/null",
    "count 1e13 --mod 30 --residue 1",
    "count 1e11 1e12 --tuplet 7 --by-first",
    "count 1e11 1e12 --tuplet 8 --by-first",
    "count 1e10 1e11 --tuplet 9 --by-first",
    "count 1e15 1e16 --tuplet 10 --by-first",
    "gaps 1e20 -d 1e13 --min 1200",
    *(
        job + cap
        for job in (
            "gaps 1.8e19 -d 1e13 --min 1000",
            "gaps 1e12",
            f"count 1e20 -d 1e12 {SIEVE}",
            "count 1e30 -d 1e10",
        )
        for cap in ("", " --memory 4GiB")
    ),
    *(f"sum 1e12{of}" for of in ("", " --of 1/p", " --of log")),
    "sum 1e13 --of 1/p --tuplet 2",
    "race 1e12 --mod 3 --between 1 2",
    "race 1e12 --mod 8 --between 3 5",
    *(f"goldbach {job}" for job in ("1e12", "4e18 -d 1e12", "1e12 --histogram")),
    *(f"count 1e12 --mod {modulus}" for modulus in (7, 97, 999983)),
    *(f"count 1e12 --every 1e6 {more}" for more in (SIEVE, "--mod 4", "--tuplet 2")),
    "gaps 1e12 --histogram",
    "gaps 1e18 -d 1e12 --histogram",
    "export 1e12 --raw -o /dev/null",
    "export 1e11 -o {table} --force",
    "list 1e10 -o /dev/null",
]
ON_THE_CPU = [
    *(f"count {job} {SIEVE}" for job in ("1e6", "1e10 -t 1", "1e10", "1e11")),
    *(f"count {start} -d 1e10 {SIEVE}" for start in ("1e15", "1e18")),
    *(f"count 1e10 --mod {modulus} -t 1" for modulus in (4, 1000, 999983)),
    "count 1e19 -d 1e4",
    *(f"count 1e{power}" for power in (6, 8, *range(10, 18))),
    "count 1e10 --tuplet 2",
    "count 1e11 --tuplet 4",
    "count 1e12 --tuplet 6",
    "1e10 -c123456 -q",
    "1e18 -d 1e10 -c123456 -q",
    "count 1e10 --pattern n,2n+1",
    "count 1e10 --mod 999983 --residue 1",
    "gaps 1e18 -d 1e11 --min 700",
    "nth 1 --after 1e30",
    *(f"sum 1e10 --of {of}" for of in ("p", "1/p", "log")),
    "race 1e10 --mod 3 --between 1 2",
    "goldbach 1e10",
]
JOBS = {
    "gpu": [
        *(f"{job} --engine gpu --json" for job in ON_THE_GPU),
        "count 1e9 1e11 --table {table}",
        "nth 1e9 --table {table}",
        "factors 1e15 -d 1e8 --engine gpu > /dev/null",
        f"count 1e12 {SIEVE}",
    ],
    "cpu": [
        *(f"{job} --engine cpu" for job in ON_THE_CPU),
        "count 1e10 --engine reference",
        "list 1e9 --engine cpu -t 2 > /dev/null",
        "factors 1e15 -d 1e7 --engine cpu -t 1 > /dev/null",
    ],
}


def measured(program: str, job: str) -> tuple[float, dict[str, object]]:
    report = report_of(program, job, LIMIT_SECONDS)
    if "--json" not in job:
        return report.process_seconds, {"text": report.text}
    fields = report.fields()
    answer = {key: value for key, value in fields.items() if key not in NO_ANSWERS}
    return fields["seconds"], answer | {"rows": report.rows_checksum()}


@dataclass
class Comparison:
    job: str
    times: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))
    spent_seconds: float = 0
    fault: str = ""

    @property
    def rounds(self) -> int:
        return len(self.times[1])

    @property
    def ratio(self) -> float:
        return min(self.times[1]) / min(self.times[0])

    def run_round(self, programs: list[str], table_path: str) -> None:
        start, answers = time.monotonic(), {}
        for side in (0, 1) if self.rounds % 2 == 0 else (1, 0):
            try:
                seconds, answers[side] = measured(programs[side], self.job.format(table=table_path))
            except Failed as failure:
                self.fault = f"FAILED: {programs[side]}, {failure}"
                return
            self.times[side].append(seconds)
        self.spent_seconds += time.monotonic() - start
        # The new build may say more.
        if keys := [key for key, value in answers[0].items() if answers[1].get(key) != value]:
            self.fault = f"DIFFERS in {', '.join(keys)}"

    def verdict(self) -> str:
        return self.fault or ("SLOWER" if self.ratio > SLOWER else "")

    def row(self) -> list[str]:
        job = self.job.removesuffix(" --engine gpu --json")
        if not all(self.times):
            return [job, "", "", "", "", self.fault]
        least = [duration(min(own)) for own in self.times]
        return [job, *least, f"{self.ratio:.3f}", str(self.rounds), self.verdict()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs=2, metavar="PROGRAM", help="the old build, and the new")
    parser.add_argument("engine", choices=JOBS)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for the jobs")
    parser.add_argument("--seconds", type=float, default=170, help="when to start no more rounds")
    arguments = parser.parse_intermixed_args()
    jobs = [Comparison(job) for job in JOBS[arguments.engine] if re.search(arguments.filter, job)]
    deadline = time.monotonic() + arguments.seconds

    with tempfile.TemporaryDirectory() as folder:
        for job in jobs:
            job.run_round(arguments.programs, f"{folder}/table")
        while time.monotonic() < deadline:
            left = [job for job in jobs if not job.fault and job.rounds < MOST_ROUNDS]
            if not left:
                break
            job = min(left, key=lambda own: (own.ratio <= SLOWER, own.spent_seconds))
            job.run_round(arguments.programs, f"{folder}/table")

    print(table(["job", "old", "new", "ratio", "rounds", ""], [job.row() for job in jobs]), end="")
    return 1 if not jobs or any(job.verdict() for job in jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
