// The one source of matches. It alone knows that 2, 3 and 5 have no bits, and whether a selection
// is read off the bits of all primes or has a sieve of its own. A match is known by its index.
#pragma once

#include "matches/reducer.hpp"

namespace warpsieve {

/// What will be asked, so that the plan can suit it. By default, only counts.
struct Usage {
  /// A list, or a reducer that needs order.
  bool lists = false;
  /// A reducer that adds up members. If it has no bins, it takes the pattern sieve's survivors.
  bool sums = false;
  /// A reducer with more than one cell.
  bool has_bins = false;
  /// No call asks about more indices than this.
  double widest_stretch = 0x1p64;
  /// A reducer's cells take at most this much.
  u64 cell_bytes = 0;
  /// The caller takes this much of a GPU's memory for itself.
  u64 reserved_bytes = 0;
  /// What a reducer looks up, of which the device gets a copy.
  std::span<const u8> table;
  /// The reducer takes the bits of all primes just as they are, and so needs no step.
  bool takes_bare_bits = false;

  /// This many pattern sieves share the engine's memory.
  u32 sieves = 1;
  /// If this is not 0, a chunk's bits are kept in so many bytes, and the pattern sieve is complete
  /// if it can be.
  u64 plane_bytes = 0;

  bool counts() const { return !lists && !sums && !has_bins; }
};

/// Where a list goes, in ascending order and in pieces.
struct ListSink {
  /// Queues on a stream the writing of the indices.
  using Write = std::function<void(u64* to, gpu::StreamHandle stream)>;

  NumberSink on_host;
  /// If either is given, it takes the pieces that are on the device. The first must wait for the
  /// writing before it returns.
  std::function<void(u64 count, const Write& write)> on_device;
  const AnyReducer* reducer = nullptr;
  /// The most that `on_device` takes at once. It is at least 2^14.
  u64 most_on_device = kMaxU64;
};

/// Gives a sink's `on_device` a list that is ready, in either memory.
void give_in_parts(DeviceSpan<const u64> list, const ListSink& sink);

/// Finds a window's matches on one engine. Each call takes any stretch of the window's indices.
class Matches {
 public:
  explicit Matches(const Window& window) : starts_(window.starts) {}
  Matches(const Matches&) = delete;
  Matches& operator=(const Matches&) = delete;
  virtual ~Matches() = default;

  /// The pieces of these three come in order. They leave out what can hold no match.
  void count(const Stretch& stretch, const Limit& limit, const CountSink& sink) {
    if (const std::optional<Stretch> own = clipped(stretch)) count_starts(*own, limit, sink);
  }

  void list(const Stretch& stretch, const ListSink& sink) {
    if (const std::optional<Stretch> own = clipped(stretch)) list_starts(*own, sink);
  }

  /// Makes a reducer for each piece within the limit, and gives `take` the cells that it has
  /// filled.
  template <Reducer R>
  void reduce(const Stretch& stretch, typename ReducerOf<R>::Make make,
              typename ReducerOf<R>::Take take, Limit limit = {}) {
    if (const std::optional<Stretch> own = clipped(stretch))
      reduce_starts(*own, ReducerOf<R>(std::move(make), std::move(take), std::move(limit)));
  }

  u64 count(const Stretch& stretch) {
    u64 total = 0;
    count(stretch, {}, [&](Range /*piece*/, u64 more) { total += more; });
    return total;
  }

  /// Whether a reducer gets bits, but for the first few matches. A piece then has fewer than 2^32.
  virtual bool gives_bits() const = 0;

  /// The fewest indices that it takes at full speed.
  virtual double chunk_width() const = 0;

 protected:
  virtual void count_starts(const Stretch& starts, const Limit& limit, const CountSink& sink) = 0;
  virtual void list_starts(const Stretch& starts, const ListSink& sink) = 0;
  virtual void reduce_starts(const Stretch& starts, const AnyReducer& reducer) = 0;

  /// For a reducer that needs order: each part of the list is a piece.
  void reduce_lists(const Stretch& starts, const AnyReducer& reducer, u32 threads);

 private:
  std::optional<Stretch> clipped(const Stretch& stretch) const {
    const std::optional<Range> own = starts_ ? starts_->overlap(stretch.range) : std::nullopt;
    if (!own) return std::nullopt;
    return Stretch{*own, stretch.progress, stretch.bookmarker};
  }

  std::optional<Range> starts_;
};

/// The way to a window's matches that should end first on an engine, which must outlive it.
struct MatchPlan {
  std::string name;
  /// About how long it takes on a CPU or a GPU. Throws MachineError if it cannot fit the memory.
  std::function<double()> seconds;
  std::function<std::unique_ptr<Matches>()> start;
  /// Throws MachineError if a start would.
  std::function<void()> require_room = [] {};
};

MatchPlan plan_matches(const Engine& engine, const Window& window, const Usage& usage);

/// About how long a GPU takes for a chunk of the planned indices. It is 0 for any other engine.
inline double chunk_seconds(const Engine& engine, const MatchPlan& plan, const Matches& matches,
                            Range indices) {
  return engine.gpu ? plan.seconds() * matches.chunk_width() / indices.width() : 0;
}

/// How long an H100 takes to count all primes.
double gpu_sieve_seconds(Range range);

/// Whether the matches can be read off the bits of all primes.
bool has_bits(const Window& window);

/// Whether they are consecutive primes that can be read off those bits.
bool has_runs(const Window& window);

/// Whether an engine may take another way than its sieve of all primes.
inline bool can_choose_sieve(const Engine& engine) {
  return engine.cpu || (engine.gpu && engine.kernel == KernelChoice::kAuto);
}

}  // namespace warpsieve
