#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

using FactorSink = std::function<void(u64 number, std::span<const u64> factors)>;

/// Gives each number with its prime factors. The calls come in order, but perhaps on other threads.
void factor_range(const Scheduler& scheduler, Range range, const FactorSink& sink);

/// The same for numbers that need not be neighbours, on this many threads.
void factor_each(std::span<const u64> numbers, u32 threads, const FactorSink& sink);

/// By default, a line is as GNU factor prints it.
struct FactorStyle {
  bool has_exponents = false;
  bool is_csv = false;

  std::string heading() const { return is_csv ? "number,factors\n" : ""; }

  /// Rewrites whole lines that have the default style.
  std::string applied_to(std::string_view lines) const;
};

/// Gives a line for each number. The text comes in whole lines.
void write_factors(const Scheduler& scheduler, Range range, const files::ByteSink& sink,
                   FactorStyle style = {});

/// A lower bound on the size of that text, for refusing a file that cannot fit.
u64 least_factors_bytes(Range range);

/// About how long that many CPU threads would take.
double factoring_seconds(Range range, u32 threads);

/// Throws MachineError unless the engine has the memory to factor the range.
void require_room_to_factor(const Engine& engine, Range range);

}  // namespace warpsieve
