// The reducer takes the gaps where the matches lie, with cells for as many as the density of the
// matches suggests. If that would be too many cells, or proves too few, the host scans a list.
#include "questions/gaps/reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "platform/threads.hpp"
#include "questions/gaps/reducer.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve::gaps {
namespace {

// So many cells fit a chunk's room on a GPU, with the spare slots and the scratch.
constexpr double kMostBins = 1U << 17;
constexpr double kMostPicked = 160'000;
constexpr double kSlotHeadroom = 1.5;
constexpr u32 kSpareSlots = 256;

// The largest share of the gaps that the reducer picks. The host would have to sort them.
constexpr double kMostShareOnGpu = 1.0 / 8;
constexpr double kMostShareOnHost = 1.0 / 1024;

// One thread goes through all the empty words after a match, so sparser bits are listed.
constexpr double kLeastBitDensity = 1e-5;

// A GPU idles between stretches of bits, so each has this many chunks.
constexpr double kChunksPerStretch = 64;

constexpr u64 kPartsOfStretch = 64;

// So many gaps stay in the cache while they are passed on.
constexpr u64 kGapsAtOnce = 8192;

// It divides every gap between matches that do not have 2, 3 or 5 as a member.
u64 unit_of_gaps(const Window& window) {
  const auto [modulus, residue] = window.selection.residue_class;
  std::optional<u64> first;
  u64 steps = 30;
  for (u64 step = 0; step < 30; ++step) {
    const u64 n = (residue % 30 + modulus % 30 * step) % 30;
    const auto is_coprime = [&](LinearForm form) {
      return std::gcd(static_cast<u64>(form.a % 30 * n + (form.b % 30 + 30)), u64{30}) == 1;
    };
    if (!std::ranges::all_of(window.selection.pattern_at(n), is_coprime)) continue;
    if (!first) first = step;
    steps = std::gcd(steps, step - *first);
  }
  const u64 spacing = modulus / window.stride;
  return spacing <= kMaxU64 / steps ? spacing * steps : spacing;
}

// Matches are taken to fall at random.
double share_of_at_least(u64 least, u64 unit, double density) {
  return std::exp(-density * static_cast<double>(least - std::min(least, unit)));
}

class GapReader {
 public:
  GapReader(const MatchUnit& unit, const Window& window, const GapSinks& sinks)
      : unit_(unit), window_(window), sinks_(sinks), gap_unit_(unit_of_gaps(window)) {}

  void read(Range stretch, u64 least) {
    least_ = least;
    // The matches are sparsest at the top, where the most gaps are large.
    const Range top{stretch.stop - (stretch.stop - stretch.start) / 16, stretch.stop};
    density_ = expected_matches(window_.within(top)) / top.width();
    if (window_.selection.is_filtered()) density_ = measured_density(stretch);
    share_ = share_of_at_least(least, gap_unit_, density_);
    const std::optional<Range> rest = suits_reducer(stretch) ? reduce(stretch) : stretch;
    if (!rest) return;
    unit_.matches.list({*rest, unit_.stretch.progress},
                       {[&](std::span<const u64> list) { scan(list); }});
  }

  std::optional<Range> ends;

 private:
  // No estimate tells how many matches pass a filter, so a small part of the stretch is counted.
  double measured_density(Range stretch) const {
    const Range part = stretch.first((stretch.stop - stretch.start) / kPartsOfStretch + 1);
    return static_cast<double>(unit_.matches.count({part})) / part.width();
  }

  // About one gap is too large for them.
  double bins_for(double width) const {
    return std::log(density_ * width + 3) / density_ / static_cast<double>(gap_unit_);
  }

  bool suits_reducer(Range stretch) const {
    const double width = std::min(stretch.width(), unit_.matches.chunk_width());
    if (density_ * width < 1 || gap_unit_ > kMaxU64 / static_cast<u64>(kMostBins)) return false;
    if (unit_.matches.gives_bits() && density_ < kLeastBitDensity) return false;
    if (sinks_.on_counted) return bins_for(width) <= std::min(kMostBins, density_ * width);
    return share_ <= (unit_.engine.gpu ? kMostShareOnGpu : kMostShareOnHost);
  }

  GapReducer reducer_for(Range piece) const {
    GapReducer reducer(least_, gap_unit_);
    reducer.capacity = kSpareSlots;
    if (sinks_.on_counted) {
      reducer.bins = static_cast<u32>(
          std::clamp<double>(bins_for(piece.width()), GapReducer::kLeastBins, kMostBins));
    } else {
      reducer.capacity += static_cast<u32>(kSlotHeadroom * share_ * density_ * piece.width());
      reducer.scratch = unit_.engine.gpu ? GapReducer::kScratchCells : 0;
    }
    return reducer;
  }

  // Returns what is left from the first piece that had too few slots.
  std::optional<Range> reduce(Range stretch) {
    std::optional<Range> rest;
    const auto make = [&](Range piece) { return reducer_for(piece); };
    const auto take = [&](const Piece& piece, const GapReducer& reducer,
                          const GapReducer::Cell* cells) {
      if (!rest && cells->amount > reducer.capacity) rest = Range{piece.range.start, stretch.stop};
      if (rest || !piece.ends) return;
      join(*piece.ends);
      pass_on(reducer, cells);
    };
    const auto limit = [&](Range open) {
      const double picked = sinks_.on_counted ? 0 : share_ * density_ * open.width();
      if (!unit_.matches.gives_bits() || picked <= kMostPicked) return open;
      return cut_at_word(open.first(static_cast<u64>(kMostPicked / picked * open.width())), open);
    };
    unit_.matches.reduce<GapReducer>({stretch, unit_.stretch.progress}, make, take, limit);
    return rest;
  }

  void pass_on(const GapReducer& reducer, const GapReducer::Cell* cells) {
    for (u32 bin = 1; bin < reducer.bins; ++bin) {
      if (cells[bin].amount != 0)
        sinks_.on_counted({~cells[bin].first_complement, bin * gap_unit_}, cells[bin].amount);
    }
    picked_.clear();
    for (const auto [size, complement] : std::span(cells + reducer.bins, cells->amount))
      picked_.push_back({~complement, size});
    if (!std::ranges::is_sorted(picked_, {}, &Gap::index))
      std::ranges::sort(picked_, {}, &Gap::index);
    pass_on(picked_);
  }

  void pass_on(std::span<const Gap> gaps) const {
    for (std::size_t first = 0; first < gaps.size(); first += kGapsAtOnce) {
      const std::span some = gaps.subspan(first, std::min<u64>(kGapsAtOnce, gaps.size() - first));
      const auto is_impossible = [](Gap gap) { return gap.size >= kBeyondAnyGap; };
      if (window_.is_primes() && std::ranges::any_of(some, is_impossible)) {
        throw WrongResult(fmt::format("a gap after {} is larger than any below 2^64",
                                      std::ranges::find_if(some, is_impossible)->index));
      }
      sinks_.on_gaps(some);
    }
  }

  // Takes the first and the last match of the next piece.
  void join(Range more) {
    if (!ends && sinks_.on_first) sinks_.on_first(more.start);
    if (ends && more.start - ends->stop >= least_)
      pass_on(std::array{Gap{ends->stop, more.start - ends->stop}});
    ends = Range{ends.value_or(more).start, more.stop};
  }

  void scan(std::span<const u64> list) {
    constexpr u64 kTaskGaps = 1U << 15;
    if (list.empty()) return;
    join({list.front(), list.back()});
    scanned_.resize(unit_.engine.threads);
    while (list.size() > 1) {
      const u64 size = std::min<u64>(list.size() - 1, scanned_.size() * kTaskGaps);
      const u64 tasks = divide_up(size, kTaskGaps);
      parallel_for(tasks, unit_.engine.threads, [&, least = least_](u64 task) {
        std::vector<Gap> own = std::move(scanned_[task]);  // off the others' cache lines
        own.clear();
        for (u64 i = task * kTaskGaps, end = std::min(i + kTaskGaps, size); i < end; ++i) {
          if (list[i + 1] - list[i] >= least) own.push_back({list[i], list[i + 1] - list[i]});
        }
        scanned_[task] = std::move(own);
      });
      for (u64 task = 0; task < tasks; ++task) pass_on(scanned_[task]);
      list = list.subspan(size);
    }
  }

  const MatchUnit& unit_;
  const Window& window_;
  const GapSinks& sinks_;
  const u64 gap_unit_;

  // These three are of the stretch that is being read.
  u64 least_ = 1;
  double density_ = 0;
  double share_ = 1;  // of the gaps that have at least the least size

  std::vector<Gap> picked_;
  std::vector<std::vector<Gap>> scanned_;
};

template <class Number>
void write_ends(const Window& window, std::span<const Gap> gaps, const files::ByteSink& output) {
  const auto origin = static_cast<Number>(window.start_at(0));
  std::vector<Number> ends(2 * gaps.size());
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    ends[2 * i] = origin + Number{window.stride} * gaps[i].index;
    ends[2 * i + 1] = ends[2 * i] + Number{window.stride} * gaps[i].size;
  }
  if (!ends.empty()) output(files::bytes_of(ends));
}

}  // namespace

std::optional<Range> read_gaps(const MatchUnit& unit, const Window& window, GapFilter filter,
                               const GapSinks& sinks) {
  const double widest =
      unit.matches.chunk_width() * (unit.matches.gives_bits() ? kChunksPerStretch : 1);
  const auto cut = [&](Range rest) {
    // The least gap of some merit grows with the numbers.
    const double start =
        static_cast<double>(window.start_at(rest.start)) / static_cast<double>(window.stride);
    const double width = filter.merit > 0 ? std::min(widest, 32 * start + 1e6) : widest;
    return width < rest.width() ? rest.first(static_cast<u64>(width)) : rest;
  };
  GapReader reader(unit, window, sinks);
  for_each_piece(unit.stretch.range, cut, [&](Range stretch) {
    // A gap may start in an earlier stretch, at the last match so far.
    const u128 start = window.start_at(reader.ends ? reader.ends->stop : stretch.start);
    reader.read(stretch, (std::max<u64>(least_gap_for(filter, start), 1) - 1) / window.stride + 1);
  });
  return reader.ends;
}

void GapOutput::write(const Window& window, std::span<const Gap> gaps,
                      const files::ByteSink& output) const {
  (is_wide ? write_ends<u128> : write_ends<u64>)(window, gaps, output);
}

void GapOutput::write(u128 start, u128 end, const files::ByteSink& output) const {
  if (is_wide) return output(files::bytes_of(std::array{start, end}));
  output(files::bytes_of(std::array{static_cast<u64>(start), static_cast<u64>(end)}));
}

PhaseOutput GapOutput::to(const files::ByteSink& sink, const Window& window, u64 least) const {
  const double density = expected_density(window);
  const double share = share_of_at_least(least / window.stride, unit_of_gaps(window), density);
  return {sink, (is_wide ? 32 : 16) * density * share, true};
}

}  // namespace warpsieve::gaps
