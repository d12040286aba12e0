// The phases that list gaps. A gap belongs to the unit that it starts in.
#include <cmath>
#include <numeric>

#include "matches/sieve_phase.hpp"
#include "matches/stages.hpp"
#include "matches/windows.hpp"
#include "math/primality/is_prime.hpp"
#include "questions/gaps/gap_finder.hpp"
#include "questions/gaps/gaps.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {
namespace {

using namespace gaps;

// For a search whose least gap grows.
constexpr Staging kStaging{.first_width = 100'000, .growth = 32};

// Below 2^64, a narrower range has its histogram sooner than the stages have started.
constexpr double kLeastWidthForStages = 1e11;

// Its work takes a finder and a unit.
template <class Work>
auto gap_phase(const std::string& question, const GapQuery& query, PhaseOutput output, Work work) {
  using Part = std::invoke_result_t<Work&, const GapFinder&, const WorkUnit&>;
  const std::optional<u128>& origin = query.window.origin;
  PhaseSpec spec{.id = fmt::format("{} --min {}{}", question, query.least,
                                   origin ? fmt::format(", from {}", *origin) : ""),
                 .indices = query.indices,
                 .grain = kWordWidth,
                 .output = std::move(output)};
  spec.cost.cpu_seconds = [query](Range indices, const Engine& cpu) {
    return estimated_seconds(cpu, {query.window, indices, query.least, query.last});
  };
  return Phase<Part>{spec, [=](const Engine& engine, Range indices) {
                       const GapFinder finder =
                           make_finder(engine, {query.window, indices, query.least, query.last});
                       return Worker<Part>{std::bind_front(work, finder), finder.chunk_width};
                     }};
}

template <class Number>
NoResult write_gaps(const GapFinder& finder, const WorkUnit& unit) {
  std::vector<Number> ends;
  finder.find({unit.indices, unit.progress}, [&](std::span<const GapEnds> gaps) {
    ends.resize(2 * gaps.size());
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      ends[2 * i] = static_cast<Number>(gaps[i].prime);
      ends[2 * i + 1] = static_cast<Number>(gaps[i].next);
    }
    if (!ends.empty()) unit.output(files::bytes_of(ends));
  });
  return {};
}

// A unit's output is the two ends of each gap: as 64-bit numbers, or as 128-bit ones throughout a
// job that passes 2^64.
class GapLister {
 public:
  GapLister(const Scheduler& scheduler, WideRange range, const WidePairSink& visit)
      : scheduler_(scheduler), range_(range) {
    scheduler.engine().coverage.require(range);  // before any row is passed on
    const auto take = [visit](u128 prime, u128 next) { visit(next - prime, prime); };
    sink_ = range.narrow() ? reading_pairs(take) : reading_wide_pairs(take);
  }

  void list(WideRange starts, u64 least) const {
    // Few gaps are as long as several times the mean.
    const double mean_gap = std::log(static_cast<double>(starts.stop) + 3);
    const double density = std::exp(-static_cast<double>(least) / mean_gap) / mean_gap;
    const PhaseOutput output{sink_, (range_.narrow() ? 16 : 32) * density, true};
    patterns::for_each_window(scheduler_, {}, starts, [&](const Selection& window, Range indices) {
      scheduler_.run(gap_phase("gaps", {window, indices, least, range_.stop}, output,
                               range_.narrow() ? write_gaps<u64> : write_gaps<u128>));
    });
  }

 private:
  const Scheduler& scheduler_;
  WideRange range_;
  files::ByteSink sink_;
};

// The gaps of a stretch that are larger than all before them in it.
struct Records {
  std::vector<GapEnds> gaps;

  void add(std::span<const GapEnds> later) {
    for (const GapEnds gap : later) {
      if (gaps.empty() || gap.size() > gaps.back().size()) gaps.push_back(gap);
    }
  }
  Records& operator+=(const Records& later) {
    add(later.gaps);
    return *this;
  }
  void serialize(auto& archive) { archive(gaps); }
};

Records find_records(const GapFinder& finder, const WorkUnit& unit) {
  Records part;
  finder.find({unit.indices, unit.progress},
              [&](std::span<const GapEnds> gaps) { part.add(gaps); });
  return part;
}

// A checkpoint that holds the histogram, or a part of it, goes on with that.
bool takes_histogram(const Scheduler& scheduler, WideRange range) {
  if (!range.narrow()) return false;
  return range.width() < kLeastWidthForStages ||
         scheduler.agree<bool>("whether the records come from the histogram", [&] {
           return scheduler.checkpoint() != nullptr && scheduler.checkpoint()->has_phase("gaps");
         });
}

}  // namespace

double merit_of(u128 gap, u128 prime) {
  return static_cast<double>(gap) / std::log(static_cast<double>(prime));
}

u64 least_gap_for(GapFilter filter, u128 start) {
  const double by_merit = filter.merit * std::log(std::max(static_cast<double>(start), 2.0));
  return std::max(filter.size, static_cast<u64>(std::min(by_merit, 1e19)));
}

void list_gaps(const Scheduler& scheduler, WideRange range, u64 least, const WidePairSink& visit) {
  const GapLister lister(scheduler, range, visit);
  if (least > range.stop - range.start && scheduler.checkpoint() == nullptr) return;
  scheduler.name_job(fmt::format("gaps --min {}", least), range);
  lister.list(range, least);
}

void list_gaps_by_merit(const Scheduler& scheduler, WideRange range, GapFilter filter,
                        const WidePairSink& visit) {
  const GapLister lister(scheduler, range, [&](u128 gap, u128 prime) {
    if (merit_of(gap, prime) >= filter.merit) visit(gap, prime);
  });
  scheduler.name_job(fmt::format("gaps --min {} --min-merit {}", filter.size, filter.merit), range);
  for_each_stage(scheduler, range, kStaging,
                 [&](WideRange stage) { lister.list(stage, least_gap_for(filter, stage.start)); });
}

void list_record_gaps(const Scheduler& scheduler, WideRange range, const WidePairSink& visit) {
  scheduler.engine().coverage.require(range);
  scheduler.name_job("gaps", range);
  if (takes_histogram(scheduler, range)) {
    for (const GapClass& row : record_gaps(gap_histogram(scheduler, *range.narrow())))
      visit(row.gap, row.first_prime);
    return;
  }

  u64 record = 0;
  const auto pass_on = [&](const Records& total) {
    for (const GapEnds gap : total.gaps) {
      if (gap.size() > record) visit(record = gap.size(), gap.prime);
    }
  };
  const auto search = [&](const Selection& window, Range indices) {
    Phase<Records> phase =
        gap_phase("records", {window, indices, record + 1, range.stop}, {}, find_records);
    phase.merge = [&](Records& total, const Records& part) { pass_on(total += part); };
    pass_on(scheduler.run(phase));  // which a checkpoint, or another rank, may have merged
  };
  for_each_stage(scheduler, range, kStaging,
                 [&](WideRange stage) { patterns::for_each_window(scheduler, {}, stage, search); });
}

WideRange with_last_gap(WideRange range, ResidueClass residue_class) {
  const auto [modulus, residue] = residue_class;
  // Any other class has at most one prime, and so no gap.
  if (std::gcd(modulus, residue) != 1) return range;
  const u128 behind = (range.stop % modulus + modulus - residue) % modulus;
  if (behind > range.stop - range.start) return range;
  if (const std::optional<u128> next = next_prime(range.stop - behind, kMaxU128, modulus))
    return {range.start, *next};
  for (u128 number = range.stop - behind; !is_prime_by_trial_and_test(number); number -= modulus) {
    if (number - range.start < modulus) return range;  // which holds no prime to start a gap
  }
  throw RequestError("the range's last gap ends above the limit of 2^128-1; leave out --by-first");
}

double gap_search_seconds(const Engine& engine, WideRange range, u64 least) {
  return patterns::estimate_over_windows({}, range, [&](const Selection& window, Range indices) {
    return estimated_seconds(engine, {window, indices, least, range.stop});
  });
}

}  // namespace warpsieve
