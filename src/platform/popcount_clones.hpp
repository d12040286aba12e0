#pragma once

/// Compiles a function, and all that it calls, also for the popcount instruction, which the oldest
/// x86-64 processors lack. The loader picks the version.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WARPSIEVE_POPCOUNT_CLONES [[gnu::target_clones("popcnt", "default"), gnu::flatten]]
#else
#define WARPSIEVE_POPCOUNT_CLONES
#endif
