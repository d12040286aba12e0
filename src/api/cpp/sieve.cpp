// The C++ interface. Each call makes a request, which the solver checks and answers.
#include <fmt/format.h>

#include <cmath>

#include "api/cpp/options.hpp"
#include "api/room.hpp"
#include "api/solver.hpp"
#include "math/primality/is_prime.hpp"
#include "math/short_sieve.hpp"

namespace warpsieve {
namespace {

static_assert(kFirstProbablePrime == kFirstUnproved);

Request with_bins(Request request, std::optional<u64> modulus, std::optional<Natural> step) {
  request.by_residue = modulus;
  if (step) request.every = step->value;
  return request;
}

u64 below_2_to_64(Natural number, const char* name) {
  if (number.value <= kMaxU64) return static_cast<u64>(number.value);
  throw RequestError(fmt::format("{} is {}, and must be below 2^64", name, number.value));
}

void require_same_size(std::size_t numbers, std::size_t answers) {
  if (numbers != answers)
    throw RequestError(fmt::format("there are {} numbers, but {} answers", numbers, answers));
}

}  // namespace

Sieve::Sieve(const SieveOptions& options)
    : solver_(std::make_unique<Solver>(solver_options(options))) {}
Sieve::Sieve(Sieve&& other) noexcept = default;
Sieve& Sieve::operator=(Sieve&& other) noexcept = default;
Sieve::~Sieve() = default;

Sieve Sieve::from_table(const std::filesystem::path& table, const SieveOptions& options) {
  SolverOptions chosen = solver_options(options);
  chosen.table = table;
  Sieve sieve;
  sieve.solver_ = std::make_unique<Solver>(std::move(chosen));
  sieve.solver_->coverage();  // which opens it, and refuses it now if it is damaged
  return sieve;
}

u128 Sieve::total_count(Natural start, Natural stop, const CallOptions& options) {
  return solver_->count(request_for(start, stop, options));
}

void Sieve::count_rows(Natural start, Natural stop, Natural step, const PairSink& visit,
                       const CallOptions& options) {
  solver_->tally(with_bins(request_for(start, stop, options), {}, step), {},
                 [&](const Row& row) { visit(row.x, row.total(0).low); });
}

void Sieve::count_residue_rows(Natural start, Natural stop, u64 modulus,
                               std::optional<Natural> step, const Visitor<u128, Batch>& visit,
                               const CallOptions& options) {
  std::vector<u64> counts;
  const auto give = [&](const Row& row) {
    counts.resize(row.residues);
    for (u32 residue = 0; residue < row.residues; ++residue)
      counts[residue] = fitted<u64>(row.total(residue).low);
    visit(row.x, counts);
  };
  solver_->tally(with_bins(request_for(start, stop, options), modulus, step), {}, give);
}

std::vector<u64> Sieve::count_residues(Natural start, Natural stop, u64 modulus,
                                       const CallOptions& options) {
  std::vector<u64> all;
  const auto keep = [&](u128 /*x*/, Batch counts) { all.assign(counts.begin(), counts.end()); };
  count_residue_rows(start, stop, modulus, {}, keep, options);
  return all;
}

Sum256 Sieve::total_sum(Natural start, Natural stop, const CallOptions& options) {
  WideSum total;
  solver_->tally(request_for(start, stop, options), Summand::kValue,
                 [&](const Row& row) { total = row.total(0); });
  return {total.high, total.low};
}

void Sieve::sum_rows(Summand summand, Natural start, Natural stop, std::optional<u64> modulus,
                     std::optional<Natural> step, const Visitor<u128, Sums>& visit,
                     const CallOptions& options) {
  std::vector<DecimalSum> sums;
  const auto give = [&](const Row& row) {
    sums.resize(row.residues);
    for (u32 residue = 0; residue < row.residues; ++residue)
      sums[residue] = to_decimal(row.total(residue), summand);
    visit(row.x, sums);
  };
  solver_->tally(with_bins(request_for(start, stop, options), modulus, step), summand, give);
}

DecimalSum Sieve::sum_of(Summand summand, Natural start, Natural stop, const CallOptions& options) {
  DecimalSum sum;
  const auto keep = [&](u128 /*x*/, Sums sums) { sum = sums.front(); };
  sum_rows(summand, start, stop, {}, {}, keep, options);
  return sum;
}

std::vector<DecimalSum> Sieve::sum_residues(Summand summand, Natural start, Natural stop,
                                            u64 modulus, const CallOptions& options) {
  std::vector<DecimalSum> all;
  const auto keep = [&](u128 /*x*/, Sums sums) { all.assign(sums.begin(), sums.end()); };
  sum_rows(summand, start, stop, modulus, {}, keep, options);
  return all;
}

u128 Sieve::find(Natural n, std::optional<Natural> origin, bool is_before, bool is_wide,
                 const CallOptions& options) {
  const Request request = request_for(0, 0, options);
  const NthQuery query{.n = below_2_to_64(n, "n"),
                       .origin = origin ? origin->value : 0,
                       .before = is_before,
                       .has_origin = origin.has_value(),
                       .bits = is_wide ? 128U : 64U};
  const u128 first_member = solver_->nth(request, query).front();
  return request.pattern ? request.selection().start_of(first_member) : first_member;
}

void Sieve::list(Natural start, Natural stop, const NumberSink& visit, const CallOptions& options) {
  solver_->list(with_narrow_members(request_for(start, stop, options)), visit);
}

void Sieve::list(Natural start, Natural stop, const WideNumberSink& visit,
                 const CallOptions& options) {
  solver_->list_wide(request_for(start, stop, options), visit);
}

std::size_t Sieve::room_for(Natural start, Natural stop, std::size_t member_bytes,
                            const CallOptions& options) {
  // Estimating a short range's primes takes longer than finding them.
  if (start.value > stop.value || is_short({start.value, stop.value})) return 0;
  const Request request = request_for(start, stop, options);
  return room_for_members(request.selection(), request.range, member_bytes);
}

std::size_t Sieve::to_device(Natural start, Natural stop, DeviceSpan<u64> members,
                             CudaStream stream, const CallOptions& options) {
  DeviceList filled{members, stream};
  solver_->fill_device_list(with_narrow_members(request_for(start, stop, options)), filled);
  return filled.size;
}

std::vector<BasicGap<u128>> Sieve::gap_histogram(Natural start, Natural stop,
                                                 const CallOptions& options) {
  std::vector<BasicGap<u128>> all;
  for (const GapClass& row : solver_->gap_histogram(request_for(start, stop, options)))
    all.push_back({row.gap, row.count, row.first_prime});
  return all;
}

void Sieve::list_gaps(Natural start, Natural stop, u64 least, double merit, const PairSink& visit,
                      const CallOptions& options) {
  if (!std::isfinite(merit) || merit < 0)
    throw RequestError("a merit must be a number of at least 0");
  solver_->list_gaps(request_for(start, stop, options), {least, merit}, visit);
}

void Sieve::list_record_gaps(Natural start, Natural stop, const PairSink& visit,
                             const CallOptions& options) {
  solver_->list_record_gaps(request_for(start, stop, options), visit);
}

i64 Sieve::race(Natural start, Natural stop, u64 modulus, const RaceSide& first,
                const RaceSide& second, const PairVisitor<>& visit, const CallOptions& options) {
  const Race sides{modulus, {first.residues, second.residues}, options.from_zero};
  return solver_->race(request_for(start, stop, options, true), sides, fitting(visit)).back().lead;
}

void Sieve::for_each_goldbach_record(Natural start, Natural stop, const PairVisitor<>& visit,
                                     const CallOptions& options) {
  solver_->list_goldbach_records(request_for(start, stop, options), fitting(visit));
}

std::vector<GoldbachClass> Sieve::goldbach_histogram(Natural start, Natural stop,
                                                     const CallOptions& options) {
  std::vector<GoldbachClass> all;
  for (const LeastPrimeClass& row : solver_->goldbach_histogram(request_for(start, stop, options)))
    all.push_back({row.prime, row.count, row.first_number});
  return all;
}

bool Sieve::is_prime(Natural number) {
  if (!solver_->has_table()) {
    return number.value <= kMaxU64 ? is_prime_by_trial_and_test(static_cast<u64>(number.value))
                                   : is_prime_by_trial_and_test(number.value);
  }
  u8 answer = 0;
  solver_->test_wide({&number.value, 1}, {&answer, 1});
  return answer != 0;
}

void Sieve::are_prime(Batch numbers, std::span<u8> answers) {
  require_same_size(numbers.size(), answers.size());
  solver_->test(numbers, answers);
}

void Sieve::are_prime(std::span<const u128> numbers, std::span<u8> answers) {
  require_same_size(numbers.size(), answers.size());
  solver_->test_wide(numbers, answers);
}

std::vector<u64> Sieve::prime_factors(Natural number) {
  const u64 narrow = below_2_to_64(number, "the number");
  std::vector<u64> all;
  solver_->factor({&narrow, 1},
                  [&](u64 /*number*/, Batch found) { all.assign(found.begin(), found.end()); });
  return all;
}

void Sieve::factor(Natural start, Natural stop, const FactorSink& visit,
                   const CallOptions& options) {
  solver_->factor(request_for(start, stop, options), visit);
}

void Sieve::export_table(Natural start, Natural stop, const std::filesystem::path& table,
                         bool replace, const CallOptions& options) {
  if (table == "-") throw RequestError("'-' is no file's name; use './-'");
  solver_->export_table(request_for(start, stop, options), {}, files::Target{table, replace});
}

}  // namespace warpsieve
