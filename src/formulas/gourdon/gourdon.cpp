#include "formulas/gourdon/gourdon.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "math/estimates.hpp"
#include "math/primality/is_prime.hpp"
#include "math/prime_bits.hpp"
#include "platform/limits.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve::gourdon {
namespace {

// For one thread, with tables that are far larger than its caches.
constexpr double kCpuSecondsPerLeaf = 2.5e-9;

u64 count_by_testing(u64 after, u64 last) {
  u64 count = 0;
  for (u64 number = after + 1; number <= last; ++number)
    count += is_prime_by_trial_and_test(number) ? 1 : 0;
  return count;
}

// P2 = Σ π(x/p) - Σ (π(p) - 1), where the p are the last primes up to √x.
i128 p2_from(const Plan& plan, const LeafSum& easy, const LeafSum& p2) {
  const u64 start = plan.p2_indices.start;
  const u64 counted = easy.counts.at(0);
  const i128 before_start = start == 0
                                ? kPrimesWithoutBits.size()
                                : counted - count_by_testing(start, plan.easy_indices.stop + 1);
  const i128 last_index = counted - count_by_testing(plan.root, plan.easy_indices.stop + 1);
  const i128 primes = p2.weights.at(0);
  return p2.sum + primes * before_start - (primes * last_index - primes * (primes + 1) / 2);
}

void require_plausible(u128 x, i128 count) {
  const auto real = static_cast<long double>(x);
  if (std::abs(static_cast<long double>(count) - logarithmic_integral(real)) <=
      most_pi_error(static_cast<double>(real)))
    return;
  throw WrongResult(fmt::format("pi({}) came out as {}, which is too far from li(x)", x, count));
}

}  // namespace

Phase<LeafSum> phase_for(const TermWork& work) {
  const Plan& plan = work.plan;
  const Term term = work.term;
  const auto [x, y, z] = plan.parameters;
  const auto for_term = [term](auto easy, auto hard, auto p2) {
    return term == Term::kEasy ? easy : term == Term::kHard ? hard : p2;
  };

  PhaseSpec spec{fmt::format("{} of pi({}), y {}, z {}",
                             for_term("easy leaves", "hard leaves", "P2"), x, y, z),
                 for_term(plan.easy_indices, plan.hard_indices, plan.p2_indices), kWordWidth};
  spec.cost.weight = [&profile = work.profile](Range indices) { return profile.weight(indices); };
  // A check builds tables of its own, which take as long as this many leaves.
  const double table_weight = for_term(2.5 * y, 6.0 * z, 0.0);
  spec.cost.check_memory_bytes = kMaxU64;  // a GPU's --memory does not bind the host
  spec.cost.cpu_seconds = [work, table_weight](Range indices, const Engine& cpu) {
    if (table_weight != 0 &&
        cpu_bytes(work.plan.parameters, 2, cpu.threads) > free_host_bytes() / 2 / work.workers)
      throw MachineError("the host has no room for a check");
    return kCpuSecondsPerLeaf * (table_weight + work.profile.weight(indices)) / cpu.threads;
  };

  const auto start = [work](const Engine& engine, Range /*indices*/) {
    Worker<LeafSum> worker =
        engine.gpu ? start_on_gpu(work, *engine.gpu) : start_on_cpu(work, engine);
    if (work.term != Term::kHard) return worker;
    // Engines differ in how far they go beyond the stages that are needed.
    worker.run = [run = std::move(worker.run), &plan = work.plan](const WorkUnit& unit) {
      LeafSum part = run(unit);
      part.counts.resize(plan.stages_above(unit.indices.stop + 1));
      part.weights.resize(plan.stages_above(unit.indices.start));
      return part;
    };
    return worker;
  };
  return {spec, start, [term](LeafSum& total, const LeafSum& part) {
            total.append(part);
            if (term == Term::kHard) total.weights.clear();  // nothing comes before the total
          }};
}

u128 prime_pi(const Scheduler& scheduler, const Parameters& parameters, const Tuning& tuning) {
  const Plan plan(parameters);
  const WorkProfile hard_work = hard_profile(parameters, plan.hard_indices);
  const WorkProfile easy_work = easy_profile(parameters, plan.easy_indices);
  const WorkProfile p2_work = p2_profile(parameters, plan.p2_indices);

  double work_left = hard_work.total() + easy_work.total() + p2_work.total();
  const auto run = [&](Term term, const WorkProfile& profile) {
    Phase<LeafSum> phase = phase_for({term, plan, profile, tuning, scheduler.workers()});
    phase.spec.share = std::min(profile.total() / work_left, 1.0);
    work_left -= profile.total();
    return scheduler.run(phase);
  };
  // The hard leaves need the most memory, so any refusal comes first.
  const LeafSum hard = run(Term::kHard, hard_work);
  const LeafSum easy = run(Term::kEasy, easy_work);
  const LeafSum p2 = run(Term::kP2, p2_work);

  const std::vector<RankWord> coprime_ranks = make_coprime_ranks();
  const i128 leaf_of_one = CoprimeTable{coprime_ranks.data()}.leaf(parameters.x, 1);
  const i128 count = leaf_of_one + hard.sum + easy.sum + kTinyPrimes - 1 - p2_from(plan, easy, p2);
  require_plausible(parameters.x, count);
  return count;
}

}  // namespace warpsieve::gourdon
