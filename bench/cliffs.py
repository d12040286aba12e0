#!/usr/bin/env python3
"""Times each command with each selection at each height, and names the cells that take more than
three times the bare count of their selection, plus the time to write their rows. Cells that share a
range must agree wherever their answers overlap. The status is 1 if a cell misses or is wrong."""

import argparse
import math
import re
import sys
from dataclasses import dataclass
from typing import Any

from markdown import duration
from programs import SIEVE
from reports import Failed, report_of

ALLOWED_FACTOR = 3
# A cell that misses by less than this may have been unlucky, and runs once more.
NEAR_MISS = 1.5
START_SECONDS = 3

BARE = f"count {SIEVE}"
LIST = "list -o /dev/null"
COMMANDS = {
    "count --every short": f"count --every {{short}} {SIEVE}",
    "count --every long": f"count --every {{long}} {SIEVE}",
    "count --mod": f"count --mod 4 {SIEVE}",
    "count --every --mod": f"count --every {{medium}} --mod 4 {SIEVE}",
    "sum": "sum",
    "sum --mod": "sum --mod 4",
    "sum --every": "sum --every {medium}",
    "sum --of": "sum --of 1/p",
    "nth": f"nth {{count}} {SIEVE}",
    "list": LIST,
    "gaps": "gaps",
    "gaps --min": "gaps --min {gap}",
    "gaps --histogram": "gaps --histogram",
    "race": "race --mod 4 --between 1 3",
}
MORE_COMMANDS = {
    "count --mod 97": f"count --mod 97 {SIEVE}",
    "count --mod 30000": f"count --mod 30000 {SIEVE}",
    "count --mod 999983": f"count --mod 999983 {SIEVE}",
    "sum --mod 97": "sum --mod 97",
    "sum --of log": "sum --of log",
    "sum --of --every": "sum --of 1/p --every {medium}",
}


@dataclass(frozen=True)
class Selection:
    options: str
    members: int
    speed: float  # of its count, beside that of all primes


SELECTIONS = {
    "primes": Selection("", 1, 1),
    "class": Selection("--mod 4 --residue 1", 1, 1),
    "twins": Selection("--tuplet 2", 2, 1.5),
    "7-tuplets": Selection("--tuplet 7", 7, 200),
    "offsets": Selection("--pattern 0,6,12", 3, 2),
    "linear": Selection("--pattern n,2n+1", 2, 1.5),
    "pattern-in-class": Selection("--pattern n,2n+1 --mod 7 --residue 1", 2, 5),
}

# Each height has its start, and about the speed of a count there. A negative start is a stop.
HEIGHTS = {"0": (0, 1.0), "1e15": (10**15, 0.4), "2^64": (1 - 2**64, 0.1), "1e20": (10**20, 0.05)}


@dataclass(frozen=True)
class Scale:
    bare_seconds: float  # what a bare count should take
    width: float  # about how many numbers from 0 it covers in that time
    rows: int  # of the short steps
    listed: int  # the most numbers in a list


SCALES = {"gpu": Scale(0.025, 4e11, 10**6, 10**8), "cpu": Scale(0.1, 2e9, 10**5, 10**7)}

GPU_TARGETS = {
    "gaps 1e11 --mod 4 --residue 1": 0.030,
    "gaps 1e20 -d 1e10 --histogram": 0.060,
    "count 1e20 -d 1e10 --every 1e6": 0.060,
    "count 1e14 --pattern n,2n+1 --mod 4 --every 1e13": 8,
    "count 1e12 --every 1e6 --tuplet 2": 0.150,
    "list 1e11 --tuplet 2 -o /dev/null": 0.35,
    "list 1e20 -d 1e10 -o /dev/null": 0.4,
}


@dataclass(frozen=True)
class Timed:
    fields: dict[str, Any]
    seconds: float
    size: int  # of its JSON


@dataclass(frozen=True)
class Bare:
    """The bare count of a range."""

    start: int
    width: int
    count: int
    seconds: float

    @property
    def long_gap(self) -> int:
        """About a thousand gaps are as long."""
        return round(self.width / max(self.count, 1) * math.log(max(self.count / 1000, 3)))


def facts_of(job: str, fields: dict[str, Any], bare: Bare) -> dict[str, int]:
    """What an answer says of its range, under names that other answers share."""
    command = job.split()[0]
    if command == "nth":
        return {"the last n": int(fields.get("members", [fields.get("prime")])[0])}
    if command == "race":
        return {"the lead of count": int(fields["lead"])}
    if "--of" in job:
        return {}
    tables = [own for own in fields.values() if isinstance(own, list)]
    if not tables:
        total = "sum" if command == "sum" else "count"
        return {total: int(fields[total])}
    rows = [{name: int(cell) for name, cell in row.items()} for row in tables[0]]
    if command == "gaps":
        return gap_facts(job, rows, bare.long_gap)
    rows = [row for row in rows if row.get("x") == rows[-1].get("x")]
    facts = {command: sum(row[command] for row in rows)}
    if "--mod 4" in job and "--residue" not in job:
        sign = {1: 1, 3: -1}
        facts[f"the lead of {command}"] = sum(sign.get(r["residue"], 0) * r[command] for r in rows)
    return facts


def gap_facts(job: str, rows: list[dict[str, int]], long_gap: int) -> dict[str, int]:
    facts = {"the largest gap": max(row["gap"] for row in rows)} if rows else {}
    if "--histogram" in job or "--min" in job:
        facts["the long gaps"] = sum(row.get("count", 1) for row in rows if row["gap"] >= long_gap)
    if "--histogram" in job and rows:
        first = min(row["first_prime"] for row in rows)
        facts["count"] = sum(row["count"] for row in rows) + 1
        facts["the last n"] = first + sum(row["gap"] * row["count"] for row in rows)
    return facts


class Grid:
    def __init__(self, program: str, engine: str, options: str) -> None:
        self.program, self.options = program, f"--engine {engine} {options} --json"
        self.scale = SCALES[engine]
        self.faults: list[str] = []
        self.cells = 0

        # These two jobs do little but write, and so set the time that writing may take.
        rows = self.timed(f"count {self.scale.rows} --every 1 {SIEVE}")
        self.seconds_per_row_byte = rows.seconds / rows.size
        stop = 50 * self.scale.listed
        text = self.timed(f"list {stop} -o /dev/null")
        self.seconds_per_digit = text.seconds / int(text.fields["count"]) / len(str(stop))

    def timed(self, job: str, limit_seconds: float = 30) -> Timed:
        report = report_of(self.program, f"{job} {self.options}", START_SECONDS + limit_seconds)
        fields = report.fields(all_rows="--every" not in job and "race" not in job)
        return Timed(fields, fields["seconds"], len(report.text))

    def bare(self, selection: Selection, origin: int, rough_width: float) -> Bare:
        width = int(float(f"{rough_width:.1e}"))
        start = origin if origin >= 0 else -origin - width
        found = self.timed(f"{BARE} {start} -d {width} {selection.options}")
        return Bare(start, width, int(found.fields["count"]), found.seconds)

    def sized(self, selection: Selection, origin: int, speed: float) -> Bare:
        """Each try costs a start of CUDA, so a rough fit is kept."""
        bare = self.bare(selection, origin, self.scale.width * selection.speed * speed)
        for _ in range(2):
            factor = self.scale.bare_seconds / bare.seconds
            if not 0.3 < factor < 1.7:
                bare = self.bare(selection, origin, bare.width * factor)
        return bare

    def note(self, name: str, job: str, verdict: str, is_fault: bool) -> None:
        self.cells += 1
        print(f"{name:48} {verdict}", flush=True)
        if is_fault:
            self.faults.append(f"{name}: {' '.join(verdict.split())}\n    {job}")

    def judge(self, name: str, job: str, seconds: float, row_rate: float = 0) -> Timed | None:
        """The job may take so many seconds, and `row_rate` more for each byte of its JSON."""
        try:
            found = self.timed(job, 5 * seconds)
            allowed = seconds + row_rate * found.size
            if allowed < found.seconds < NEAR_MISS * allowed:
                found = min(found, self.timed(job, 5 * seconds), key=lambda own: own.seconds)
        except Failed as failure:
            self.note(name, job, f"FAILED, {failure}", True)
            return None
        misses = found.seconds > allowed
        verdict = f"{duration(found.seconds):>9} of {duration(allowed):>9}"
        self.note(name, job, verdict + (" MISS" if misses else ""), misses)
        return found

    def run_group(self, place: str, cells: dict[str, str], own: Selection, height: str) -> None:
        origin, speed = HEIGHTS[height]
        whole = self.sized(own, origin, speed)
        print(f"\n{place}: {whole.count} in {whole.width:.1e} numbers, {duration(whole.seconds)}")
        known = {(whole, "count"): (whole.count, "the bare count")}
        for name, command in cells.items():
            if command.startswith("nth") and whole.count == 0:
                continue
            bare, writing = whole, 0.0
            if command == LIST:
                share = self.scale.listed / max(whole.count * own.members, 1)
                bare = whole if share > 0.5 else self.bare(own, origin, whole.width * share)
                known[bare, "count"] = bare.count, "the bare count"
                digits = bare.count * own.members * (len(str(bare.start + bare.width)) + 1)
                writing = digits * self.seconds_per_digit
            job = f"{self.job_for(command, bare)} {own.options}"
            seconds = ALLOWED_FACTOR * bare.seconds + writing
            found = self.judge(name, job, seconds, self.seconds_per_row_byte)
            for fact, value in facts_of(job, found.fields, bare).items() if found else ():
                other, source = known.setdefault((bare, fact), (value, name))
                if value != other:
                    self.note(name, job, f"WRONG: {fact} is {value}, but {other} by {source}", True)

    def job_for(self, command: str, bare: Bare) -> str:
        short = max(bare.width // self.scale.rows, 1)
        job = command.format(
            short=short,
            medium=100 * short,
            long=bare.width // 10,
            count=bare.count,
            gap=bare.long_gap,
        )
        if command.startswith("nth"):
            return f"{job} --after {max(bare.start - 1, 0)}"
        return f"{job} {bare.start} -d {bare.width}"


def is_possible(command: str, selection: Selection, height: str) -> bool:
    """A job has only one --mod, and a race ends at 2^64."""
    has_two_moduli = "--mod" in command and "--mod" in selection.options
    return not has_two_moduli and not (command.startswith("race") and HEIGHTS[height][0] >= 2**64)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of warpsieve")
    parser.add_argument("engine", choices=SCALES)
    parser.add_argument(
        "filters",
        nargs="*",
        help="regular expressions that must all be found in a cell's name, which is like "
        "'sum --mod, twins, at 1e15' or 'target: gaps 1e11 --mod 4 --residue 1'",
    )
    parser.add_argument("--more", action="store_true", help=f"add {', '.join(MORE_COMMANDS)}")
    parser.add_argument("--threads", type=int, help="the most CPU threads")
    arguments = parser.parse_intermixed_args()

    def is_chosen(name: str) -> bool:
        return all(re.search(pattern, name) for pattern in arguments.filters)

    threads = f"-t {arguments.threads}" if arguments.threads else ""
    try:
        grid = Grid(arguments.program, arguments.engine, threads)
    except (Failed, OSError) as failure:
        sys.exit(f"{arguments.program} cannot run: {failure}")
    for job, seconds in GPU_TARGETS.items() if arguments.engine == "gpu" else ():
        if is_chosen(f"target: {job}"):
            grid.judge(f"target: {job}", job, seconds)

    commands = COMMANDS | (MORE_COMMANDS if arguments.more else {})
    for height in HEIGHTS:
        for label, selection in SELECTIONS.items():
            place = f"{label}, at {height}"
            cells = {
                f"{name}, {place}": command
                for name, command in commands.items()
                if is_chosen(f"{name}, {place}") and is_possible(command, selection, height)
            }
            try:
                if cells:
                    grid.run_group(place, cells, selection, height)
            except Failed as failure:
                grid.note(f"count, {place}", BARE, f"FAILED, {failure}", True)

    print(f"\n{len(grid.faults)} faults in {grid.cells} cells", *grid.faults, sep="\n")
    return 1 if grid.faults or not grid.cells else 0


if __name__ == "__main__":
    sys.exit(main())
