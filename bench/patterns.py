"""The pattern sieve, with its answers checked against published values or a second route."""

import csv
from pathlib import Path

from markdown import duration, table, three_digits
from programs import SIEVE, peak_mib, race, reported, require_same, run

DATA = Path(__file__).resolve().parent.parent / "data"


def published(name: str, exponent: int) -> str:
    lines = (DATA / "pattern-counts.tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    return next(r["count"] for r in rows if r["name"] == name and r["n"] == str(exponent))


def first_class(job: str) -> str:
    """The count of residue 1, from the sieve of all primes."""
    rows = run(f"warpsieve count {job}").output.splitlines()
    return next(row.split()[1] for row in rows if row.startswith("1\t"))


def cpu() -> str:
    rows = []
    for job, peer in {
        "count 1e10 --tuplet 2": "1e10 -c2",
        "count 1e11 --tuplet 4": "1e11 -c4",
        "count 1e12 --tuplet 6": "1e12 -c6",
        "1e10 -c123456": "1e10 -c123456",
        "1e18 -d 1e10 -c123456": "1e18 -d 1e10 -c123456",
    }.items():
        command = f"warpsieve {job} --engine cpu"
        ours, theirs = race([command, f"primesieve {peer} -q"], 20)
        require_same(ours.output, theirs.output)
        times = [duration(ours.seconds), duration(theirs.seconds)]
        gain = three_digits(theirs.seconds / ours.seconds)
        rows.append([f"`{job}`", *times, gain, f"{peak_mib(command):.0f}"])

    for job, answer in {
        "count 1e10 --pattern n,2n+1": published("sophie_germain", 10),
        "count 1e10 --mod 999983 --residue 1": first_class("1e10 --mod 999983 --engine cpu"),
    }.items():
        command = f"warpsieve {job} --engine cpu"
        (ours,) = race([command])
        require_same(ours.output, answer)
        rows.append([f"`{job}`", duration(ours.seconds), "", "", f"{peak_mib(command):.0f}"])
    return table(["whole process", "warpsieve", "primesieve", "times faster", "MiB"], rows)


def gpu() -> str:
    """With their members in reverse, tuplets take the pattern sieve too."""
    rows = []
    for job, answer in {
        "count 1e12 --tuplet 2": published("twin", 12),
        "count 1e12 --pattern n,2n+1": published("sophie_germain", 12),
        "count 1e14 --pattern 8,6,2,0": published("quadruplet", 14),
        "count 1e15 --pattern 16,12,10,6,4,0": published("sextuplet", 15),
        "count 1e13 --mod 30 --residue 1": first_class("1e13 --mod 30 --engine gpu"),
        f"count 1e13 {SIEVE}": "346065536839",
    }.items():
        report, seconds = reported(f"{job} --engine gpu")
        require_same(report["count"], answer)
        rows.append([f"`{job}`", report["count"], duration(seconds)])
    return table(["job", "answer", "time"], rows)
