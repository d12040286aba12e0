"""The program on cards that are smaller, slower or faulty, as bench/gpu/other_card.cpp imitates
them, and what its checks cost."""

import json
import os
import re
import shlex
import statistics
import subprocess
import time

from markdown import duration, table
from programs import SIEVE, Unavailable, require, require_same

WIEFERICH = "--where 'powmod(2, p-1, p^2) == 1'"
TEN_PRIMES = "--pattern 0,2,6,8,12,18,20,26,30,32"

# Each kind of job: one that takes an H100 a few hundredths of a second, and one of over a minute.
KINDS = {
    "a sieved count": (f"count 2^64-2e11 -d 3e10 {SIEVE}", f"count 1e15 -d 1e15 {SIEVE}"),
    "a sieved sum": ("sum 1e18 -d 5e10 --of 1/p", "sum 1e15 -d 1e15 --of 1/p"),
    "a count by formula": ("count 1e18", "count 2e23"),
    "a sum by formula": ("sum 3e17", "sum 3e22"),
    "classes by formula": ("count 1e15 --mod 97", "count 1e22 --mod 10"),
    "twins": ("count 1e19 -d 5e10 --tuplet 2", "count 1e15 -d 2e15 --tuplet 2"),
    "a rare pattern": (f"count 1e20 -d 1e15 {TEN_PRIMES}", f"count 1e20 -d 1e19 {TEN_PRIMES}"),
    "a count past 2^64": ("count 1e30 -d 2e9", "count 1e30 -d 1e14"),
    "a rare condition": (f"count 1e15 -d 5e9 {WIEFERICH}", f"count 1e15 -d 1e14 {WIEFERICH}"),
    "a search for gaps": ("gaps 1e19 -d 3e11 --min 1500", "gaps 1e19 -d 1e16 --min 1600"),
    "walks for gaps": ("gaps 1e37 -d 1e10 --min 2000", "gaps 1e37 -d 1e15 --min 3000"),
    "Goldbach": ("goldbach 1e18 -d 3e10", "goldbach 1e15 -d 1e15"),
    "factors": ("factors 1e19 -d 1e6", "factors 1e15 -d 1e12 -o /dev/null"),
    "a function's values": (
        "summatory sigma 1e19 -d 5e7 --method sieve",
        "tabulate omega 1e12 -d 1e14 --histogram",
    ),
    "Mertens' function": ("summatory mu 3e16", "summatory mu 5e20"),
}
TIMING = ("double_checked", "kernel", "plan", "seconds", "startup_seconds")


def on_card(card: str, job: str, seconds: float = 600) -> subprocess.CompletedProcess[str]:
    require("on_other_card")
    words = ["on_other_card", *shlex.split(job), "--engine", "gpu"]
    environment = {**os.environ, "WARPSIEVE_CARD": card}
    done = subprocess.run(words, env=environment, capture_output=True, text=True, timeout=seconds)
    if "no usable GPU" in done.stderr:
        raise Unavailable("there is no usable GPU")
    return done


def answer(card: str, job: str) -> tuple[str, float]:
    """With its `seconds`."""
    done = on_card(card, f"{job} --json")
    if done.returncode != 0:
        raise RuntimeError(f"{job} failed: {done.stderr}")
    report = json.loads(done.stdout)
    text = str({key: report[key] for key in report if key not in TIMING})
    return text, report["seconds"]


def small_cards() -> str:
    rows = []
    sieved = [
        f"count {numbers} {SIEVE}" for numbers in ("1e12", "1e18 -d 1e11", "2^64-2e11 -d 1e11")
    ]
    for job in (*sieved, "count 1e20"):
        runs = [[answer(card, job) for _ in range(3)] for card in ("", "rtx", "turing")]
        require_same(*(text for own in runs for text, _ in own))
        whole, *others = (statistics.median(seconds for _, seconds in own) for own in runs)
        rows.append([f"`{job}`", duration(whole), *(f"{own / whole:.2f}" for own in others)])
    return table(["job", "whole card", "times that, as an RTX card", "as a Turing card"], rows)


def slow_card() -> str:
    rows = []
    for kind, (job, _) in KINDS.items():
        done = on_card("slow", job)
        done.check_returncode()
        require_same(done.stdout, on_card("", job).stdout)
        longest = float(re.findall(r"longest launch: ([\d.]+)", done.stderr)[0])
        rows.append([kind, f"`{job}`", duration(longest)])
    return table(["kind", "job", "longest launch"], rows)


def seconds_to_catch(job: str) -> float | None:
    """With one thread, the CPU checks nothing."""
    start = time.perf_counter()
    try:
        done = on_card("faulty", f"{job} -t 1 -q", seconds=60)
    except subprocess.TimeoutExpired:
        return None
    return time.perf_counter() - start if done.returncode > 0 else None


def faulty_card() -> str:
    rows = []
    for kind, (_, job) in KINDS.items():
        trials = [seconds_to_catch(job) for _ in range(10)]
        caught = [seconds for seconds in trials if seconds is not None]
        rows.append([kind, f"`{job}`", str(len(caught)), duration(max(caught, default=0))])
    return table(["kind", "job", "caught of 10", "latest"], rows)


def check_costs() -> str:
    rows = []
    for job in ("count 1e22", f"count 1e15 -d 7e13 {SIEVE}", "gaps 1e19 -d 1e14 --min 1500"):
        line = on_card("", f"{job} -t 1 --time").stderr
        pattern = r"([\d.]+) s on gpu.*another route: (\d+); checks on the GPU took ([\d.]+)"
        seconds, chunks, spent = re.findall(pattern, line)[0]
        share = f"{float(spent) / float(seconds):.1%}"
        rows.append([f"`{job}`", duration(float(seconds)), share, chunks])
    return table(["job", "time", "of that in checks", "units on a second route"], rows)


def double_checks() -> str:
    rows = []
    for job in (
        "count 1e12 --tuplet 4",
        "count 1e18 -d 1e12 --tuplet 2",
        f"count 2^64-2e12 -d 1e12 {SIEVE}",
        f"count 3e12 --every 1e11 {SIEVE}",
        "sum 2e12 --of 1/p",
        "count 1e30 -d 1e10",
        f"count 1e11 {WIEFERICH}",
        "tabulate omega 1e11 --histogram",
    ):
        (text, alone), (checked, both) = (answer("", job + o) for o in ("", " --double-check"))
        require_same(text, checked)
        rows.append([f"`{job}`", duration(alone), f"{both / alone:.2f}"])
    return table(["job", "alone", "times that, with `--double-check`"], rows)
