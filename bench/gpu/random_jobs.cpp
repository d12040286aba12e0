#include "bench/gpu/random_jobs.hpp"

#include <fmt/format.h>

#include "platform/files/checksum.hpp"

namespace warpsieve::bench {
namespace {

class Answer {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    checksum_.add(files::bytes_of(std::array{static_cast<u128>(numbers)...}));
  }

  void add_all(auto numbers) { checksum_.add(files::bytes_of(numbers)); }

  PairSink pairs() {
    return [this](u128 first, u128 second) { add(first, second); };
  }

  RowSink rows() {
    return [this](const Row& row) { add(row.x, row.digest()); };
  }

  u64 checksum() const { return checksum_.value(); }

 private:
  files::RunningChecksum checksum_;
};

struct Arguments {
  Request request;  // a range and a selection
  u32 modulus;
  u64 step;  // which gives at most a thousand rows
  u32 choice;

  u32 small_modulus() const { return modulus % 600 + 1; }
  Summand summand() const { return choice % 2 == 0 ? Summand::kReciprocal : Summand::kLogarithm; }

  ArithmeticFunction function() const {
    using enum ArithmeticFunction;
    return std::array{kMu, kLambda, kPhi, kSigma, kTau}[choice % 5];
  }

  Request by_formula() const {
    return {.range = {0, request.range.stop}, .method = Method::kCombinatorial};
  }

  Request in_bins(std::optional<u128> every, std::optional<u64> by_residue) const {
    Request binned = request;
    binned.every = every;
    binned.by_residue = by_residue;
    return binned;
  }
};

// The selections and heights that a kind of question is put for.
enum class Scope { kAny, kNarrow, kNarrowPrimes, kOwnKernel };

struct Kind {
  const char* name;
  u32 start_bits;
  u32 width_bits;
  Scope scope;
  void (*ask)(Solver& solver, const Arguments& job, Answer& answer);
};

constexpr std::array kKinds{
    Kind{"count", 64, 26, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(job.request));
         }},
    Kind{"sum", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.tally(job.request, Summand::kValue, answer.rows());
         }},
    Kind{"count --mod", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.tally(job.in_bins({}, job.modulus), {}, answer.rows());
         }},
    Kind{"sum --mod", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.tally(job.in_bins({}, job.modulus), Summand::kValue, answer.rows());
         }},
    Kind{"count --every", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.tally(job.in_bins(job.step, {}), {}, answer.rows());
         }},
    Kind{"count --every --mod", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.tally(job.in_bins(job.step, job.small_modulus()), {}, answer.rows());
         }},
    Kind{"sum --of --every", 64, 24, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.tally(job.in_bins(job.step, {}), job.summand(), answer.rows());
         }},
    Kind{"list", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.list_wide(job.request,
                            [&](std::span<const u128> members) { answer.add_all(members); });
         }},
    Kind{"gaps --histogram", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           for (const GapClass& gaps : solver.gap_histogram(job.request))
             answer.add(gaps.gap, gaps.count, gaps.first_prime);
         }},
    Kind{"gaps --min", 64, 25, Scope::kAny,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.list_gaps(job.request, {job.choice % 800 + 2}, answer.pairs());
         }},
    Kind{"race", 64, 25, Scope::kNarrow,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           const u64 modulus = job.small_modulus() + 2;
           const Race race{modulus, {{{1}, {modulus - 1}}}};
           answer.add(solver.race(job.request, race, answer.pairs()).back().lead);
         }},
    Kind{"nth", 62, 13, Scope::kNarrow,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           const auto [start, stop] = job.request.range;
           const u64 n = static_cast<u64>(stop - start) / (job.request.tuplet ? 1000 : 1) + 1;
           answer.add(solver.nth(job.request, {n, start}).front());
         }},
    Kind{"goldbach", 64, 23, Scope::kNarrowPrimes,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           for (const LeastPrimeClass& least : solver.goldbach_histogram(job.request))
             answer.add(least.prime, least.count, least.first_number);
         }},
    Kind{"factors", 52, 16, Scope::kOwnKernel,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.factor(job.request, [&](u64 /*number*/, std::span<const u64> factors) {
             answer.add_all(factors);
           });
         }},
    Kind{"count --where", 64, 23, Scope::kNarrowPrimes,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           Request request = job.request;
           request.where = fmt::format("powmod({}, p, 2^61 - 1) % 3 == 1", job.modulus + 1);
           answer.add(solver.count(request));
         }},
    Kind{"summatory --method sieve", 46, 19, Scope::kOwnKernel,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.summatory(job.request, job.function(), answer.rows());
         }},
    Kind{"summatory --method combinatorial", 34, 30, Scope::kOwnKernel,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.summatory(job.by_formula(), job.function(), answer.rows());
         }},
    Kind{"sum --mod --method combinatorial", 34, 30, Scope::kOwnKernel,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           Request request = job.by_formula();
           request.by_residue = job.modulus % 20 + 1;
           solver.tally(request, Summand::kValue, answer.rows());
         }},
    Kind{"count --method combinatorial", 42, 30, Scope::kOwnKernel,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(job.by_formula()));
         }}};

// Each of the top `spread` magnitudes is as likely.
u64 random_below(std::mt19937_64& random, u32 bits, u32 spread) {
  return random() >> (64 - bits + random() % std::min(spread, bits));
}

// Half are all primes. The other kernel serves only the primes and the shortest tuplets.
void choose_selection(std::mt19937_64& random, bool is_own_kernel, Request& request) {
  const u64 choice = random() % 8;
  if (choice < 2) request.tuplet = 2 + random() % (is_own_kernel ? 3 : 2);
  if (!is_own_kernel) return;
  if (choice == 2) request.pattern = Pattern{{1, 0}, {2, 1}};
  if (choice == 0 || choice == 3) {
    request.mod = std::array{4, 11, 97, 1024}[random() % 4];
    request.residue = 1;  // which leaves each of these patterns some matches
  }
}

}  // namespace

RandomJob random_job(std::mt19937_64& random, KernelChoice kernel) {
  const bool is_own_kernel = kernel == KernelChoice::kAuto;
  const Kind* kind = nullptr;
  while (kind == nullptr || (!is_own_kernel && kind->scope == Scope::kOwnKernel))
    kind = &kKinds[random() % kKinds.size()];

  const bool is_wide = is_own_kernel && kind->scope == Scope::kAny && random() % 4 == 0;
  const u64 width = random_below(random, kind->width_bits - (is_wide ? 4 : 0), 10) + 1;
  const Range low = Range{random_below(random, kind->start_bits, 44), kMaxU64}.first(width);
  const u128 high = is_wide ? u128{random_below(random, 62, 62)} << 64 : 0;
  Arguments job{{.range = {high + low.start, high + low.stop}, .method = Method::kSieve},
                static_cast<u32>(random_below(random, 20, 20) % kLargestModulus + 1),
                width / (random_below(random, 10, 10) + 1) + 1,
                static_cast<u32>(random())};
  if (kind->scope <= Scope::kNarrow) choose_selection(random, is_own_kernel, job.request);
  return {fmt::format("{} {}: from {}, width {}, modulus {}, step {}, choice {}", kind->name,
                      job.request.selection().options(), job.request.range.start, width,
                      job.modulus, job.step, job.choice),
          [kind, job](Solver& solver) {
            Answer answer;
            kind->ask(solver, job, answer);
            return answer.checksum();
          }};
}

}  // namespace warpsieve::bench
