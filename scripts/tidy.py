"""Runs clang-tidy on every file that a build compiles as C++, unless it has passed as it is.

Clang cannot parse every CUDA toolkit, so the kernels are linted as the tests' shim compiles them.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The commands may be GCC's, with warnings that Clang does not know.
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option"]
# The analyzer's usual budget for each function would take a cold run past an hour.
TIDY += [
    f"--extra-arg={word}" for word in ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000"]
]

# Thrust and CUB need the real toolkit.
BEYOND_THE_SHIM = {"baselines.cu"}

# An empty file for each input that has passed, named by its digest.
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpsieve" / "tidy"

Command = dict[str, str]


def sources_of(entry: Command) -> list[Command]:
    """Most of the time goes into the system's headers, so a unit of C++ is linted as one."""
    unit = Path(entry["file"])
    if unit.parent.name != "units":
        return [entry]
    if unit.suffix == ".cpp":
        # The analyzer looks into the included files only under this name, and never into kernels.
        joined = unit.parent.parent / "tidy" / f"UnifiedSource_{unit.name}"
        joined.write_text(unit.read_text().replace("\n", "  // NOLINT\n"))
        files = [str(joined)]
    else:
        files = [str(ROOT / name) for name in re.findall(r'#include "(.*)"', unit.read_text())]
    return [
        {**entry, "file": file, "command": entry["command"].replace(f"-c {unit}", f"-c {file}")}
        for file in files
    ]


def host_commands(build: Path) -> dict[str, Command]:
    """One C++ compile command for each file."""
    entries = json.loads((build / "compile_commands.json").read_text())
    # nanobind's own sources are compiled with the extension, and with a flag that Clang lacks.
    entries = [
        {**entry, "command": entry["command"].replace(" -mtls-dialect=gnu2", "")}
        for entry in entries
        if not re.search(r"site-packages|/nanobind[^/]*\.dir/", entry["file"])
    ]
    entries = [own for entry in entries for own in sources_of(entry)]
    commands = {e["file"]: e for e in entries if "nvcc" not in e["command"].split()[0]}
    model = next(entry for file, entry in commands.items() if file.endswith(".cu"))
    for file in {entry["file"] for entry in entries} - set(commands):
        if Path(file).name not in BEYOND_THE_SHIM:
            command = model["command"].replace(model["file"], file)
            commands[file] = {**model, "file": file, "command": command}
    # A build has only one of the extension's two files for the GPU.
    if module := commands.get(str(ROOT / "python/src/module.cpp")):
        for file in map(str, (ROOT / "python/src").glob("*.cpp")):
            command = module["command"].replace("src/module.cpp", f"src/{Path(file).name}")
            commands.setdefault(file, {**module, "file": file, "command": command})
    # A build has only one system's versions of the platform's calls.
    platform = next(entry for file, entry in commands.items() if file.endswith("_platform.cpp"))
    for file in map(str, (ROOT / "src/platform").glob("*_posix.cpp")):
        command = platform["command"].replace(f"-c {platform['file']}", f"-c {file}")
        commands[file] = {**platform, "file": file, "command": command}
    # These are built by another project, against the installed library.
    for source in (ROOT / "tests/packages/consumer").glob("*.c*"):
        compiler = "cc" if source.suffix == ".c" else "c++ -std=c++20"
        commands[str(source)] = {
            "directory": str(build.resolve()),
            "file": str(source),
            "command": f"{compiler} -I{ROOT / 'include'} -c {source}",
        }
    return commands


@cache
def tool_version() -> bytes:
    return subprocess.check_output([TIDY[0], "--version"]).splitlines()[0]


@cache
def file_digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def input_digest(entry: Command) -> str:
    """Covers the tool, its settings, the command and every header, but not the checkout's place."""
    command = re.sub(r" -o \S+", "", entry["command"])
    rule = subprocess.check_output(f"{command} -M", shell=True, cwd=entry["directory"], text=True)
    names = re.findall(r"(?:\\ |[^\s\\])+", rule.partition(": ")[2])
    files = [Path(entry["directory"], name.replace("\\ ", " ")) for name in names]
    digest = hashlib.sha256(tool_version() + repr(TIDY).encode())
    digest.update(command.replace(str(ROOT), "").encode())
    for file in (ROOT / ".clang-tidy", *files):
        digest.update(file_digest(file))
    return digest.hexdigest()


def main() -> int:
    build = Path(sys.argv[1])
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    commands = host_commands(build)
    (database / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    PASSED.mkdir(parents=True, exist_ok=True)

    def is_clean(file: str) -> bool:
        record = PASSED / input_digest(commands[file])
        if record.exists():
            return True
        tidy = subprocess.run([*TIDY, "-p", database, file], capture_output=True, text=True)
        if tidy.returncode == 0:
            record.touch()
        else:
            print(tidy.stdout or tidy.stderr, flush=True)
        return tidy.returncode == 0

    files = [file for file in commands if all(word in file for word in sys.argv[2:])]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(is_clean, files))
    print(f"clang-tidy: {clean} of {len(files)} files are clean")
    return 0 if files and clean == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
