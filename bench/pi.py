"""Counting by Gourdon's formula, beside primecount."""

import os
import random
from pathlib import Path

from markdown import duration, table
from programs import peak_mib, race, reported, require_same, run

POWERS_OF_TEN = Path(__file__).resolve().parent.parent / "data/pi-powers-of-ten.tsv"

# Beyond this, primecount takes minutes.
LAST_PEER_POWER = 18


def published(power: int) -> str:
    lines = POWERS_OF_TEN.read_text().splitlines()
    return dict(line.split() for line in lines if line[0].isdigit())[str(10**power)]


def gpu_row(power: int, options: str = "") -> list[str]:
    job = f"count 1e{power}{options}"
    report, seconds = reported(f"{job} --engine gpu", repeats=5 if power <= 20 else 1)
    require_same(report["count"], published(power))
    row = [f"`{job}`", report["count"], duration(seconds), ""]
    if power <= LAST_PEER_POWER:
        peer = race([f"primecount 1e{power}"])[0]
        require_same(peer.output, report["count"])
        row[-1] = f"{duration(peer.seconds)} ({peer.seconds / seconds:.0f}×)"
    return row


def gpu() -> str:
    rows = [gpu_row(power) for power in (15, 18, 20, 22)] + [gpu_row(22, " --memory 6GiB")]
    nth, finding = reported("nth 1e17 --engine gpu", repeats=5)
    count, counting = reported(f"count {nth['prime']} --engine gpu", repeats=5)
    require_same(nth["prime"], "4185296581467695669")  # OEIS A006988
    require_same(count["count"], str(10**17))
    rows.append(["`nth 1e17`", nth["prime"], duration(finding), ""])
    rows.append(["`count` up to that prime", count["count"], duration(counting), ""])
    return table(["job", "answer", "warpsieve", "primecount"], rows)


def longest() -> str:
    _, count, time, _ = gpu_row(24)
    return f"`count 1e24` gives {count} in {time}.\n"


def cpu() -> str:
    rows = []
    threads = len(os.sched_getaffinity(0))
    for power in (6, 8, 10, *range(11, LAST_PEER_POWER + 1)):
        commands = [
            f"warpsieve count 1e{power} -t {threads} --engine cpu",
            f"primecount 1e{power} -t {threads}",
        ]
        ours, theirs = race(commands, budget_seconds=2)
        require_same(ours.output, theirs.output, published(power))
        rows.append(
            [
                f"1e{power}",
                duration(ours.seconds),
                duration(theirs.seconds),
                f"{ours.seconds / theirs.seconds:.2f}",
                *(f"{peak_mib(command):.0f}" for command in commands),
            ]
        )
    return table(["x", "warpsieve", "primecount", "share", "MiB, ours", "MiB, theirs"], rows)


def seeded(engine: str) -> str:
    """All magnitudes are as likely."""
    generator = random.Random(1)
    places = 300
    for _ in range(places):
        digits = generator.randrange(3, 17)
        x = generator.randrange(10**digits, 10 ** (digits + 1))
        ours = run(f"warpsieve count {x} --method combinatorial --engine {engine}")
        require_same(ours.output, run(f"primecount {x}").output)
    return f"The formula and primecount agree on all of {places} seeded x from 1e3 to 1e17.\n"
