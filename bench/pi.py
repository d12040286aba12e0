"""Counting by Gourdon's formula, beside primecount."""

import os
import random
from pathlib import Path

from markdown import duration, table
from programs import peak_mib, race, require_same, run

POWERS_OF_TEN = Path(__file__).resolve().parent.parent / "data/pi-powers-of-ten.tsv"


def published(power: int) -> str:
    lines = POWERS_OF_TEN.read_text().splitlines()
    return dict(line.split() for line in lines if line[0].isdigit())[str(10**power)]


def cpu() -> str:
    rows = []
    threads = len(os.sched_getaffinity(0))
    for power in (6, 10, 13, 15, 17):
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
