// Sums over all primes of a stretch, on either processor.
#pragma once

#include <functional>

#include "questions/tally/terms.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve::sums {

inline constexpr LogarithmTable kLogarithms;

/// A piece has at most this many steps.
inline constexpr u64 kMostSteps = 1U << 16;

inline Range within_most_steps(Range range, u64 step) {
  return range.first(static_cast<u64>(std::min<u128>(u128{step} * (kMostSteps - 1), kMaxU64)));
}

/// Takes the sums over the bits of a piece: one for each step that it reaches into.
using StepSink = std::function<void(Range piece, std::span<const WideSum> steps)>;

struct StepSums {
  std::shared_ptr<PreparedSieve> sieve;
  std::function<void(const Stretch&, const StepSink&)> run;
};

/// The engine must outlive the result.
StepSums start_on_host(const Engine& engine, Range range, Summand summand, u64 step);
StepSums start_on_gpu(const Engine& engine, Range range, Summand summand, u64 step);

}  // namespace warpsieve::sums
