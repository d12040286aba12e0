#include "matches/finder.hpp"

#include <cmath>

#include "matches/density.hpp"
#include "matches/masking_finder.hpp"
#include "matches/sieve/tuning.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/tuplets.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::patterns {
namespace {

// This many members are written out at a time, so that their text stays in the caches.
constexpr std::size_t kMembersAtOnce = 1U << 17;

Usage in_indices(Usage usage, const Selection& query) {
  usage.widest_stretch /= static_cast<double>(query.origin ? 1 : query.residue_class.modulus);
  usage.sieves = static_cast<u32>(query.patterns.size());
  return usage;
}

// Has a sieve of indices for each pattern.
class SievingFinder final : public Finder {
 public:
  SievingFinder(const Engine& engine, const Selection& query, Range starts, Usage usage) {
    for (Indexing& own : index_patterns(query, starts)) {
      auto sieve = make_index_sieve(engine, own.members, own.indices, in_indices(usage, query));
      parts_.push_back({std::move(own), std::move(sieve)});
    }
  }

  u64 count(const Stretch& starts) override {
    u64 total = 0;
    for_each_stretch(starts, [&](const Part& part, const Stretch& indices) {
      total += part.sieve->count(indices);
    });
    return total;
  }

  void list(const Stretch& starts, const NumberSink& sink) override { list_as<u64>(starts, sink); }

  void list_wide(const Stretch& starts, const WideNumberSink& sink) override {
    list_as<u128>(starts, sink);
  }

  void add_to(const Tally& tally, const Stretch& starts) override {
    for_each_stretch(starts, [&](const Part& part, const Stretch& indices) {
      IndexTally own{tally, part.indexing.members};
      own.bins.start = part.indexing.first_start;
      own.bins.stride = part.indexing.step;
      part.sieve->add_to(own, indices);
    });
  }

  double chunk_width() const override {
    double width = 0;
    for (const auto& [indexing, sieve] : parts_) {
      if (indexing.indices.width() > Indexing::kFewIndices)
        width = std::max(width, sieve->chunk_width() * static_cast<double>(indexing.step));
    }
    return width != 0 ? width : 0x1p64;
  }

 private:
  struct Part {
    Indexing indexing;
    std::unique_ptr<IndexSieve> sieve;

    template <class Number>
    Number* write_members(u64 index, Number* out) const {
      for (const Member member : indexing.members) *out++ = static_cast<Number>(member.at(index));
      return out;
    }
  };

  Range first_chunk(Range starts) const {
    return parts_.size() == 1 || chunk_width() >= starts.width()
               ? starts
               : starts.first(static_cast<u64>(chunk_width()));
  }

  // The patterns take each chunk in turn, so that progress is that of all.
  template <class Visit>
  void for_each_stretch(const Stretch& starts, Visit visit) const {
    for (std::optional<Range> rest = starts.range; rest;) {
      const Range chunk = first_chunk(*rest);
      for (const Part& part : parts_) {
        const std::optional<Range> indices = part.indexing.indices_in(chunk);
        if (!indices) continue;
        const auto report = [&](Range done) {
          if (!starts.progress) return;
          const double own = Range{indices->start, done.stop}.width() / indices->width();
          const double share = (static_cast<double>(&part - parts_.data()) + own) / parts_.size();
          starts.progress(share < 1 ? chunk.first(static_cast<u64>(share * chunk.width()) + 1)
                                    : chunk);
        };
        visit(part, Stretch{*indices, report, starts.bookmarker});
      }
      rest = rest->after(chunk);
    }
  }

  template <class Number, class Sink>
  void list_as(const Stretch& starts, const Sink& sink) const {
    if (parts_.size() > 1) return list_merged<Number>(starts, sink);
    std::vector<Number> members;
    for_each_stretch(starts, [&](const Part& part, const Stretch& indices) {
      part.sieve->list(indices, [&](std::span<const u64> found) {
        const std::size_t size = part.indexing.members.size();
        const std::size_t at_once = kMembersAtOnce / size;
        for (std::size_t first = 0; first < found.size(); first += at_once) {
          const auto own = found.subspan(first, std::min(at_once, found.size() - first));
          members.resize(own.size() * size);
          Number* next = members.data();
          for (const u64 index : own) next = part.write_members(index, next);
          sink(members);
        }
      });
    });
  }

  template <class Number, class Sink>
  void list_merged(const Stretch& starts, const Sink& sink) const {
    // The patterns have the same first member, and so the same indices.
    std::vector<std::pair<u64, const Part*>> matches;
    std::vector<Number> members;
    for (std::optional<Range> rest = starts.range; rest;) {
      const Range chunk = first_chunk(*rest);
      matches.clear();
      for_each_stretch({chunk, starts.progress}, [&](const Part& part, const Stretch& indices) {
        const auto earlier = std::ssize(matches);
        part.sieve->list(indices, [&](std::span<const u64> found) {
          for (const u64 index : found) matches.emplace_back(index, &part);
        });
        std::inplace_merge(matches.begin(), matches.begin() + earlier, matches.end());
      });
      members.resize(matches.size() * parts_.front().indexing.members.size());
      Number* next = members.data();
      for (const auto& [index, part] : matches) next = part->write_members(index, next);
      if (!members.empty()) sink(members);
      rest = rest->after(chunk);
    }
  }

  std::vector<Part> parts_;
};

// Reads tuplets off the bits of all primes.
class FoldingFinder final : public Finder {
 public:
  FoldingFinder(const Engine& engine, const Selection& query, Range starts)
      : k_(query.tuplet),
        margin_{static_cast<u64>(query.patterns.front().back().b)},
        sieve_(engine.source->prepare(margin_.added_to(starts), Need::kBits)),
        chunk_width_(usual_chunk_width(*sieve_, starts)) {}

  u64 count(const Stretch& starts) override { return fold_tuplets(*sieve_, numbers(starts), k_); }

  void list(const Stretch& starts, const NumberSink& sink) override {
    select_tuplets(*sieve_, numbers(starts), k_, sink);
  }

  void add_to(const Tally& tally, const Stretch& starts) override {
    list(starts, [&](std::span<const u64> members) { tally.add_listed(members, k_); });
  }

  double chunk_width() const override { return chunk_width_; }

 private:
  Stretch numbers(const Stretch& starts) const {
    return {margin_.added_to(starts.range), starts.progress};
  }

  u32 k_;
  Margin margin_;
  std::unique_ptr<PreparedSieve> sieve_;
  double chunk_width_;
};

double sieving_seconds(const Engine& engine, const Selection& query, Range starts, Usage usage) {
  double seconds = 0;
  for (const Indexing& own : index_patterns(query, starts))
    seconds += estimated_seconds(engine, own.members, own.indices, in_indices(usage, query));
  return seconds;
}

double folding_seconds(const Engine& engine, const Selection& query, Range starts, Usage usage) {
  // A GPU sieves all primes about as quickly as it would the pattern of one member.
  if (engine.gpu) {
    const double summing =
        usage.sums ? kSortCost * query.size() * expected_matches(query, starts) : 0;
    return sieving_seconds(engine, {}, starts, {}) +
           1e-9 * (kGpuNanosecondsToFold * starts.width() + summing);
  }
  const double nanoseconds = query.is_primes()           ? kNanosecondsToVisit
                             : usage.lists || usage.sums ? 3 * kNanosecondsToFold
                                                         : kNanosecondsToFold;
  return cpu::sieving_seconds(starts, Need::kBits, engine.threads, engine.memory_cap) +
         1e-9 * nanoseconds * starts.width() / engine.threads;
}

// Planning would take longer than folding a narrow range.
bool prefers_folding(const Engine& engine, const Selection& query, Range starts, Usage usage) {
  if (!query.can_be_folded()) return false;
  if (!can_choose_sieve(engine) || query.is_primes() ||
      starts.width() < (engine.gpu && !usage.sums ? 1e10 : 1e6))
    return true;
  try {
    return folding_seconds(engine, query, starts, usage) <
           sieving_seconds(engine, query, starts, usage);
  } catch (const MachineError&) {
    return true;  // which needs the least memory, or says how much
  }
}

bool prefers_masking(const Engine& engine, const Selection& query, Range starts, Usage usage) {
  if (!usage.lists) return false;
  const double seconds = masking_seconds(engine, query, starts);
  return std::isfinite(seconds) && seconds < sieving_seconds(engine, query, starts, usage);
}

}  // namespace

void Finder::list_wide(const Stretch& starts, const WideNumberSink& sink) {
  list(starts, [&](std::span<const u64> members) {
    sink(std::vector<u128>(members.begin(), members.end()));
  });
}

std::unique_ptr<Finder> make_finder(const Engine& engine, const Selection& query, Range starts,
                                    Usage usage) {
  if (prefers_folding(engine, query, starts, usage))
    return std::make_unique<FoldingFinder>(engine, query, starts);
  if (prefers_masking(engine, query, starts, usage))
    return make_masking_finder(engine, query.residue_class, starts);
  return std::make_unique<SievingFinder>(engine, query, starts, usage);
}

double estimated_seconds(const Engine& engine, const Selection& query, Range starts, Usage usage) {
  if (prefers_folding(engine, query, starts, usage))
    return folding_seconds(engine, query, starts, usage);
  return prefers_masking(engine, query, starts, usage)
             ? masking_seconds(engine, query, starts)
             : sieving_seconds(engine, query, starts, usage);
}

// A plan fits the memory, or cannot be made.
void require_room(const Engine& gpu, const Selection& query, Range starts, Usage usage) {
  if (prefers_folding(gpu, query, starts, usage)) {
    const FoldingFinder prepared(gpu, query, starts);
  } else {
    sieving_seconds(gpu, query, starts, usage);
  }
}

}  // namespace warpsieve::patterns
