# shellcheck shell=bash
# Sourced by the other scripts: finds the packages that are missing, and installs them.
# It must run in macOS's bash 3.2, which has no associative arrays and takes an empty one as unset.

is_macos() { [[ $(uname) == Darwin ]]; }

# shellcheck disable=SC2034  # the scripts that source this file use the number of cores
if is_macos; then
  cores=$(getconf _NPROCESSORS_ONLN)
  homebrew=$(brew --prefix 2> /dev/null) && export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$homebrew
else
  cores=$(nproc)
fi

has_header() {
  local compiler=${CXX:-c++} prefix flags=(-E -x c++)
  command -v "$compiler" > /dev/null || return 1
  for prefix in ${CMAKE_PREFIX_PATH:+${CMAKE_PREFIX_PATH//:/ }}; do flags+=("-I$prefix/include"); done
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "$compiler" "${flags[@]}" - &> /dev/null
}

# A header may come without its library, as all of Boost's do.
has_library() {
  local prefix flags=(-x c++ - -o /dev/null)
  has_header "$1" || return 1
  for prefix in ${CMAKE_PREFIX_PATH:+${CMAKE_PREFIX_PATH//:/ }}; do flags+=("-L$prefix/lib"); done
  echo 'int main() {}' | "${CXX:-c++}" "${flags[@]}" "-l$2"
}

# Whether the Clang named $1 has the runtime library $2. Another Clang's copy does not serve.
has_runtime() {
  local resources
  resources=$("$1" -print-resource-dir) && [[ -n $(find "$resources/" -name "libclang_rt.$2*") ]]
}

# Takes Debian's name for a package, but looks for its files, so that any other copy serves too.
has_package() {
  case $1 in
    g++) command -v "${CXX:-c++}" ;;
    primesieve-bin) command -v primesieve ;;
    ninja-build) command -v ninja ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    libcereal-dev) has_header cereal/cereal.hpp ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    libfmt-dev) has_library fmt/format.h fmt ;;
    libgmp-dev) has_library gmpxx.h gmp ;;
    libmpfr-dev) has_library mpfr.h mpfr ;;
    libecm-dev) has_library ecm.h ecm ;;
    libxxhash-dev) has_library xxhash.h xxhash ;;
    catch2) has_header catch2/catch.hpp || has_header catch2/catch_all.hpp ;;
    libboost-context-dev) has_library boost/context/fiber.hpp boost_context ;;
    libprimesieve-dev) has_library primesieve.hpp primesieve ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    man-db) command -v man ;;
    libopenmpi-dev) command -v mpicxx ;;
    openmpi-bin) command -v mpirun ;;
    libclang-rt-dev) has_runtime clang++ fuzzer ;;
    libc++-19-dev) [[ -d /usr/lib/llvm-19/include/c++/v1 ]] ;;
    libc++abi-19-dev) [[ -f /usr/lib/llvm-19/lib/libc++abi.a ]] ;;
    libclang-rt-19-dev) has_runtime clang++-19 asan ;;
    llvm-19) command -v llvm-nm-19 ;;
    libomp-dev) compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp.h' ||
      CXX=clang++ has_header omp.h ;;
    python3-numpy) python3 -c 'import numpy' || /usr/bin/python3 -c 'import numpy' ;;
    python3-dev) [[ -f $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    *) command -v "$1" ;;
  esac &> /dev/null
}

# The oldest version that the build accepts, for the packages where that matters.
oldest_versions=(g++:11 cmake:3.22 libfmt-dev:8 libcli11-dev:2.1 nlohmann-json3-dev:3.10
  libcereal-dev:1.3.1)

# Fails if apt offers too old a version of any of these, so that nothing is installed in vain.
check_offered_versions() {
  local entry package oldest offered status=0
  for entry in "${oldest_versions[@]}"; do
    package=${entry%:*} oldest=${entry#*:}
    [[ " $* " == *" $package "* ]] || continue
    offered=$(LC_ALL=C apt-cache policy "$package" | sed -n 's/^ *Candidate: \([0-9]*:\)\?//p')
    [[ $offered == [0-9]* ]] && dpkg --compare-versions "$offered" ge "$oldest" && continue
    echo "$package $oldest or later is needed, but apt has ${offered:-(none)}." >&2
    status=3
  done
  ((status == 0)) || echo "Nothing was installed. docs/building.md names the supported systems." >&2
  return "$status"
}

fail_to_install() {
  echo "They could not be installed. On Debian or Ubuntu, run this and try again:" >&2
  echo "  sudo apt-get install $*" >&2
  return 3
}

install_with_apt() {
  local as_root=()
  echo "Installing the missing packages: $*" >&2
  ((EUID == 0)) || as_root=(sudo)
  { hash apt-get "${as_root[@]}" 2> /dev/null && "${as_root[@]}" apt-get update -qq >&2; } ||
    fail_to_install "$@" || return
  check_offered_versions "$@" || return
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "$@" >&2 || fail_to_install "$@"
}

# Homebrew's name for what Debian calls $1.
formula_of() {
  case $1 in
    libboost-context-dev) echo boost ;;
    libecm-dev) echo gmp-ecm ;;
    libopenmpi-dev | openmpi-bin) echo open-mpi ;;
    ninja-build) echo ninja ;;
    nlohmann-json3-dev) echo nlohmann-json ;;
    primesieve-bin) echo primesieve ;;
    python3-numpy) echo numpy ;;
    python3*) echo python ;;
    lib*-dev) echo "${1:3:${#1}-7}" ;;
    *) echo "$1" ;;
  esac
}

install_with_homebrew() {
  local package formulas=()
  if ! "${CXX:-c++}" --version &> /dev/null; then
    echo "There is no C++ compiler. Run 'xcode-select --install' and try again." >&2
    return 3
  fi
  for package in "$@"; do formulas+=("$(formula_of "$package")"); done
  echo "Installing the missing packages: ${formulas[*]}" >&2
  brew install --quiet "${formulas[@]}" >&2 && return
  echo "They could not be installed. With Homebrew (https://brew.sh), run this and try again:" >&2
  echo "  brew install ${formulas[*]}" >&2
  return 3
}

install_packages() {
  local package missing=()
  for package in "$@"; do has_package "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if is_macos; then install_with_homebrew "${missing[@]}"; else install_with_apt "${missing[@]}"; fi
}

# Makes build/venv, with the tools that build, test and lint the Python code.
prepare_venv() {
  install_packages python3-dev python3-venv
  cmp -s scripts/requirements.txt build/venv/requirements.txt && return
  python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --requirement scripts/requirements.txt
  cp scripts/requirements.txt build/venv/
}

# shellcheck disable=SC2034  # the scripts that source this file use it
build_packages=(g++ cmake ninja-build libcereal-dev libcli11-dev libecm-dev libfmt-dev libgmp-dev libmpfr-dev
  libxxhash-dev nlohmann-json3-dev)
