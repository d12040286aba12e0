"""Adds Nsight Compute's view to the timings of `gpu_bench divergence`."""

import csv
import re

from markdown import table
from programs import run

EFFICIENCY = "smsp__sass_average_branch_targets_threads_uniform.pct"
INSTRUCTIONS = "smsp__inst_executed.sum"
LAUNCHES_PER_FORM = 9  # seven that are timed, and two that are compared


def divergence() -> str:
    timed = [
        line.strip("| ").split(" | ")
        for line in run("gpu_bench divergence").output.splitlines()[2:]
    ]
    profiler = f"ncu --csv --page raw --metrics {EFFICIENCY},{INSTRUCTIONS} -k run_conditional"
    profile = run(f"{profiler} gpu_bench divergence").output
    launches = list(csv.DictReader(line for line in profile.splitlines() if line.startswith('"')))[
        1:
    ]
    rows = []
    for cells, launch in zip(timed, launches[::LAUNCHES_PER_FORM], strict=True):
        millions = int(re.sub(r"\D", "", launch[INSTRUCTIONS])) / 1e6
        rows.append([*cells, f"{float(launch[EFFICIENCY]):.0f}%", f"{millions:.0f}"])
    return table(["conditional", "form", "ms", "branch efficiency", "1e6 warp instructions"], rows)
