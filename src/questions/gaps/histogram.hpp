// A histogram of gaps, and what else a checkpoint holds of a job about gaps.
#pragma once

#include "questions/gaps/gaps.hpp"

namespace warpsieve::gaps {

/// The gaps within a stretch, and its first and last match.
struct Histogram {
  /// Whether it keeps only the records, which stay few however many sizes occur. They have no
  /// counts.
  bool has_only_records = false;
  std::vector<GapClass> classes;
  bool has_matches = false;
  u128 first = 0;
  u128 last = 0;
  /// So many of the classes are known to be tidy.
  std::size_t tidied = 0;

  void add(const GapClass& more);

  /// Leaves one class of each size, smallest first.
  void tidy();

  /// Appends the next stretch.
  Histogram& operator+=(const Histogram& next);

  std::string phase_id(const std::string& window) const {
    return (has_only_records ? "records " : "gaps ") + window;
  }

  void serialize(auto& archive) { archive(has_only_records, classes, has_matches, first, last); }
};

inline constexpr const char* kChoiceOfRecords = "whether the records come from the histogram";

/// What a job or a phase asks, given the options of its selection, which may be none.
std::string question_of(const std::string& options, std::optional<GapFilter> filter = {});

/// Bring a checkpoint of an earlier format up to date, if it holds the job: a histogram or the
/// records, or a list of the gaps in a residue class.
void migrate_histogram(const Scheduler& scheduler, const Selection& selection, WideRange range,
                       const std::string& job);
void migrate_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
                  GapFilter filter);

}  // namespace warpsieve::gaps
