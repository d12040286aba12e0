// Results that come as rows of two numbers.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

using PairSink = std::function<void(u64, u64)>;

/// A sink for a phase's output, which passes it on as pairs.
inline files::ByteSink reading_pairs(PairSink sink) {
  return [sink = std::move(sink)](std::span<const u8> bytes) {
    const std::span<const u64> numbers = files::values_in<u64>(bytes);
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) sink(numbers[i], numbers[i + 1]);
  };
}

}  // namespace warpsieve
