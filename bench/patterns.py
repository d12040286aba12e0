"""The pattern sieve, with its answers checked against published values or a second route."""

import csv
from pathlib import Path

from markdown import duration, table, three_digits
from programs import SIEVE, peak_mib, race, reported, require_same, run

DATA = Path(__file__).resolve().parent.parent / "data"


def published_rows(name: str) -> list[dict[str, str]]:
    lines = (DATA / f"{name}.tsv").read_text().splitlines()
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


def published(name: str, exponent: int) -> str:
    rows = published_rows("pattern-counts")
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
        "count 1e19 -d 3e8 --tuplet 2": "1e19 -d 3e8 -c2",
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
    """Far out, no count is published, so the sieve of all primes checks 1e12 numbers."""
    for k in (2, 6):
        command = f"warpsieve count 1e18 -d 1e12 --tuplet {k} --engine gpu"
        require_same(run(command).output, run(f"{command} --kernel mod6").output)

    rows = []
    for job, answer in {
        "count 1e12 --tuplet 2": published("twin", 12),
        "count 1e18 -d 1e12 --tuplet 2": None,
        "count 1e12 --pattern n,2n+1": published("sophie_germain", 12),
        "count 1e14 --tuplet 4": published("quadruplet", 14),
        "count 1e18 -d 1e16 --tuplet 6": None,
        "list 1e13 --tuplet 6 -o /dev/null": published("sextuplet", 13),
        "count 1e13 --mod 30 --residue 1": first_class("1e13 --mod 30 --engine gpu"),
        f"count 1e13 {SIEVE}": "346065536839",
    }.items():
        report, seconds = reported(f"{job} --engine gpu")
        if answer is not None:
            require_same(report["count"], answer)
        rows.append([f"`{job}`", report["count"], duration(seconds)])
    return table(["job", "answer", "time"], rows)


def published_counts() -> str:
    """The largest published count of each pattern that an H100 reaches in about a minute."""
    jobs = {
        "1e14 --tuplet 2": published("twin", 14),
        "1e14 --pattern 0,4": published("cousin", 14),
        "1e14 --pattern 0,6": published("sexy", 14),
        "1e14 --pattern n,2n+1": published("sophie_germain", 14),
        "1e14 --tuplet 3": published("triplet", 14),
        "1e15 --tuplet 4": published("quadruplet", 15),
        "1e16 --tuplet 5": published("quintuplet", 16),
        "1e17 --tuplet 6": published("sextuplet", 17),
    }
    for k, row in {row["k"]: row for row in published_rows("long-tuplets-by-decade")}.items():
        jobs[f"1e{int(row['n']) - 1} 1e{row['n']} --tuplet {k} --by-first"] = row["count"]

    rows = []
    for job, answer in jobs.items():
        report, seconds = reported(f"count {job} --engine gpu", repeats=1)
        require_same(report["count"], answer)
        rows.append([f"`count {job}`", answer, duration(seconds)])
    return table(["job", "answer, as published", "time"], rows)
