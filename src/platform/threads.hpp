// Starting threads without putting the process at risk.
#pragma once

#include <functional>
#include <thread>

#include "math/integers.hpp"

namespace warpsieve {

/// The value for every `num_threads` clause: `wanted`, or fewer if the system will not start so
/// many, or 1 if the work is not worth sharing.
///
/// libgomp ends the process when it cannot start a thread, so they are tried here first. This also
/// makes OpenMP drop its idle threads before a fork(), as the child would wait for them for ever.
u32 team_size(u32 wanted, bool is_worth_sharing = true);

/// Calls `body` with each task below `tasks`, which threads take in order as they become free.
/// After an exception, no further task starts, and the exception is rethrown.
void parallel_for(u64 tasks, u32 threads, const std::function<void(u64 task)>& body);

/// Calls `body` once on each of up to `threads` threads, with its number. The calling thread is 0.
/// An exception is rethrown once all have ended.
void on_each_thread(u32 threads, const std::function<void(u32 thread)>& body);

/// Throws MachineError if the system will not start another thread.
std::jthread start_thread(std::function<void(const std::stop_token&)> body);

}  // namespace warpsieve
