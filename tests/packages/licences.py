"""Fails unless a package carries the licence of everything that it bundles or compiles in."""

import argparse
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each work's row in the notice, and how its files are known. The first that fits a file counts.
WORKS = {
    "GMP": r"/libgmp[-.]|/gmp(xx)?\.h$",
    "MPFR": r"/libmpfr[-.]|/mpfr\.h$",
    "GMP-ECM": r"/libecm[-.]|/ecm\.h$",
    "libgomp": r"/libgomp[-.]|/gcc/.*/omp\.h$",
    "LLVM's libc++ and headers": r"/clang/|/c\+\+/v1/",
    "xxHash": r"/libxxhash[-.]|/xxhash\.h$",
    "fmt": r"/libfmt[-.]|/include/fmt/",
    "libstdc++ and libgcc": r"/c\+\+/\d|/lib/gcc/",
    "glibc": r"^libc6-dev:|/sysroot/usr/include/",
    "cereal": r"/include/cereal/(?!external/)",
    "CLI11": r"/include/CLI/",
    "nlohmann/json": r"/include/nlohmann/",
    "robin-map": r"/nanobind/ext/robin_map/",
    "nanobind": r"/nanobind/(include|src)/",
    "Python": r"/python3\.\d+/(cpython/)?\w+\.h$",
    "CUB, Thrust and libcu++": r"/include/(cccl|cub|cuda|nv|thrust)/",
    "NVTX": r"/include/nvtx3/",
    "CUDA's runtime and libdevice": r"^nvidia-cuda-dev:|/(cuda[-.\d]*|targets/[-\w]+)/include/",
}
# These only declare the calls of the kernel and of the user's MPI.
INTERFACES = r"^linux-libc-dev:|/mpi(_portable_platform)?\.h$"
OWN_BINARIES = r"(lib)?warpsieve|_core\."
BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<ar")


def bundled_binaries(package: Path) -> list[str]:
    files = (file for file in package.rglob("*") if file.is_file())
    binaries = [file for file in files if file.read_bytes().startswith(BINARY_STARTS)]
    if not binaries:
        sys.exit(f"{package} holds no program or library")
    return [f"/{file.name}" for file in binaries if not re.match(OWN_BINARIES, file.name)]


def compiled_headers(build: Path) -> list[str]:
    """The foreign files that the compilers read, each after the Debian package that owns it."""
    log = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    objects = (text for text in log.split("\n\n") if re.match(r"(?!tests/|bench/)\S+\.o:", text))
    names = {line.strip() for text in objects for line in text.splitlines()[1:]}
    paths = {(build / name).resolve() for name in names}
    foreign = [str(p) for p in paths if ROOT not in p.parents or "site-packages" in p.parts]
    if not foreign:
        sys.exit(f"nothing has been compiled in {build}")
    owned = subprocess.run(["dpkg", "--search", *foreign], capture_output=True, text=True).stdout
    with_owner = {line.split(": ")[-1]: line for line in owned.splitlines()}
    return [with_owner.get(path, path) for path in foreign]


def faults(package: Path, files: list[str]) -> list[str]:
    notice = next(package.rglob("licences/NOTICE.md"), None)
    if notice is None:
        return ["the package has no licences/NOTICE.md"]
    rows = dict(re.findall(r"^\| (.+?) \|(.*)", notice.read_text("utf-8"), re.MULTILINE))
    found = set()
    for file in files:
        work = next((work for work in WORKS if re.search(WORKS[work], file)), None)
        if work is None:
            found.add(f"no licence is known for {file}")
        elif ".txt)" not in rows.get(work, ""):
            found.add(f"the notice gives no licence for {work}")
    for name in re.findall(r"\]\((.+?)\)", "".join(rows.values())):
        if not (notice.parent / name).is_file():
            found.add(f"the package lacks {name}")
    return sorted(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="a wheel, or the folder of an unpacked package")
    parser.add_argument("--build", type=Path, help="the folder that it was built in, on Debian")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as unpacked:
        package = arguments.package
        if package.suffix == ".whl":
            zipfile.ZipFile(package).extractall(unpacked)
            package = Path(unpacked)
        libraries = bundled_binaries(package)
        headers = compiled_headers(arguments.build) if arguments.build else []
        headers = [header for header in headers if not re.search(INTERFACES, header)]
        if found := faults(package, libraries + headers):
            sys.exit("\n".join(found))
    print(f"the licences cover {len(libraries)} bundled libraries and {len(headers)} headers")


if __name__ == "__main__":
    main()
