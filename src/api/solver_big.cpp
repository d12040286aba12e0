// The solver's questions about numbers of any size.
#include <fmt/format.h>

#include "api/solver.hpp"
#include "platform/threads.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {
namespace {

// Asks along the walk, and for a double check again by the plain route.
template <class Ask>
auto ask_along(const Scheduler& scheduler, const Request& request, big::Walk walk, Ask ask) {
  decltype(ask(walk)) answer{};
  scheduler.within_share(request.double_check ? 0.15 : 1, [&] { answer = ask(walk); });
  walk.is_plain = true;
  if (request.double_check && ask(walk) != answer)
    throw WrongResult("the double check failed: a test of every odd number gives another answer");
  return answer;
}

// Lets the request's progress cancel work that has no scheduler.
Heartbeat heartbeat_for(const Request& request, const double& done) {
  if (!request.progress) return Heartbeat();
  return Heartbeat([&] { request.progress({done}); });
}

}  // namespace

Workload Solver::past_128_bits(bool is_probable) {
  const SolverOptions& options = engines_.options();
  if (options.table || options.engine == EngineChoice::kGpu ||
      options.kernel != KernelChoice::kAuto) {
    throw RequestError(
        fmt::format("a number is above the limit of 2^128-1 for {}; the CPU goes further",
                    options.table ? "a table" : "the GPU"));
  }
  if (is_probable) note_primality(kMaxU128);
  return {};
}

u64 Solver::count_big(const Request& request) {
  request.checked({.question = "count",
                   .big_range = true,
                   .bins = true,
                   .formula = true,
                   .double_check = true});
  const Range offsets = request.range.narrow().value();
  return solve(past_128_bits(), request, [&](const Scheduler& scheduler) {
    const big::Walk walk{*request.base};
    scheduler.name_job("count " + walk.name(), offsets);
    return ask_along(scheduler, request, walk, [&](const big::Walk& own) {
      return big::count_primes(scheduler, own, offsets);
    });
  });
}

std::vector<Big> Solver::nth(const Request& request, u128 n, const std::optional<Big>& origin,
                             bool before) {
  const std::optional<u128> wide = origin ? to_wide(*origin) : 0;
  const bool has_cpu = !has_table() && engines_.options().engine != EngineChoice::kGpu;
  if (wide && (before || n > kMaxU64 || !has_cpu || !big::may_pass_128_bits(*wide, n) ||
               !request.selection().is_primes() || request.method == Method::kCombinatorial)) {
    std::vector<Big> members;
    for (const u128 member : nth(request, {n, *wide, before, origin.has_value(), 128}))
      members.push_back(to_big(member));
    return members;
  }

  if (n == 0 || n > kMaxU64)
    throw RequestError(fmt::format("n is {}, and past 2^128 must be from 1 to 2^64-1", n));
  Request own = request;
  own.base = origin;
  own.range = {0, 0};
  own.checked({.question = "nth", .big_range = true, .formula = true, .double_check = true});
  return {solve(past_128_bits(), own, [&](const Scheduler& scheduler) {
    const big::Walk walk{*origin, before};
    scheduler.name_job(fmt::format("nth {} {}", n, walk.name()), Range{});
    return ask_along(scheduler, request, walk,
                     [&](const big::Walk& route) { return big::find_nth(scheduler, route, n); });
  })};
}

void Solver::list_big(const Request& request, const big::Sink& sink) {
  if (!request.base) {
    return list_wide(request, [&](std::span<const u128> members) {
      for (const u128 member : members) sink(to_big(member));
    });
  }
  request.checked({.question = "a list", .big_range = true, .first = true, .checkpoint = false});
  u64 given = 0;
  solve(past_128_bits(), request, [&](const Scheduler& scheduler) {
    big::list_primes(scheduler, {*request.base}, *request.range.narrow(), request.first,
                     [&](const Big& prime) {
                       if (given++ < request.first.value_or(kMaxU64)) sink(prime);
                     });
  });
}

void Solver::test_big(const Request& request, std::span<const Big> numbers, std::span<u8> answers) {
  std::vector<u128> wide;
  for (const Big& number : numbers) {
    if (const std::optional<u128> own = to_wide(number)) wide.push_back(*own);
  }
  if (wide.size() == numbers.size()) return test_wide(wide, answers);
  with_engine(past_128_bits(false), [&](const Engine& engine) {
    const double done = 0;
    const Heartbeat heartbeat = heartbeat_for(request, done);
    big::test_each(numbers, engine.threads, answers);
  });
  report_.kernel = "GMP";
  for (std::size_t i = 0; i < numbers.size(); ++i)
    note_primality(answers[i] != 0 ? to_wide(numbers[i]).value_or(kMaxU128) : 0);
}

void Solver::factor_big(const Request& request, std::span<const Big> numbers,
                        const big::FactorSink& sink) {
  double done = 0;
  const auto give = [&](const Big& number, std::span<const Big> factors) {
    if (!factors.empty()) note_primality(to_wide(factors.back()).value_or(kMaxU128));
    done += 1.0 / static_cast<double>(numbers.size());
    sink(number, factors);
  };
  const auto on_slow = [&](const Big& composite) {
    if (const auto& warn = engines_.options().warn) {
      warn(fmt::format(
          "a composite of {} digits is still to be split; if all its prime factors have 45 digits "
          "or more, that takes at least days of CPU time",
          composite.get_str().size()));
    }
  };
  with_engine({}, [&](const Engine& engine) {
    const Heartbeat heartbeat = heartbeat_for(request, done);
    big::factor_each(numbers, engine.threads, give, on_slow);
  });
  const bool are_narrow =
      std::ranges::all_of(numbers, [](const Big& own) { return own <= gmp_word(kMaxU64); });
  report_.kernel = are_narrow ? "rho" : "ecm";
}

}  // namespace warpsieve
