#include "matches/windows.hpp"

#include "matches/indexing.hpp"

namespace warpsieve::patterns {
namespace {

class Windows {
 public:
  Windows(const Selection& query, WideRange range) : by_first_(query) {
    by_first_.reach = 0;
    if (range.stop - range.start < query.reach) return;
    for (const Pattern& pattern : query.patterns) {
      const std::optional<WideRange> own = possible_starts(
          pattern, query.residue_class, {range.start, range.stop - query.reach}, 128);
      if (!own) continue;
      rest_ = WideRange(std::min(rest_.value_or(*own).start, own->start),
                        std::max(rest_.value_or(*own).stop, own->stop));
      for (const LinearForm form : pattern)
        greatest_ = std::max(greatest_, value_of(form, own->stop));
    }
  }

  u128 greatest_member() const { return greatest_; }

  // The numbers that no window has taken yet.
  double width_left() const { return rest_ ? rest_->width() : 0; }

  std::pair<Selection, Range> take() {
    const auto [start, stop] = rest_.value();
    const u64 step = by_first_.residue_class.modulus;
    const std::optional<u128> last_narrow = by_first_.last_start(kMaxU64);
    const bool is_narrow = last_narrow && start <= *last_narrow;
    const auto steps = static_cast<u64>(std::min<u128>(
        ((is_narrow ? std::min(stop, *last_narrow) : stop) - start) / step, kMaxU64));
    const u128 last = start + u128{steps} * step;
    rest_ = last == stop ? std::nullopt : std::optional(WideRange(last + step, stop));

    if (is_narrow) return {by_first_, *WideRange(start, last).narrow()};
    Selection own = by_first_;
    own.origin = start;
    return {own, {0, steps}};
  }

 private:
  Selection by_first_;
  std::optional<WideRange> rest_;  // both ends are in the residue class
  u128 greatest_ = 0;
};

}  // namespace

u128 greatest_member(const Selection& query, WideRange range) {
  return query.is_primes() ? range.stop : Windows(query, range).greatest_member();
}

std::optional<Range> narrow_range(const Selection& query, WideRange range) {
  return greatest_member(query, range) <= kMaxU64 ? range.narrow() : std::nullopt;
}

void for_each_window(const Scheduler& scheduler, const Selection& query, WideRange range,
                     const std::function<void(const Selection&, Range)>& run) {
  if (const std::optional<Range> narrow = narrow_range(query, range)) return run(query, *narrow);
  Windows windows(query, range);
  for (double left = 0; (left = windows.width_left()) != 0;) {
    const std::pair window = windows.take();
    scheduler.within_share(1 - windows.width_left() / left,
                           [&] { run(window.first, window.second); });
  }
}

double estimate_over_windows(
    const Selection& query, WideRange range,
    const std::function<double(const Selection&, Range starts)>& estimate) {
  if (const std::optional<Range> narrow = narrow_range(query, range)) {
    const std::optional<Range> starts = query.starts_in(*narrow);
    return starts ? estimate(query, *starts) : 0;
  }
  double total = 0;
  Windows windows(query, range);
  while (windows.width_left() != 0) {
    const auto [own, starts] = windows.take();
    const double later = windows.width_left() / (starts.width() * query.residue_class.modulus);
    if (own.origin) return total + estimate(own, starts) * (1 + later);
    total += estimate(own, starts);
  }
  return total;
}

}  // namespace warpsieve::patterns
