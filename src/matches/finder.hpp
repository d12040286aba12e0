#pragma once

#include "matches/sieve/index_sieve.hpp"

namespace warpsieve::patterns {

/// Finds a query's matches on one engine. A stretch holds their n.
class Finder {
 public:
  Finder() = default;
  Finder(const Finder&) = delete;
  Finder& operator=(const Finder&) = delete;
  virtual ~Finder() = default;

  virtual u64 count(const Stretch& starts) = 0;

  /// Gives whole matches in ascending order, member by member.
  virtual void list(const Stretch& starts, const NumberSink& sink) = 0;
  /// The same for any query. A window needs it. By default, it goes through list().
  virtual void list_wide(const Stretch& starts, const WideNumberSink& sink);

  /// Its totals are in the fixed point of math/sums/terms.hpp.
  virtual void add_to(const Tally& tally, const Stretch& starts) = 0;

  /// The fewest numbers that it takes at full speed.
  virtual double chunk_width() const = 0;
};

/// Whether an engine may take another way than its sieve of all primes.
inline bool can_choose_sieve(const Engine& engine) {
  return engine.cpu || (engine.gpu && engine.kernel == KernelChoice::kAuto);
}

/// The quickest way for an engine, which must outlive the result.
std::unique_ptr<Finder> make_finder(const Engine& engine, const Selection& query, Range starts,
                                    Usage usage);

/// About how long that takes on a CPU or GPU engine.
double estimated_seconds(const Engine& engine, const Selection& query, Range starts, Usage usage);

/// Throws MachineError if a GPU lacks the memory for it.
void require_room(const Engine& gpu, const Selection& query, Range starts, Usage usage);

}  // namespace warpsieve::patterns
