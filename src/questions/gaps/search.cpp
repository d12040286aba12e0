// The phases that search for gaps among all primes. A gap belongs to the unit that it starts in.
#include <fmt/format.h>

#include "questions/gaps/gap_finder.hpp"

namespace warpsieve {
namespace gaps {
namespace {

// For a search whose least gap grows.
constexpr Widening kLegs{.first_width = 100'000, .growth = 32};

// Its work takes a finder and a unit.
template <class Work>
auto search_phase(const char* question, const GapQuery& query, PhaseOutput output, Work work) {
  using Part = std::invoke_result_t<Work&, const GapFinder&, const WorkUnit&>;
  const std::optional<u128>& origin = query.window.origin;
  PhaseSpec spec{.id = fmt::format("{} --min {}{}", question, query.least,
                                   origin ? fmt::format(", from {}", *origin) : ""),
                 .indices = query.window.indices,
                 .grain = kWordWidth,
                 .output = std::move(output)};
  spec.cost.cpu_seconds = [query](Range indices, const Engine& cpu) {
    return estimated_seconds(cpu, query.within(indices));
  };
  const auto start = [=](const Engine& engine, Range indices) {
    const GapFinder finder = make_finder(engine, query.within(indices));
    return Worker<Part>{std::bind_front(work, finder), finder.chunk_width, finder.plan};
  };
  return Phase<Part>{spec, start};
}

// The gaps of a stretch that are larger than all before them in it.
struct Records {
  struct Ends {
    u128 prime = 0;
    u128 next = 0;

    u64 size() const { return static_cast<u64>(next - prime); }
    void serialize(auto& archive) { archive(prime, next); }
  };

  std::vector<Ends> gaps;

  void add(Ends gap) {
    if (gaps.empty() || gap.size() > gaps.back().size()) gaps.push_back(gap);
  }
  Records& operator+=(const Records& later) {
    for (const Ends gap : later.gaps) add(gap);
    return *this;
  }
  void serialize(auto& archive) { archive(gaps); }
};

}  // namespace

void search_gaps(const Scheduler& scheduler, WideRange range, GapFilter filter,
                 const PairSink& visit) {
  const GapOutput output{!range.narrow()};
  const files::ByteSink sink =
      reading_pairs([&](u128 prime, u128 next) { visit(next - prime, prime); }, output.is_wide);
  const auto search = [&](WideRange starts) {
    const u64 least = least_gap_for(filter, starts.start);
    for_each_window(scheduler, {}, starts, [&](const Window& window) {
      const auto write = [=](const GapFinder& finder, const WorkUnit& unit) {
        finder.find({unit.indices, unit.progress},
                    [&](std::span<const Gap> gaps) { output.write(window, gaps, unit.output); });
        return NoResult();
      };
      scheduler.run(
          search_phase("gaps", {window, least, range.stop}, output.to(sink, window, least), write));
    });
  };
  filter.merit > 0 ? for_each_leg(scheduler, range, kLegs, search) : search(range);
}

void search_records(const Scheduler& scheduler, WideRange range, const PairSink& visit) {
  scheduler.engine().coverage.require(range);
  u64 record = 0;
  const auto pass_on = [&](const Records& total) {
    for (const Records::Ends gap : total.gaps) {
      if (gap.size() > record) visit(record = gap.size(), gap.prime);
    }
  };
  const auto search = [&](const Window& window) {
    const auto find = [origin = window.start_at(0)](const GapFinder& finder, const WorkUnit& unit) {
      Records part;
      finder.find({unit.indices, unit.progress}, [&](std::span<const Gap> gaps) {
        for (const auto [index, size] : gaps) part.add({origin + index, origin + index + size});
      });
      return part;
    };
    Phase<Records> phase = search_phase("records", {window, record + 1, range.stop}, {}, find);
    phase.merge = [&](Records& total, const Records& part) { pass_on(total += part); };
    pass_on(scheduler.run(phase));  // which a checkpoint, or another rank, may have merged
  };
  for_each_leg(scheduler, range, kLegs,
               [&](WideRange leg) { for_each_window(scheduler, {}, leg, search); });
}

}  // namespace gaps

double gap_search_seconds(const Engine& engine, WideRange range, u64 least) {
  return estimate_over_windows({}, range, [&](const Window& window) {
    return gaps::estimated_seconds(engine, {window, least, range.stop});
  });
}

}  // namespace warpsieve
