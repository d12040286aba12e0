// Runs a kernel on the host: one block at a time, with a fiber for each of its threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace shim {

inline constexpr std::size_t kSharedBytes = std::size_t{227} * 1024;

using WarpValues = std::array<std::uint64_t, 32>;

/// Throws std::logic_error if threads wait at different barriers or overrun their shared memory.
void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes,
              const std::function<void()>& kernel);

/// Waits for the calling thread's warp, and returns what each lane brought.
const WarpValues& meet_warp(std::uint64_t value);

/// Waits for the calling thread's block, and returns whether any thread brought true.
bool meet_block(bool value);

}  // namespace shim
