// Formats 1 and 2 had gaps only for all primes and for a residue class.
#include "questions/gaps/histogram.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve::gaps {
namespace {

using checkpoints::PhaseRecord;
using checkpoints::Record;

// Its numbers had 64 bits if the job's range had. Its ends were 0 if it had no primes.
template <class Number>
struct EarlierHistogram {
  struct Class {
    Number gap;
    u64 count;
    Number first_prime;

    void serialize(auto& archive) { archive(gap, count, first_prime); }
  };

  std::vector<Class> classes;
  Number first;
  Number last;

  void serialize(auto& archive) { archive(classes, first, last); }
};

template <class Number>
Histogram read_earlier(const files::Bytes& total) {
  const auto [classes, first, last] = serialization::unpack<EarlierHistogram<Number>>(total);
  Histogram histogram{.has_matches = first != 0, .first = first, .last = last};
  for (const auto [gap, count, prime] : classes) histogram.classes.push_back({gap, count, prime});
  return histogram;
}

}  // namespace

// The records came from the histogram's own phases, unless a search had been chosen.
void migrate_histogram(const Scheduler& scheduler, const Selection& selection, WideRange range,
                       const std::string& job) {
  if (scheduler.checkpoint() == nullptr) return;
  const std::string full_name = question_of(selection.options());
  const std::string earlier = range.narrow() ? job : full_name;
  scheduler.checkpoint()->migrate(earlier, job, range, [&](Record& record) {
    bool must_choose = std::ranges::count(record.phases, kChoiceOfRecords, &PhaseRecord::id) == 0;
    for (PhaseRecord phase : std::exchange(record.phases, {})) {
      if (!phase.id.starts_with(earlier)) {
        record.phases.push_back(phase);
        continue;
      }
      if (std::exchange(must_choose, false))
        record.phases.push_back({kChoiceOfRecords, {}, 0, 1, serialization::pack(true)});
      const std::string window = selection.options() + phase.id.substr(earlier.size());
      Histogram histogram = (range.narrow() ? read_earlier<u64> : read_earlier<u128>)(phase.total);
      for (const bool has_only_records : {false, true}) {
        histogram.has_only_records = has_only_records;
        phase.id = histogram.phase_id(window);
        phase.total = serialization::pack(histogram);
        record.phases.push_back(phase);
      }
    }
  });
}

// A list by merit was one of all gaps of the least size that could have it.
void migrate_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
                  GapFilter filter) {
  if (scheduler.checkpoint() == nullptr) return;
  const GapFilter by_size{least_gap_for(filter, range.start)};
  const std::string earlier = question_of(selection.options(), by_size);
  const std::string job = question_of(selection.options(), filter);
  scheduler.checkpoint()->migrate(earlier, job, range, [&](Record& record) {
    for (PhaseRecord& phase : record.phases) phase.id.replace(0, earlier.size(), job);
  });
}

}  // namespace warpsieve::gaps
