// The C++ interface. Each call checks its arguments, and passes them to the solver.
#include <fmt/format.h>

#include <cmath>

#include "api/sieve_state.hpp"
#include "matches/match_phase.hpp"
#include "math/estimates.hpp"
#include "math/primality/is_prime.hpp"
#include "math/short_sieve.hpp"
#include "platform/memory.hpp"
#include "questions/tally/residues.hpp"

namespace warpsieve {
namespace {

using detail::require_no_pattern;
using detail::require_within;

void require_all_primes(const Selection& query, const char* what) {
  require_no_pattern(query, what);
  if (query.is_primes()) return;
  throw RequestError(fmt::format("{} cannot take the sieve's residue class; clear it", what));
}

Selection tuplets_within(const Selection& query, u32 k) {
  require_no_pattern(query, "a call with its own k");
  return Selection::of_tuplets(k).within(query.residue_class);
}

// The 64-bit calls refuse a member that only the wide ones take.
Range within_64_bits(const Selection& query, Range range) {
  patterns::member_range(query, range);
  return range;
}

}  // namespace

std::size_t detail::room_for_members(const Selection& query, Range range) {
  const double room = with_headroom(members_per_number(query, range) * range.width());
  // Asking the system takes longer than filling a short vector.
  const u64 free_bytes = room * sizeof(u64) < 16 * kMiB ? kMaxU64 : free_host_bytes();
  if (room * sizeof(u64) > static_cast<double>(free_bytes)) {
    throw MachineError(fmt::format(
        "the primes from {} to {} need about {:.0f} MiB, and {} MiB are free; use for_each()",
        range.start, range.stop, room * sizeof(u64) / kMiB, free_bytes / kMiB));
  }
  return static_cast<std::size_t>(room);
}

Sieve::Sieve(
    Options options)  // NOLINT(performance-unnecessary-value-param): the released signature
    : state_(std::make_unique<detail::SieveState>(options)) {}
Sieve::Sieve(Sieve&& other) noexcept = default;
Sieve& Sieve::operator=(Sieve&& other) noexcept = default;
Sieve::~Sieve() = default;

// NOLINTNEXTLINE(performance-unnecessary-value-param): the released signature
Sieve Sieve::from_table(const std::filesystem::path& table, Options options) {
  Sieve sieve;
  sieve.state_ = std::make_unique<detail::SieveState>(options, table);
  sieve.state_->solver.coverage();  // which opens it, and refuses it now if it is damaged
  return sieve;
}

void Sieve::set_checkpoint(const std::filesystem::path& file) {
  state_->solver.require_idle();
  state_->controls.checkpoint = file.empty() ? std::nullopt : std::optional(file.string());
}

void Sieve::set_progress(std::function<bool(double done)> progress) {
  state_->solver.require_idle();
  state_->set_progress(std::move(progress));
}

void Sieve::set_method(Method method) {
  state_->solver.require_idle();
  if (method < Method::kAuto || method > Method::kCombinatorial)
    throw RequestError("the method must be auto, sieve or combinatorial");
  state_->controls.method = method;
}

void Sieve::set_double_check(bool is_on) {
  state_->solver.require_idle();
  state_->controls.double_checks = is_on;
}

void Sieve::set_pattern(const std::vector<LinearForm>& members) {
  state_->solver.require_idle();
  const Selection query = members.empty() ? Selection() : Selection::of_pattern(members);
  state_->query = query.within(state_->query.residue_class);
}

void Sieve::set_tuplet(unsigned k, bool by_first) {
  state_->solver.require_idle();
  state_->query = Selection::of_tuplets(k, by_first).within(state_->query.residue_class);
}

void Sieve::set_residue_class(u64 modulus, u64 residue) {
  state_->solver.require_idle();
  state_->query = state_->query.within({modulus, residue});
}

u64 Sieve::count(u64 start, u64 stop) {
  return start > stop
             ? 0
             : static_cast<u64>(state_->solver.count(within_64_bits(state_->query, {start, stop}),
                                                     state_->query, state_->controls));
}

u64 Sieve::count_tuplets(u64 start, u64 stop, unsigned k) {
  const Selection query = tuplets_within(state_->query, k);
  return start > stop
             ? 0
             : static_cast<u64>(state_->solver.count({start, stop}, query, state_->controls));
}

std::vector<u64> Sieve::count_residues(u64 start, u64 stop, u32 modulus) {
  require_within("the modulus", modulus, {1, kLargestModulus});
  if (start > stop) return std::vector<u64>(modulus);
  return state_->solver.count_residues(within_64_bits(state_->query, {start, stop}), state_->query,
                                       modulus, state_->controls);
}

void Sieve::count_every(u64 start, u64 stop, u64 step, const PairSink& visit) {
  if (!state_->query.is_primes())
    return count_residues_every(start, stop, 1, step,
                                [&](u64 x, Batch counts) { visit(x, counts[0]); });
  require_within("the step", step, {1, kMaxU64});
  if (start > stop) return;
  const auto row = [&](u128 x, u128 count) { visit(static_cast<u64>(x), static_cast<u64>(count)); };
  state_->solver.count_every({{start, stop}, step}, row, state_->controls);
}

void Sieve::count_residues_every(u64 start, u64 stop, u32 modulus, u64 step,
                                 const ResidueRowSink& visit) {
  require_within("the modulus", modulus, {1, kLargestModulus});
  require_within("the step", step, {1, kMaxU64});
  if (start > stop) return;
  const auto row = [&](u128 x, Batch counts) { visit(static_cast<u64>(x), counts); };
  state_->solver.count_every({within_64_bits(state_->query, {start, stop}), step}, state_->query,
                             modulus, row, state_->controls);
}

u128 Sieve::sum(u64 start, u64 stop) {
  if (start > stop) return 0;
  const Range range = within_64_bits(state_->query, {start, stop});
  return state_->solver.sum(range, state_->query, Summand::kValue, state_->controls).low;
}

u64 Sieve::nth(u64 n, u64 after) { return static_cast<u64>(state_->find_nth({n, after, false})); }

u64 Sieve::nth_before(u64 n, u64 before) {
  return static_cast<u64>(state_->find_nth({n, before, true}));
}

bool Sieve::is_prime(u64 number) {
  if (!state_->solver.has_table()) return is_prime_by_trial_and_test(number);
  u8 answer = 0;
  are_prime({&number, 1}, {&answer, 1});
  return answer != 0;
}

std::vector<u64> Sieve::prime_factors(u64 number) {
  std::vector<u64> factors;
  state_->solver.factor({&number, 1}, [&](u64 /*number*/, Batch found) {
    factors.assign(found.begin(), found.end());
  });
  return factors;
}

void Sieve::are_prime(Batch numbers, std::span<u8> answers) {
  if (answers.size() != numbers.size()) {
    throw RequestError(
        fmt::format("there are {} numbers, but {} answers", numbers.size(), answers.size()));
  }
  state_->solver.test(numbers, answers);
}

std::vector<Gap> Sieve::gaps(u64 start, u64 stop) {
  std::vector<Gap> gaps;
  for (const auto [size, count, first_prime] : gaps128(start, stop))
    gaps.push_back({static_cast<u64>(size), count, static_cast<u64>(first_prime)});
  return gaps;
}

void Sieve::for_each_gap(u64 start, u64 stop, u64 least, const PairSink& visit) {
  for_each_gap128(start, stop, least, [&](u128 size, u128 prime) {
    visit(static_cast<u64>(size), static_cast<u64>(prime));
  });
}

std::vector<u64> Sieve::to_vector(u64 start, u64 stop) {
  if (start > stop) return {};
  std::vector<u64> primes;
  // Estimating a short range's primes takes longer than finding them.
  if (!is_short(Range{start, stop}))
    primes.reserve(detail::room_for_members(state_->query, {start, stop}));
  for_each(start, stop, [&](Batch more) { primes.insert(primes.end(), more.begin(), more.end()); });
  return primes;
}

void Sieve::for_each(u64 start, u64 stop, const NumberSink& visit) {
  if (start <= stop) state_->solver.list({start, stop}, state_->query, visit, state_->controls);
}

void Sieve::for_each_tuplet(u64 start, u64 stop, unsigned k, const NumberSink& visit) {
  const Selection query = tuplets_within(state_->query, k);
  if (start <= stop) state_->solver.list({start, stop}, query, visit, state_->controls);
}

i64 Sieve::race(u64 start, u64 stop, u32 modulus, u32 first_residue, u32 second_residue,
                const PairSink& visit) {
  require_all_primes(state_->query, "a race");
  const Race race(modulus, first_residue, second_residue);
  return start > stop
             ? 0
             : state_->solver.race({start, stop}, race, visit, state_->controls).back().lead;
}

void Sieve::for_each_goldbach_record(u64 start, u64 stop, const PairSink& visit) {
  require_all_primes(state_->query, "a Goldbach search");
  if (start <= stop) state_->solver.list_goldbach_records({start, stop}, visit, state_->controls);
}

std::vector<GoldbachClass> Sieve::goldbach_histogram(u64 start, u64 stop) {
  require_all_primes(state_->query, "a Goldbach search");
  std::vector<GoldbachClass> classes;
  if (start > stop) return classes;
  for (const LeastPrimeClass& row :
       state_->solver.goldbach_histogram({start, stop}, state_->controls))
    classes.push_back({row.prime, row.count, row.first_number});
  return classes;
}

void Sieve::factor(u64 start, u64 stop, const FactorSink& visit) {
  if (state_->solver.has_table()) throw RequestError("a table holds no factors");
  if (start <= stop) state_->solver.factor(Range{start, stop}, visit, state_->controls);
}

void Sieve::export_table(u64 start, u64 stop, const std::filesystem::path& table, bool replace) {
  require_all_primes(state_->query, "a table");
  if (start > stop) throw RequestError("a table cannot be empty, but start is above stop");
  if (table == "-") throw RequestError("'-' is no file's name; use './-'");
  state_->solver.export_table({start, stop}, {}, files::Target{table, replace}, state_->controls);
}

std::size_t Sieve::to_device(u64 start, u64 stop, DeviceSpan<u64> primes, CudaStream stream) {
  require_all_primes(state_->query, "to_device()");
  DeviceList list{primes, stream};
  if (start <= stop) state_->solver.fill_device_list({start, stop}, list, state_->controls);
  return list.size;
}

}  // namespace warpsieve
