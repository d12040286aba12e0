// Results that come as rows of two numbers.
#pragma once

#include <utility>

#include "schedule/scheduler.hpp"

namespace warpsieve {

using PairSink = std::function<void(u64, u64)>;
using WidePairSink = std::function<void(u128, u128)>;

/// A sink for a phase's output, which passes it on as pairs.
inline files::ByteSink reading_pairs(PairSink sink) {
  return [sink = std::move(sink)](std::span<const u8> bytes) {
    const std::span<const u64> numbers = files::values_in<u64>(bytes);
    for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) sink(numbers[i], numbers[i + 1]);
  };
}

/// The same for wide numbers. A journal may cut a pair in two, so all copies share the odd half.
inline files::ByteSink reading_wide_pairs(WidePairSink sink) {
  return [sink = std::move(sink),
          first = std::make_shared<std::optional<u128>>()](std::span<const u8> bytes) {
    for (const u128 number : files::values_in<u128>(bytes)) {
      const std::optional<u128> held = std::exchange(*first, std::nullopt);
      held ? sink(*held, number) : void(*first = number);
    }
  };
}

}  // namespace warpsieve
