#!/usr/bin/env python3
"""Measures warpsieve beside its peers, checks the answers, and prints tables. The manual keeps
some of them. Peers are looked for on the PATH, as `primecount`, `primesieve`, `primesum`,
`mertens`, `demo_mobius_segmented` and `cudasieve`.
The Python package, gmpy2 and PyTorch are those that this interpreter imports."""

import argparse
import os
import subprocess
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import any_size
import classics
import commands
import condition_searches
import counting
import functions
import large_numbers
import long_runs
import other_cards
import overview
import patterns
import pi
import python_package
import weights
from divergence import divergence
from markdown import with_block
from programs import Unavailable, run

ROOT = Path(__file__).resolve().parent.parent
GPU_BENCHMARKS = ["tiers", "sweep", "limits", "marking", "scatter", "search", "sort"]
FORECASTS = ["pi-forecast", "mertens-forecast"]


def gpu_bench(name: str) -> str:
    return run(f"gpu_bench {name}").output


def sections() -> dict[str, Callable[[], str]]:
    return {
        "machine": overview.machine,
        "headlines": overview.headlines,
        "gpu": overview.sieving,
        "pi-gpu": overview.by_formula,
        "far-out": partial(overview.with_answers, overview.FAR_OUT),
        "questions": partial(overview.with_answers, overview.QUESTIONS),
        **{name: partial(overview.long_count, job) for name, job in overview.LONG_COUNTS.items()},
        "pi-cpu": pi.cpu,
        "pi-seeded": partial(pi.seeded, "cpu"),
        "pi-seeded-gpu": partial(pi.seeded, "gpu"),
        "weights-gpu": weights.gpu,
        "weights-cpu": weights.cpu,
        "semiprimes": weights.semiprimes,
        "functions-gpu": functions.gpu,
        "functions-cpu": functions.cpu,
        "totients": functions.totients,
        "sieve-gpu": counting.gpu,
        "throughput": counting.throughput,
        "startup": counting.startup,
        "auto": counting.auto,
        "cpu": counting.cpu,
        "small-jobs": counting.small_jobs,
        "residues": counting.residues,
        "small-calls": lambda: run("small_calls").output,
        "folds": commands.folds,
        "gpu-output": commands.gpu_output,
        "cpu-output": commands.cpu_output,
        "patterns-cpu": patterns.cpu,
        "patterns-gpu": patterns.gpu,
        "patterns-published": patterns.published_counts,
        "large-numbers": large_numbers.gpu,
        "large-numbers-cpu": large_numbers.cpu,
        "far-cpu": large_numbers.far_cpu,
        "any-size": any_size.cpu,
        "classics-gpu": classics.gpu,
        "classics-cpu": classics.cpu,
        "conditions-gpu": condition_searches.gpu,
        "conditions-cpu": condition_searches.cpu,
        "conditions-memory": condition_searches.memory,
        "goldbach-longest": classics.longest,
        "python-calls": python_package.calls,
        "python-cpu": python_package.cpu,
        "python-gpu": python_package.gpu,
        "lazy": commands.lazy,
        "long-jobs": long_runs.long_jobs,
        "other-long-jobs": long_runs.other_long_jobs,
        "small-cards": other_cards.small_cards,
        "slow-card": other_cards.slow_card,
        "faulty-card": other_cards.faulty_card,
        "check-costs": other_cards.check_costs,
        "double-checks": other_cards.double_checks,
        "ranks": long_runs.ranks,
        "estimates": long_runs.estimates,
        "soak": long_runs.soak,
        "divergence": divergence,
        **{name: partial(gpu_bench, name) for name in GPU_BENCHMARKS + FORECASTS},
    }


def build() -> None:
    for command in ("cmake --preset test", "cmake --build build --target benchmarks"):
        subprocess.run(command.split(), cwd=ROOT, stdout=sys.stderr, check=True)
    os.environ["PATH"] = f"{ROOT}/build:{ROOT}/build/bench:{os.environ['PATH']}"


def write_block(name: str, text: str) -> None:
    manual = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    pages = [page for page in manual if f"<!-- {name} -->" in page.read_text()]
    if not pages:
        print(f"{name}: not written, as the manual has no such block\n", flush=True)
    for page in pages:
        page.write_text(with_block(page.read_text(), name, text))


def main() -> int:
    known = sections()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--write", action="store_true", help="renew the tables that the manual has")
    parser.add_argument("--label", default="", help="with --write: a suffix for the tables' names")
    parser.add_argument("--no-build", action="store_true", help="take our programs from the PATH")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"there is no benchmark named {', '.join(unknown)}")

    if not arguments.no_build:
        build()
    failed = []
    for name in arguments.names or known:
        try:
            text = known[name]()
        except Unavailable as reason:
            print(f"{name}: skipped, as {reason}\n", flush=True)
            continue
        except Exception:  # The others can still be measured.
            traceback.print_exc()
            failed.append(name)
            continue
        print(f"{name}:\n{text}", flush=True)
        if arguments.write:
            write_block(name + arguments.label, text)
    if failed:
        print(f"FAILED: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
