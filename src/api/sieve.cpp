// The public face of the questions. Each checks its arguments, and passes them to the driver.
#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "algorithms/counting/nth.hpp"
#include "algorithms/counting/running_counts.hpp"
#include "algorithms/export/export_table.hpp"
#include "algorithms/factors/factors.hpp"
#include "algorithms/gaps/gaps.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "api/engines.hpp"
#include "math/estimates.hpp"
#include "math/primality.hpp"
#include "platform/files/output_file.hpp"
#include "platform/memory.hpp"
#include "sieve/gpu_access.hpp"

namespace warpsieve {
namespace {

// All that one call needs.
struct Call {
  Call(detail::Engines& engines, const Workload& work)
      : crew(engines.crew_for(work, device)), job(engines.job(work.range, device)) {}

  detail::CallersDevice device;
  Crew crew;
  Job job;
};

void require_within(const char* name, u64 value, Range allowed) {
  if (allowed.contains(value)) return;
  throw RequestError(
      fmt::format("{} is {}, and must be from {} to {}", name, value, allowed.start, allowed.stop));
}

u64 find_nth(detail::Engines& engines, const NthQuery& query) {
  require_within("n", query.n, {1, kMaxU64});
  const Call call(engines, {likely_range(query)});
  return nth_prime(call.crew, query, call.job.progress);
}

std::vector<u64> room_for_primes(Range range) {
  const double expected = expected_primes(range);
  const double room = expected + 10 * std::sqrt(expected) + 10;
  // Asking the system takes longer than filling a short one.
  const u64 free_bytes = room * sizeof(u64) < kMiB ? kMiB : free_host_bytes();
  if (room * sizeof(u64) > static_cast<double>(free_bytes)) {
    throw MachineError(fmt::format(
        "the primes from {} to {} need about {:.0f} MiB, and {} MiB are free; use for_each()",
        range.start, range.stop, room * sizeof(u64) / kMiB, free_bytes / kMiB));
  }
  std::vector<u64> primes;
  primes.reserve(static_cast<std::size_t>(room));
  return primes;
}

// Lines such as "12: 2 2 3".
template <class Visit>
void read_factor_lines(std::string_view text, const Visit& visit) {
  std::vector<u64> numbers;
  for (const char* next = text.data(); next != text.data() + text.size(); ++next) {
    next = std::from_chars(next, text.data() + text.size(), numbers.emplace_back()).ptr;
    if (*next == ':') ++next;
    if (*next != '\n') continue;
    visit(numbers.front(), Sieve::Batch(numbers).subspan(1));
    numbers.clear();
  }
}

}  // namespace

Sieve::Sieve(Options options) : engines_(std::make_unique<detail::Engines>(std::move(options))) {}
Sieve::Sieve(Sieve&& other) noexcept = default;
Sieve& Sieve::operator=(Sieve&& other) noexcept = default;
Sieve::~Sieve() = default;

Sieve Sieve::from_table(const std::filesystem::path& table, Options options) {
  Sieve sieve(std::move(options));
  sieve.engines_->open_table(table);
  return sieve;
}

u64 Sieve::count(u64 start, u64 stop) { return count_tuplets(start, stop, 1); }

u64 Sieve::count_tuplets(u64 start, u64 stop, unsigned k) {
  require_within("k", k, {1, kLongestTuplet});
  if (start > stop) return 0;
  const Call call(*engines_, {{start, stop}, k == 1 ? Need::kCount : Need::kBits});
  return warpsieve::count_tuplets(call.crew, call.job, k);
}

std::vector<u64> Sieve::count_residues(u64 start, u64 stop, u32 modulus) {
  require_within("the modulus", modulus, {1, kLargestModulus});
  if (start > stop) return std::vector<u64>(modulus);
  const Call call(*engines_, {{start, stop}, Need::kBits, kNanosecondsToVisit});
  return warpsieve::count_residues(call.crew, call.job, modulus);
}

void Sieve::count_every(u64 start, u64 stop, u64 step, const PairSink& visit) {
  require_within("the step", step, {1, kMaxU64});
  if (start > stop) return;
  Call call(*engines_, {{start, stop}, Need::kBits});
  warpsieve::count_every(call.crew, call.job, step, call.device.around(visit));
}

u128 Sieve::sum(u64 start, u64 stop) {
  if (start > stop) return 0;
  const Call call(*engines_, {{start, stop}, Need::kBits, kNanosecondsToVisit});
  return sum_primes(call.crew, call.job);
}

u64 Sieve::nth(u64 n, u64 after) { return find_nth(*engines_, {n, after, false}); }
u64 Sieve::nth_before(u64 n, u64 before) { return find_nth(*engines_, {n, before, true}); }

bool Sieve::is_prime(u64 number) {
  return engines_->has_table() ? count(number, number) == 1 : is_prime_by_trial_and_test(number);
}

std::vector<Gap> Sieve::gaps(u64 start, u64 stop) {
  std::vector<Gap> gaps;
  if (start > stop) return gaps;
  const Call call(*engines_, {{start, stop}, Need::kBits, kNanosecondsToVisit});
  for (const GapClass& row : gap_histogram(call.crew, call.job))
    gaps.push_back({row.gap, row.count, row.first_prime});
  return gaps;
}

void Sieve::for_each_gap(u64 start, u64 stop, u64 least, const PairSink& visit) {
  if (start > stop) return;
  Call call(*engines_, {{start, stop}, Need::kBits, kNanosecondsToVisit});
  list_gaps(call.crew, call.job, least, call.device.around(visit));
}

std::vector<u64> Sieve::to_vector(u64 start, u64 stop) {
  if (start > stop) return {};
  std::vector<u64> primes = room_for_primes({start, stop});
  for_each(start, stop, [&](Batch more) { primes.insert(primes.end(), more.begin(), more.end()); });
  return primes;
}

void Sieve::for_each(u64 start, u64 stop, const NumberSink& visit) {
  for_each_tuplet(start, stop, 1, visit);
}

void Sieve::for_each_tuplet(u64 start, u64 stop, unsigned k, const NumberSink& visit) {
  require_within("k", k, {1, kLongestTuplet});
  if (start > stop) return;
  Call call(*engines_, {{start, stop}, Need::kBits, kNanosecondsToVisit});
  list_tuplets(call.crew, call.job, k, call.device.around(visit));
}

void Sieve::factor(u64 start, u64 stop, const std::function<void(u64, Batch)>& visit) {
  if (engines_->has_table()) throw RequestError("a table holds no factors");
  if (start > stop) return;
  Call call(*engines_, {{start, stop}, Need::kCount, nanoseconds_to_factor({start, stop})});
  const auto read = [&](std::string_view text) { read_factor_lines(text, visit); };
  write_factors(call.crew, call.job, call.device.around(read));
}

void Sieve::export_table(u64 start, u64 stop, const std::filesystem::path& table, bool replace) {
  if (start > stop) throw RequestError("a table cannot be empty, but start is above stop");
  if (table == "-") throw RequestError("'-' is no file's name; use './-'");
  files::OutputFile file({table, replace, tables::Header{.range = {start, stop}}.file_bytes()});
  const Call call(*engines_, {{start, stop}, Need::kBits});
  tables::export_table(call.crew, call.job, tables::Layout::kMod30, file.sink());
  file.commit();
}

std::size_t Sieve::to_device(u64 start, u64 stop, DeviceSpan<u64> primes, CudaStream stream) {
  if (start > stop) return 0;
  detail::CallersDevice device;
  Engine& engine = engines_->engine_on_current_device(device);
  DeviceList list{primes, stream};
  for_each_chunk(engine, engines_->job({start, stop}, device), {},
                 [&](Range chunk) { return append_primes_on_device(engine, chunk, list); });
  return list.size;
}

}  // namespace warpsieve
