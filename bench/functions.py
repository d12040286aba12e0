"""The arithmetic functions, beside the programs of greg-hurst/mertens and a plain sieve."""

import os
import re
from functools import partial
from pathlib import Path

from markdown import duration, table
from programs import SIEVE, peak_mib, race, reported, require_same, run
from python_package import imported, in_new_process, median_seconds, timed

DATA = Path(__file__).resolve().parent.parent / "data"

GPU_SUMS = [("mu", digits) for digits in (16, 18, 20, 21)]
GPU_SUMS += [("lambda", 18), ("phi", 18), ("squarefree", 24)]

# It runs in a new process, and prints its seconds first.
TOTIENTS = """
import time, numpy, warpsieve
def peak(): return int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])
before, start = peak(), time.perf_counter()
phi = warpsieve.Sieve(engine='cpu', threads=1).tabulate('phi', 10**8)
print(time.perf_counter() - start, phi.sum(), (peak() - before) / 1024 - phi.nbytes / 2**20)
"""


def known_sum(function: str, digits: int) -> str:
    rows = map(str.split, (DATA / "function-sums.tsv").read_text().splitlines())
    return next(row[2] for row in rows if row[:2] == [function, str(10**digits)])


def gpu() -> str:
    rows = []
    for function, digits in GPU_SUMS:
        job = f"summatory {function} 1e{digits}"
        report, seconds = reported(f"{job} --engine gpu", 3 if digits < 20 else 1)
        if function == "squarefree":  # our published values end at 1e21
            run(f"warpsieve {job} --engine gpu --double-check")
        else:
            require_same(report["sum"], known_sum(function, digits))
        rows.append([f"`{job}`", duration(seconds)])

    ws = imported("warpsieve")
    for function, digits in (("mu", 10), ("phi", 9)):
        values, seconds = timed(partial(ws.tabulate, function, 10**digits, device="cuda"))
        require_same(str(values.to_numpy().sum(dtype="int64")), known_sum(function, digits))
        rows.append([f'`tabulate("{function}", 10**{digits}, device="cuda")`', duration(seconds)])
    return table(["job", "time"], rows)


def cpu() -> str:
    rows = []
    jobs = [(digits, "", "mertens") for digits in (12, 14, 16)]
    for digits, options, peer in [*jobs, (10, f" {SIEVE}", "demo_mobius_segmented")]:
        job = f"summatory mu 1e{digits}{options}"
        threads = len(os.sched_getaffinity(0))
        commands = [f"warpsieve {job} --engine cpu -t {threads}", f"{peer} {10**digits}"]
        ours, theirs = race(commands, budget_seconds=30)
        their_sum = re.findall(r"\) = (-?\d+)", theirs.output)[0]
        require_same(ours.output, their_sum, known_sum("mu", digits))
        times = [duration(ours.seconds), duration(theirs.seconds)]
        share = f"{ours.seconds / theirs.seconds:.2f}"
        rows.append([f"`{job}`", *times, share, f"{peak_mib(commands[0]):.0f}"])
    return table(["job", "warpsieve", "mertens", "share", "MiB"], rows)


def totients() -> str:
    imported("warpsieve")
    ours = [in_new_process(TOTIENTS) for _ in range(5)]
    plain = [run("plain_totients").output.split() for _ in range(3)]
    require_same(ours[0][1], plain[0][1], known_sum("phi", 8))
    return (
        f'On one thread, `ws.tabulate("phi", 10**8)` takes {duration(median_seconds(ours))}, '
        f"and {max(float(words[2]) for words in ours):.0f} MiB beside its result.\n"
        f"A textbook's sieve of the whole array takes {duration(median_seconds(plain))} in C++.\n"
    )
