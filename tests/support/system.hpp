// What the tests may assume of the system.
#pragma once

namespace warpsieve::test {

/// Only Linux has /dev/full, limits on memory and threads that bind, and a linker that wraps calls.
#ifdef __linux__
inline constexpr bool kOnLinux = true;
#else
inline constexpr bool kOnLinux = false;
#endif

/// Whether the build takes the POSIX versions of src/platform, as it also can on Linux.
#ifdef WARPSIEVE_POSIX
inline constexpr bool kIsPosixBuild = true;
#else
inline constexpr bool kIsPosixBuild = false;
#endif

}  // namespace warpsieve::test
