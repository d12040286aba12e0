"""Runs clang-tidy on every file that a build compiles as C++.

Clang cannot parse every CUDA toolkit, so the kernels are linted as the tests' shim compiles them.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The commands may be GCC's, with warnings that Clang does not know.
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option"]

# Thrust and CUB need the real toolkit.
BEYOND_THE_SHIM = {"baselines.cu"}


def host_commands(build: Path) -> dict[str, dict[str, str]]:
    """One C++ compile command for each file."""
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {e["file"]: e for e in entries if "nvcc" not in e["command"].split()[0]}
    model = next(entry for file, entry in commands.items() if file.endswith(".cu"))
    for file in {entry["file"] for entry in entries} - set(commands):
        if Path(file).name not in BEYOND_THE_SHIM:
            command = model["command"].replace(model["file"], file)
            commands[file] = {**model, "file": file, "command": command}
    # These are built by another project, against the installed library.
    for source in Path("tests/packages/consumer").resolve().glob("main.*"):
        compiler = "cc" if source.suffix == ".c" else "c++ -std=c++20"
        command = f"{compiler} -I{Path('include').resolve()} -c {source}"
        commands[str(source)] = {
            "directory": str(build.resolve()),
            "file": str(source),
            "command": command,
        }
    return commands


def main() -> int:
    build = Path(sys.argv[1])
    commands = host_commands(build)
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(commands.values())))

    def is_clean(file: str) -> bool:
        tidy = subprocess.run([*TIDY, "-p", database, file], capture_output=True, text=True)
        if tidy.returncode != 0:
            print(tidy.stdout or tidy.stderr, flush=True)
        return tidy.returncode == 0

    files = [file for file in commands if all(word in file for word in sys.argv[2:])]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(is_clean, files))
    print(f"clang-tidy: {clean} of {len(files)} files are clean")
    return 0 if files and clean == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
