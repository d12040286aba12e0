"""Ranges past 2^64, and the search for gaps. A second route checks a part of each job."""

from markdown import duration, table
from programs import SIEVE, race, reported, require_same, run

# Each has a second command that must print the same as its first.
CHECKS = {
    "gaps 1.8e19 -d 1e11 --min 700 --engine gpu": "gaps 1.8e19 -d 1e11 --min 700 --kernel mod6",
    "gaps 1e20 -d 2e9 --min 600 --engine gpu": "gaps 1e20 -d 2e9 --min 600 --engine cpu",
    f"count 1e20 -d 1e12 {SIEVE} --engine gpu": "count 1e20 -d 1e12 --method combinatorial",
    "count 1e30 -d 1e8 --engine gpu": "count 1e30 -d 1e8 --engine cpu",
    "count 1e20 -d 1e12 --tuplet 6 --engine gpu": "count 1e20 -d 1e12 --tuplet 6 --engine cpu",
}

JOBS = [
    "gaps 1e20 -d 1e13 --min 1200",
    "gaps 1.8e19 -d 1e13 --min 1000",
    "gaps 1e12",
    f"count 1e20 -d 1e12 {SIEVE}",
    "count 1e30 -d 1e10",
    "count 1e20 -d 1e16 --tuplet 6",
]


def gpu() -> str:
    for first, second in CHECKS.items():
        require_same(run(f"warpsieve {first}").output, run(f"warpsieve {second}").output)

    rows = []
    for job in JOBS:
        runs = [reported(f"{job} --engine gpu {cap}", repeats=1) for cap in ("", "--memory 4GiB")]
        answers = [report.get("count") or f"gaps: {len(report['gaps'])}" for report, _ in runs]
        require_same(*answers)
        rows.append([f"`{job}`", answers[0], *(duration(seconds) for _, seconds in runs)])
    return table(["job", "answer", "time", "with `--memory 4GiB`"], rows)


def cpu() -> str:
    ours, peer = race(
        [
            "warpsieve list 1e30 -d 1e8 -t 1 --engine cpu -q",
            f"next_primes {10**30} {10**30 + 10**8}",
        ]
    )
    require_same(ours.output, peer.output)
    rows = [
        [
            "`list 1e30 -d 1e8 -t 1`",
            duration(ours.seconds),
            f"`mpz_nextprime`: {duration(peer.seconds)}",
        ]
    ]

    gaps = "gaps 1e18 -d 1e11 --min 700"
    ours, peer = race(
        [f"warpsieve {gaps} --engine cpu", f"warpsieve {gaps} --engine cpu --histogram"]
    )
    sizes = {line.split()[0] for line in ours.output.splitlines()}
    require_same(
        str(sorted(sizes)), str(sorted(line.split()[0] for line in peer.output.splitlines()))
    )
    rows.append(
        [f"`{gaps}`", duration(ours.seconds), f"with `--histogram`: {duration(peer.seconds)}"]
    )

    (ours,) = race(["warpsieve nth 1 --after 1e30"])
    require_same(ours.output, run(f"next_primes {10**30} {10**30 + 100}").output.split()[0])
    rows.append(["`nth 1 --after 1e30`", duration(ours.seconds), ""])
    return table(["job", "time", "beside"], rows)


def far_cpu() -> str:
    """Complete sieves past 2^64, each beside the same job just below it."""
    rows = []
    for question, start, width, options in [
        ("count", "1e20", "1e9", SIEVE),
        ("count", "1e22", "1e10", SIEVE),
        ("count", "1e20", "1e10", "--tuplet 2"),
        ("gaps", "1e20", "1e11", "--min 1000"),
    ]:
        far = f"{question} {start} -d {width} {options}"
        near = f"{question} 2^64-{width} 2^64-1 {options}"
        ours, below = race([f"warpsieve {job} --engine cpu" for job in (far, near)], 20)
        times = [duration(ours.seconds), duration(below.seconds)]
        rows.append([f"`{far}`", *times, f"{ours.seconds / below.seconds:.1f}"])
    return table(["job", "time", "just below 2^64", "times as long"], rows)
