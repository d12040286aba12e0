// The questions about the matches of a pattern, a kind of tuplet, or a residue class.
#pragma once

#include "matches/selection.hpp"
#include "math/wide_sum.hpp"
#include "questions/gaps/gaps.hpp"

namespace warpsieve {

struct NthQuery;
struct Steps;
namespace patterns {
struct MatchJob;
struct MatchUnit;
}  // namespace patterns

u64 count_matches(const Scheduler& scheduler, const Selection& query, Range range);

/// The sum of all members, which is under 2^127.
u128 sum_matches(const Scheduler& scheduler, const Selection& query, Range range);

/// The same two for any range, and the list too. The caller names the job.
u128 count_wide_matches(const Scheduler& scheduler, const Selection& query, WideRange range);
WideSum sum_wide_matches(const Scheduler& scheduler, const Selection& query, WideRange range);
void list_wide_matches(const Scheduler& scheduler, const Selection& query, WideRange range,
                       const WideNumberSink& sink);

/// The same list as the total of its phases, so that every rank and any resumed run has it.
std::vector<u128> collect_matches(const Scheduler& scheduler, const Selection& query,
                                  WideRange range);

/// Gives the sink whole matches in ascending order, member by member.
void list_matches(const Scheduler& scheduler, const Selection& query, Range range,
                  const NumberSink& sink);

/// Runs the phases of a list, and adds up what `work` returns for their units.
u64 run_list_phases(const Scheduler& scheduler, const patterns::MatchJob& job,
                    const std::function<u64(const patterns::MatchUnit&)>& work);

/// About how many members the matches of a range have for each of its numbers.
double members_per_number(const Selection& query, Range range);

/// The number of matches whose n leaves each residue.
std::vector<u64> count_match_residues(const Scheduler& scheduler, const Selection& query,
                                      WideRange range, u32 modulus);

/// Takes x, and for each residue the number of matches that the range from its start up to x has.
using ResidueRowSink = std::function<void(u64 x, std::span<const u64> counts)>;

/// Calls `row` at each multiple of the step above the start, and at the stop.
void count_matches_every(const Scheduler& scheduler, const Selection& query, Range range, u64 step,
                         u32 modulus, const ResidueRowSink& row);

/// The same for any range.
using WideResidueRowSink = std::function<void(u128 x, std::span<const u64> counts)>;
void count_wide_matches_every(const Scheduler& scheduler, const Selection& query,
                              const Steps& steps, u32 modulus, const WideResidueRowSink& row);

/// The members of the n-th match in the range that lies beyond the origin. Throws RequestError if
/// the matches, or the engine's primes, run out.
std::vector<u128> nth_match(const Scheduler& scheduler, const Selection& query,
                            const NthQuery& nth);

/// About the range that it searches.
WideRange likely_range(const Selection& query, const NthQuery& nth);

/// As gap_histogram() and list_gaps(), between the primes of one class.
std::vector<WideGapClass> class_gap_histogram(const Scheduler& scheduler,
                                              ResidueClass residue_class, WideRange range);
void list_class_gaps(const Scheduler& scheduler, ResidueClass residue_class, WideRange range,
                     u64 least, const WidePairSink& visit);

}  // namespace warpsieve
