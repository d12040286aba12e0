"""The GPU's tables of the manual. Together they take about two minutes, so each job is short, its
answer is known beforehand, and a job that stands in two tables runs once."""

import json
import os
import shutil
import statistics
from dataclasses import dataclass
from functools import cache
from typing import Any

from functions import known_sum
from markdown import duration, table
from patterns import published as published_matches
from pi import published
from programs import SIEVE, cudasieve, require_same, run
from weights import known_total

# A job that takes the GPU longer than this runs only once.
REPEATED_SECONDS = 0.5
REPEATS = 3


@dataclass(frozen=True)
class Job:
    arguments: str
    answer: str  # from a peer, a published table or a second route
    peer: str | None = None


@dataclass(frozen=True)
class Result:
    answer: str
    seconds: float
    process_seconds: float

    def times(self) -> list[str]:
        return [duration(self.seconds), duration(self.process_seconds)]


def sieved(numbers: str, count: int, with_peer: bool = False) -> Job:
    peer = f"primesieve {numbers} -q" if with_peer else None
    return Job(f"count {numbers} {SIEVE}", str(count), peer)


def pi(power: int, options: str = "", with_peer: bool = False) -> Job:
    peer = f"primecount 1e{power}" if with_peer else None
    return Job(f"count 1e{power}{options}", published(power), peer)


TRILLION = sieved("1e12", 37607912018, with_peer=True)
HIGH_WINDOW = sieved("1e18 -d 1e11", 2412731214, with_peer=True)
FAR_WINDOW = Job("count 1e22 -d 1e11", "1974057086")
PI_18 = pi(18, with_peer=True)
TWINS = Job("count 1e12 --tuplet 2", published_matches("twin", 12))

HEADLINES = {
    "sieving up to 1e12": TRILLION,
    "sieving 1e11 numbers from 1e18": HIGH_WINDOW,
    "sieving 1e11 numbers from 1e22": FAR_WINDOW,
    "counting the twin primes up to 1e12": TWINS,
    "π(1e18), by Gourdon's formula": PI_18,
    "π(1e22), by Gourdon's formula": pi(22),
}

# Some have a range, and CUDASieve's seconds for it on an H100. Those stand in where it is missing.
SIEVED: dict[Job, tuple[int, int, float] | None] = {
    sieved("1e10", 455052511, with_peer=True): (0, 10**10, 0.0574),
    TRILLION: (0, 10**12, 4.73),
    sieved("1e13", 346065536839): None,
    HIGH_WINDOW: (10**18, 10**18 + 10**11, 2.41),
    sieved("2^64-2e11 -d 1e11", 2254168579): None,
    sieved("2^64-2e11 -d 1e11 --memory 1GiB", 2254168579): None,
}

BY_FORMULA = [
    pi(15, with_peer=True),
    PI_18,
    pi(20),
    pi(21, " --memory 256MiB"),
    pi(22),
    Job("nth 1e17", "4185296581467695669"),  # OEIS A006988
    Job("sum 1e18", known_total(18, 1)),
    pi(18, " --mod 4"),
]

LONG_COUNTS = {
    "pi-1e22": pi(22, " --memory 1GiB"),
    "pi-1e23": pi(23, " --memory 1GiB"),
    "pi-1e24": pi(24, " --memory 8GiB"),
}

FAR_OUT = [
    FAR_WINDOW,
    Job("count 1e24 -d 1e12", "18095715858"),
    Job("count 1e30 -d 1e10", "144758509"),
    # This answer has no second route, so it only shows that a result has changed.
    Job("gaps 2e19 -d 1e13 --min 1200", "gaps: 0"),
    # Walks through the whole range find the same gap, of 1218.
    Job("gaps 1e22 -d 1e13 --min 1200", "gaps: 1"),
]

QUESTIONS = [
    TWINS,
    Job("count 1e14 --tuplet 4", published_matches("quadruplet", 14)),
    Job("count 1e12 --pattern n,2n+1", published_matches("sophie_germain", 12)),
    Job("count 1e11 --where 'powmod(2, p-1, p^2) == 1'", "2"),
    Job("list 1e10 -o /dev/null", "455052511"),
    Job("sum 1e12 --of 1/p", "3.5804363436878376094"),
    Job("gaps 1e12", "gaps: 50"),
    Job("race 1e12 --mod 3 --between 1 2", "changes: 9629"),
    Job("goldbach 1e12", "records: 43"),
    Job("goldbach 1e12 --histogram", "least primes: 420"),
    Job("summatory mu 1e18", known_sum("mu", 18)),
]


def answer_of(report: dict[str, Any]) -> str:
    """The one number, the total of the residues, or else the number of rows."""
    for key in ("count", "sum", "prime"):
        if key in report:
            return str(report[key])
    if "residues" in report:
        return str(sum(int(row["count"]) for row in report["residues"]))
    key = next(key for key in ("gaps", "changes", "records", "least_primes") if key in report)
    return f"{key.replace('_', ' ')}: {len(report[key])}"


@cache
def warm_up() -> None:
    """The first process also reads the program and the driver from the disk."""
    run("warpsieve count 9 --engine gpu")


@cache
def measured(job: Job) -> Result:
    warm_up()
    runs: list[Result] = []
    while not runs or (len(runs) < REPEATS and runs[0].seconds <= REPEATED_SECONDS):
        done = run(f"warpsieve {job.arguments} --engine gpu --json")
        report = json.loads(done.output)
        runs.append(Result(answer_of(report), report["seconds"], done.seconds))
        require_same(runs[-1].answer, job.answer)
    return Result(
        runs[0].answer,
        statistics.median(own.seconds for own in runs),
        statistics.median(own.process_seconds for own in runs),
    )


@cache
def peer_time(job: Job) -> str:
    if job.peer is None:
        return ""
    done = run(job.peer)
    require_same(done.output, measured(job).answer)
    return duration(done.seconds)


def card() -> str:
    warm_up()
    return run("nvidia-smi -i 0 --query-gpu=name --format=csv,noheader").output.strip()


def cores() -> int:
    return len(os.sched_getaffinity(0))


def machine() -> str:
    name = card()
    peers = [run(f"{own} --version").output.split(",")[0] for own in ("primesieve", "primecount")]
    return f"The GPU is an {name}, and its host has {cores()} cores for {' and '.join(peers)}.\n"


def headlines() -> str:
    rows = []
    for name, job in HEADLINES.items():
        times = measured(job).times()
        rows.append([name, *times, f"{job.peer.split()[0]}: {peer_time(job)}" if job.peer else ""])
    headings = [f"on an {card()}", "the GPU's time", "whole process", f"on {cores()} CPU cores"]
    return table(headings, rows)


def sieving() -> str:
    has_cudasieve = shutil.which("cudasieve") is not None
    rows = []
    for job, for_cudasieve in SIEVED.items():
        ours, theirs = measured(job), ""
        if for_cudasieve:
            start, stop, seconds = for_cudasieve
            if has_cudasieve:
                done = cudasieve(start, stop)
                require_same(done.output, ours.answer)
                seconds = done.seconds
            theirs = duration(seconds)
        name = job.arguments.removesuffix(f" {SIEVE}")
        rows.append([f"`{name}`", *ours.times(), peer_time(job), theirs])
    last = "CUDASieve" if has_cudasieve else "CUDASieve, in another run on an H100"
    return table(["job", "the GPU's time", "whole process", "primesieve", last], rows)


def by_formula() -> str:
    rows = [[f"`{job.arguments}`", *measured(job).times(), peer_time(job)] for job in BY_FORMULA]
    return table(["job", "the GPU's time", "whole process", "primecount"], rows)


def long_count(job: Job) -> str:
    result = measured(job)
    return (
        f"`{job.arguments}` gives {result.answer} in {duration(result.seconds)} on an {card()}.\n"
    )


def with_answers(jobs: list[Job]) -> str:
    rows = [[f"`{job.arguments}`", measured(job).answer, *measured(job).times()] for job in jobs]
    return table(["job", "answer", "the GPU's time", "whole process"], rows)
