// The C++ interface. Each call checks its arguments, and passes them to the solver.
#include <fmt/format.h>

#include <cmath>

#include "algorithms/counting/residues.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "api/sieve_state.hpp"
#include "math/estimates.hpp"
#include "math/primality.hpp"
#include "platform/memory.hpp"

namespace warpsieve {
namespace {

void require_within(const char* name, u64 value, Range allowed) {
  if (allowed.contains(value)) return;
  throw RequestError(
      fmt::format("{} is {}, and must be from {} to {}", name, value, allowed.start, allowed.stop));
}

}  // namespace

std::size_t detail::room_for_primes(Range range) {
  const double expected = expected_primes(range);
  const double room = expected + 10 * std::sqrt(expected) + 10;
  // Asking the system takes longer than filling a short vector.
  const u64 free_bytes = room * sizeof(u64) < kMiB ? kMiB : free_host_bytes();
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

u64 Sieve::count(u64 start, u64 stop) { return count_tuplets(start, stop, 1); }

u128 Sieve::count128(u128 start, u128 stop) {
  return start > stop ? 0 : state_->solver.count(WideRange(start, stop), state_->controls);
}

u64 Sieve::count_tuplets(u64 start, u64 stop, unsigned k) {
  require_within("k", k, {1, kLongestTuplet});
  return start > stop ? 0 : state_->solver.count({start, stop}, k, state_->controls);
}

std::vector<u64> Sieve::count_residues(u64 start, u64 stop, u32 modulus) {
  require_within("the modulus", modulus, {1, kLargestModulus});
  if (start > stop) return std::vector<u64>(modulus);
  return state_->solver.count_residues({start, stop}, modulus, state_->controls);
}

void Sieve::count_every(u64 start, u64 stop, u64 step, const PairSink& visit) {
  require_within("the step", step, {1, kMaxU64});
  if (start > stop) return;
  const auto row = [&](u128 x, u128 count) { visit(static_cast<u64>(x), static_cast<u64>(count)); };
  state_->solver.count_every({{start, stop}, step}, row, state_->controls);
}

u128 Sieve::sum(u64 start, u64 stop) {
  return start > stop ? 0 : state_->solver.sum({start, stop}, state_->controls);
}

u64 Sieve::nth(u64 n, u64 after) {
  require_within("n", n, {1, kMaxU64});
  return state_->solver.nth({n, after, false}, state_->controls);
}

u64 Sieve::nth_before(u64 n, u64 before) {
  require_within("n", n, {1, kMaxU64});
  return state_->solver.nth({n, before, true}, state_->controls);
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
  if (start > stop) return gaps;
  for (const GapClass& row : state_->solver.gap_histogram({start, stop}, state_->controls))
    gaps.push_back({row.gap, row.count, row.first_prime});
  return gaps;
}

void Sieve::for_each_gap(u64 start, u64 stop, u64 least, const PairSink& visit) {
  if (start <= stop) state_->solver.list_gaps({start, stop}, least, visit, state_->controls);
}

std::vector<u64> Sieve::to_vector(u64 start, u64 stop) {
  if (start > stop) return {};
  std::vector<u64> primes;
  primes.reserve(detail::room_for_primes({start, stop}));
  for_each(start, stop, [&](Batch more) { primes.insert(primes.end(), more.begin(), more.end()); });
  return primes;
}

void Sieve::for_each(u64 start, u64 stop, const NumberSink& visit) {
  for_each_tuplet(start, stop, 1, visit);
}

void Sieve::for_each_tuplet(u64 start, u64 stop, unsigned k, const NumberSink& visit) {
  require_within("k", k, {1, kLongestTuplet});
  if (start <= stop) state_->solver.list({start, stop}, k, visit, state_->controls);
}

void Sieve::factor(u64 start, u64 stop, const FactorSink& visit) {
  if (state_->solver.has_table()) throw RequestError("a table holds no factors");
  if (start <= stop) state_->solver.factor(Range{start, stop}, visit, state_->controls);
}

void Sieve::export_table(u64 start, u64 stop, const std::filesystem::path& table, bool replace) {
  if (start > stop) throw RequestError("a table cannot be empty, but start is above stop");
  if (table == "-") throw RequestError("'-' is no file's name; use './-'");
  state_->solver.export_table({start, stop}, {}, files::Target{table, replace}, state_->controls);
}

std::size_t Sieve::to_device(u64 start, u64 stop, DeviceSpan<u64> primes, CudaStream stream) {
  DeviceList list{primes, stream};
  if (start <= stop) state_->solver.fill_device_list({start, stop}, list, state_->controls);
  return list.size;
}

}  // namespace warpsieve
