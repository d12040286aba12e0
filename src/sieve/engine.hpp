#pragma once

#include <optional>

#include "sieve/prime_source.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve {

namespace conditions {
class Condition;
}
namespace cpu {
struct Settings;
}
namespace gpu {
class Context;
}

enum class EngineChoice { kAuto, kGpu, kCpu, kReference };
enum class KernelChoice { kAuto, kMod6 };

/// The numbers that a source can answer for. Only a table has fewer than all, and the others also
/// test numbers past 2^64.
struct Coverage {
  Range range{0, kMaxU64};
  std::string table;

  /// Throws RequestError unless all of `wanted` is covered.
  void require(WideRange wanted) const;
};

/// What one worker computes with: a source of primes, and the hardware behind it.
struct Engine {
  std::string name;  // as --engine spells it; for reports only
  u32 threads = 1;   // on the host
  std::optional<u64> memory_cap;
  KernelChoice kernel = KernelChoice::kAuto;  // of a GPU
  std::shared_ptr<PrimeSource> source;

  /// For algorithms with loops or kernels of their own. A table and the reference have neither.
  std::shared_ptr<const cpu::Settings> cpu;
  std::shared_ptr<gpu::Context> gpu;

  /// A GPU's speed, where an H100's is 1.
  double speed = 1;
  bool is_second_route = false;
  /// The most different route sieves all primes as bytes, and can be many times slower.
  enum class Route { kQuick, kMostDifferent };
  /// Frees what a GPU keeps, and makes another engine on it, with so many threads. That shares no
  /// table with this one, and takes other kernels, wheels, sizes and arithmetic where it has any.
  /// This engine must outlive it.
  std::function<Engine(u32 threads, Route)> second_route;
  /// A checksum of what a GPU's searches have looked at since the last call, whatever they found.
  /// One worker gives the same for the same unit. There is none if a buffer ran over in between.
  std::function<std::optional<u64>()> take_checksum;

  Coverage coverage;
  /// Many stretches that are shorter than this are counted more quickly by one reducer.
  u64 least_efficient_count = 10'000'000'000;
  /// An oracle's own way to tell whether n meets a condition, if that has a value there.
  std::function<std::optional<bool>(const conditions::Condition&, u128 n)> judge;
  /// An oracle's own way to the values of a function in a range that starts above 0.
  std::function<void(ArithmeticFunction, Range, std::span<i128> values)> evaluate;
};

/// Such as "gpu (mod6)".
std::string describe(const Engine& engine);

}  // namespace warpsieve
