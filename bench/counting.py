"""Counting by sieving, beside primesieve and CUDASieve."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from markdown import duration, table, three_digits
from programs import SIEVE, Run, Unavailable, cudasieve, peak_mib, race, reported, require_same, run


@dataclass(frozen=True)
class Job:
    arguments: str
    start: int
    stop: int
    count: int  # as primesieve or primecount gives it
    with_peers: bool = True
    repeats: int = 5


TOP = (2**64 - 2 * 10**11, 2**64 - 10**11)
GPU_JOBS = [
    Job("1e10", 0, 10**10, 455052511),
    Job("1e12", 0, 10**12, 37607912018),
    Job("1e12 --kernel mod6", 0, 10**12, 37607912018, with_peers=False),
    Job("1e13", 0, 10**13, 346065536839, with_peers=False),
    Job("1e14", 0, 10**14, 3204941750802, with_peers=False, repeats=1),
    Job("1e15 -d 1e11", 10**15, 10**15 + 10**11, 2895317534),
    Job("1e18 -d 1e11", 10**18, 10**18 + 10**11, 2412731214),
    Job("2^64-2e11 -d 1e11", *TOP, 2254168579),
    Job("2^64-2e11 -d 1e11 --memory 1GiB", *TOP, 2254168579, with_peers=False),
]


def primesieve(start: int, stop: int) -> Run:
    return run(f"primesieve {start} {stop} -q")


def peer_seconds(
    peer: Callable[[int, int], Run], start: int, stop: int, count: str
) -> float | None:
    try:
        result = peer(start, stop)
    except Unavailable:
        return None
    require_same(result.output, count)
    return result.seconds


def gpu() -> str:
    rows = []
    for job in GPU_JOBS:
        report, seconds = reported(f"count {job.arguments} {SIEVE} --engine gpu", job.repeats)
        require_same(report["count"], str(job.count))
        rows.append([f"`count {job.arguments}`", report["count"], duration(seconds)])
        for peer in (cudasieve, primesieve):
            theirs = (
                peer_seconds(peer, job.start, job.stop, report["count"]) if job.with_peers else None
            )
            rows[-1].append(f"{duration(theirs)} ({theirs / seconds:.0f}×)" if theirs else "")
    return table(["job", "primes", "warpsieve", "CUDASieve", "primesieve"], rows)


def throughput() -> str:
    width = 10**10
    rows = []
    for power in range(10, 20):
        start = 10**power
        report, ours = reported(f"count {start} -d {width} {SIEVE} --engine gpu", repeats=1)
        on_cpu = run(f"warpsieve count {start} -d {width} {SIEVE} --engine cpu")
        require_same(on_cpu.output, report["count"])
        times = [
            ours,
            peer_seconds(cudasieve, start, start + width, report["count"]),
            on_cpu.seconds,
            peer_seconds(primesieve, start, start + width, report["count"]),
        ]
        rates = [three_digits(width / 1e9 / seconds) if seconds else "" for seconds in times]
        rows.append([f"1e{power}", *rates])
    programs = ["warpsieve, GPU", "CUDASieve", "warpsieve, CPU", "primesieve"]
    return table(["1e9 numbers a second, for 1e10 from", *programs], rows)


def startup() -> str:
    job = f"warpsieve count 1e12 {SIEVE}"
    context, whole = race(["gpu_bench context", job], budget_seconds=8)
    require_same(whole.output, "37607912018")
    return table(
        ["whole process", "time"],
        [
            ["a CUDA context, and nothing else", duration(context.seconds)],
            [f"`{job}`", duration(whole.seconds)],
        ],
    )


def auto() -> str:
    rows = []
    for power in range(6, 13):
        engines = ["auto", "gpu", "cpu"] if power < 12 else ["auto", "gpu"]
        job = f"warpsieve count 1e{power} {SIEVE}"
        runs = race([f"{job} --engine {engine}" for engine in engines], 2.5)
        require_same(*(r.output for r in runs))
        rows.append([f"`count 1e{power}`", *(duration(r.seconds) for r in runs), ""][:4])
    return table(["whole process", "auto", "gpu", "cpu"], rows)


def cpu() -> str:
    rows = []
    threads = len(os.sched_getaffinity(0))
    for job, used in [
        ("1e6", threads),
        ("1e10", 1),
        ("1e10", threads),
        ("1e11", threads),
        ("1e15 -d 1e10", threads),
        ("1e18 -d 1e10", threads),
        ("1e10 --tuplet 2", threads),
    ]:
        commands = [
            f"warpsieve count {job} {SIEVE} -t {used} --engine cpu",
            f"primesieve {job.replace('--tuplet ', '-c')} -t {used} -q",
        ]
        ours, theirs = race(commands, budget_seconds=3 if threads > 4 else 10)
        require_same(ours.output, theirs.output)
        rows.append(
            [
                f"`count {job}`",
                str(used),
                duration(ours.seconds),
                duration(theirs.seconds),
                f"{ours.seconds / theirs.seconds:.2f}",
                *(f"{peak_mib(command):.0f}" for command in commands),
            ]
        )
    return table(
        ["job", "threads", "warpsieve", "primesieve", "share", "MiB, ours", "MiB, theirs"], rows
    )


def residues() -> str:
    rows = []
    for modulus in (4, 1000, 999983):
        job = f"count 1e10 --mod {modulus} -t 1"
        (result,) = race([f"warpsieve {job} --engine cpu"], 5)
        total = sum(int(line.split()[1]) for line in result.output.splitlines())
        require_same(str(total), "455052511")
        rows.append([f"`{job}`", duration(result.seconds)])
    return table(["whole process", "time"], rows)


def small_jobs() -> str:
    narrow, narrow_peer = race(["warpsieve count 1e19 -d 1e4", "primesieve 1e19 -d 1e4 -q"])
    plain, plain_peer = race(["warpsieve count 1e10 --engine reference", "primesieve 1e10 -q"])
    require_same(narrow.output, narrow_peer.output)
    require_same(plain.output, plain_peer.output)
    return table(
        ["whole process", "warpsieve", "primesieve"],
        [
            ["`count 1e19 -d 1e4`", duration(narrow.seconds), duration(narrow_peer.seconds)],
            [
                "`count 1e10 --engine reference`",
                duration(plain.seconds),
                duration(plain_peer.seconds),
            ],
        ],
    )
