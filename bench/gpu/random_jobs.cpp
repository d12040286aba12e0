#include "bench/gpu/random_jobs.hpp"

#include <fmt/format.h>

#include "platform/files/checksum.hpp"
#include "questions/tally/residues.hpp"

namespace warpsieve::bench {
namespace {

class Answer {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    checksum_.add(files::bytes_of(std::array{static_cast<u128>(numbers)...}));
  }

  void add_all(std::span<const u64> numbers) { checksum_.add(files::bytes_of(numbers)); }

  auto rows() {
    return [this](auto... numbers) { add(numbers...); };
  }

  u64 checksum() const { return checksum_.value(); }

 private:
  files::RunningChecksum checksum_;
};

struct Arguments {
  Range range;
  WideRange wide;  // as wide as the range, and mostly past 2^64
  u32 modulus;
  u64 step;  // which gives at most a thousand rows
  u32 choice;

  u32 small_modulus() const { return modulus % 600 + 1; }
  Selection tuplets() const { return Selection::of_tuplets(2 + choice % 5); }
  Summand summand() const { return choice % 2 == 0 ? Summand::kReciprocal : Summand::kLogarithm; }
};

struct Kind {
  const char* name;
  u32 start_bits;
  u32 width_bits;
  bool takes_any_kernel;
  void (*ask)(Solver& solver, const Arguments& job, Answer& answer);
};

constexpr std::array kKinds{
    Kind{"sum", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.sum(job.range, {}, Summand::kValue).low);
         }},
    Kind{"count --mod", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add_all(solver.count_residues(job.range, {}, job.modulus));
         }},
    Kind{"count --every", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.count_every({job.range, job.step}, answer.rows(), {.method = Method::kSieve});
         }},
    Kind{"count --every --mod", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.count_every(
               {job.range, job.step}, {}, job.small_modulus(),
               [&](u128 /*x*/, std::span<const u64> counts) { answer.add_all(counts); });
         }},
    Kind{"list --tuplet", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.list(job.range, Selection::of_tuplets(1 + job.choice % 3),
                       [&](std::span<const u64> members) { answer.add_all(members); });
         }},
    Kind{"gaps --histogram", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           for (const WideGapClass& gaps : solver.gap_histogram(job.range, {}))
             answer.add(gaps.gap, gaps.count, gaps.first_prime);
         }},
    Kind{"gaps --min", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.list_gaps(job.range, {}, {job.choice % 500 + 2}, answer.rows());
         }},
    Kind{"sum --of --every", 64, 24, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.sum_every({job.range, job.step}, {}, job.summand(),
                            [&](u128 x, const WideSum& sum) { answer.add(x, sum.low, sum.high); });
         }},
    Kind{"race", 64, 25, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           const u32 modulus = job.small_modulus() + 2;
           answer.add(solver.race(job.range, {modulus, 1, modulus - 1}, answer.rows()).back().lead);
         }},
    Kind{"goldbach", 64, 23, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           for (const LeastPrimeClass& least : solver.goldbach_histogram(job.range))
             answer.add(least.prime, least.count, least.first_number);
         }},
    Kind{"nth", 63, 16, true,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.nth({job.range.stop - job.range.start + 1, job.range.start},
                                 {.method = Method::kSieve}));
         }},
    Kind{"factors", 52, 16, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.factor(job.range, [&](u64 /*number*/, std::span<const u64> factors) {
             answer.add_all(factors);
           });
         }},
    Kind{"count --method combinatorial", 42, 30, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(Range{0, job.range.stop}, {.method = Method::kCombinatorial}));
         }},
    Kind{"count --pattern n,2n+1", 63, 27, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(job.range, Selection::of_pattern({{1, 0}, {2, 1}})));
         }},
    Kind{"count --pattern n,2n+1 --every --mod", 63, 27, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.count_every(
               {job.range, job.step}, Selection::of_pattern({{1, 0}, {2, 1}}), job.choice % 5 + 1,
               [&](u128 /*x*/, std::span<const u64> counts) { answer.add_all(counts); });
         }},
    Kind{"count --residue", 64, 27, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(job.range, Selection().within({job.small_modulus() + 1, 1})));
         }},
    Kind{"count past 2^64", 64, 20, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(job.wide, Controls{.method = Method::kSieve}));
         }},
    Kind{"count --tuplet past 2^64", 64, 24, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           answer.add(solver.count(job.wide, job.tuplets()));
         }},
    Kind{"gaps --min past 2^64", 64, 22, false,
         [](Solver& solver, const Arguments& job, Answer& answer) {
           solver.list_gaps(job.wide, {}, {job.choice % 500 + 300}, answer.rows());
         }}};

// Each of the top `spread` magnitudes is as likely.
u64 random_below(std::mt19937_64& random, u32 bits, u32 spread) {
  return random() >> (64 - bits + random() % std::min(spread, bits));
}

}  // namespace

RandomJob random_job(std::mt19937_64& random, KernelChoice kernel) {
  const Kind* kind = nullptr;
  while (kind == nullptr || (kernel != KernelChoice::kAuto && !kind->takes_any_kernel))
    kind = &kKinds[random() % kKinds.size()];

  const u64 width = random_below(random, kind->width_bits, 10) + 1;
  const Range range = Range{random_below(random, kind->start_bits, 44), kMaxU64}.first(width);
  const u128 wide_start = (u128{random_below(random, 63, 63)} << 64) + range.start;
  const Arguments job{range,
                      {wide_start, wide_start + width},
                      static_cast<u32>(random_below(random, 20, 20) % kLargestModulus + 1),
                      width / (random_below(random, 10, 10) + 1) + 1,
                      static_cast<u32>(random())};
  return {fmt::format("{}: {} or {}, width {}, modulus {}, step {}, choice {}", kind->name,
                      range.start, wide_start, width, job.modulus, job.step, job.choice),
          [kind, job](Solver& solver) {
            Answer answer;
            kind->ask(solver, job, answer);
            return answer.checksum();
          }};
}

}  // namespace warpsieve::bench
