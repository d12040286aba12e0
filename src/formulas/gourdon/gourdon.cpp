#include "formulas/gourdon/gourdon.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "formulas/gourdon/math/weighted_terms.hpp"
#include "math/estimates.hpp"
#include "math/primality/is_prime.hpp"
#include "math/prime_bits.hpp"
#include "platform/limits.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve::gourdon {
namespace {

// For one thread, with tables that are far larger than its caches.
constexpr double kCpuSecondsPerLeaf = 2.5e-9;

// Visits the primes in (after, last], of which there are few.
template <class Visit>
void for_each_tested_prime(u64 after, u64 last, Visit visit) {
  for (u64 number = after + 1; number <= last; ++number) {
    if (is_prime_by_trial_and_test(number)) visit(number);
  }
}

u64 count_by_testing(u64 after, u64 last) {
  u64 count = 0;
  for_each_tested_prime(after, last, [&](u64 /*prime*/) { ++count; });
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

// By partial summation, Σ p^k lies within twice x^k times the error of π of li(x^(k+1)).
void require_plausible(u128 x, const Weight& weight, const WideSum& sum) {
  const auto real = static_cast<long double>(x);
  const long double scale = weight.power == 0 ? 1 : 2 * std::pow(real, weight.power);
  if (std::abs(sum.real() - logarithmic_integral(std::pow(real, weight.power + 1))) <=
      scale * most_pi_error(static_cast<double>(real)))
    return;
  throw WrongResult(fmt::format("{} came out as {}, which is too far from li(x)",
                                name_of(x, weight), sum.decimal()));
}

// The hard and the easy leaves of all slabs. The easy count is that of the first slab, which runs
// last.
template <class Sum>
struct Terms {
  Sum hard;
  Sum easy;
  Sum p2;
};

template <class Sum>
Terms<Sum> run_phases(const Scheduler& scheduler, const Plan& all, const Tuning& tuning,
                      const WeightPlan* weighted, SharedLists* shared) {
  const std::vector<std::pair<Term, Slab>> phases = list_phases(all.parameters);
  std::vector<WorkProfile> profiles;
  double work_left = 0;
  for (const auto& [term, slab] : phases)
    work_left += profiles.emplace_back(profile_of(term, all.for_slab(slab))).total();

  Terms<Sum> terms;
  for (auto profile = profiles.begin(); const auto& [term, slab] : phases) {
    const Plan plan = all.for_slab(slab);
    const TermWork work{term, plan, *profile, tuning, scheduler.workers(), weighted, shared};
    Phase<Sum> phase = phase_for<Sum>(work);
    phase.spec.share = profile->total() / std::max(work_left, profile->total());
    work_left -= profile++->total();
    Sum own = scheduler.run(phase);
    if (term == Term::kTiles) own.weights.clear();  // those are among the tiles alone
    // Each phase counts from 0 by itself, so it takes no counts from the one before.
    Sum& total = term == Term::kHard ? terms.hard : term == Term::kP2 ? terms.p2 : terms.easy;
    total.counts.clear();
    work.append(total, own);
  }
  return terms;
}

// A weighted leaf takes longer, so a task or a launch has fewer. Hard tasks stay as large, because
// starting one takes longer too.
Tuning slowed(Tuning tuning, double cost) {
  tuning.launch_weight /= std::sqrt(cost);
  tuning.most_easy_task = std::max(tuning.most_easy_task / cost, tuning.least_easy_task);
  tuning.most_cpu_task = std::max(tuning.most_cpu_task / cost, tuning.least_cpu_task);
  return tuning;
}

// Puts the phases together, and gives a component for each class. With D = π(√x) - π(y), the sum
// of f(p) π(p - 1) in P2 is π(y) D + (D² - Σ f(p)²) / 2, whose squares the phase has added.
std::vector<WideSum> join_phases(const Plan& plan, const WeightPlan& weighted,
                                 const Terms<WeightedSum>& terms) {
  using Components = std::vector<WideSum>;
  const Classes& classes = weighted.classes();
  const WeightedSum& hard = terms.hard;
  const WeightedSum& easy = terms.easy;
  const WeightedSum& p2 = terms.p2;
  for (const Components* part :
       {&hard.sum, &easy.sum, &easy.counts, &easy.weights, &p2.sum, &p2.weights}) {
    if (part->size() != classes.size) serialization::refuse();
  }
  const auto between = [&](u64 after, u64 last) {
    Components sum(classes.size);
    for_each_tested_prime(after, last, [&](u64 prime) {
      for (u32 own = 0; own < classes.size; ++own) {
        if (classes.residue_of(prime) == classes.residues[own])
          sum[own] += power_of(prime, weighted.weight);
      }
    });
    return sum;
  };
  const Components without_bits = between(0, kPrimesWithoutBits.back());
  const auto up_to = [&](u64 place) {
    Components sum =
        between(std::max(place, kPrimesWithoutBits.back()), plan.easy_indices.stop + 1);
    for (u32 own = 0; own < classes.size; ++own)
      sum[own] = without_bits[own] + easy.counts[own] - sum[own];
    return sum;
  };
  const Components before_p2 = up_to(plan.p2_indices.start);
  const Components to_root = up_to(plan.root);
  const auto of_p2 = [&](u32 own) { return p2.weights[own].halved(); };
  const auto to_y = [&](u32 own) { return to_root[own] - of_p2(own); };

  Components result(classes.size);
  for (u32 target = 0; target < classes.size; ++target) {
    const auto product = [&](auto first, auto second) {
      return classes.convolve<AnyWeighting>(target, first, second);
    };
    const WideSum leaf_of_one = with_weighting(weighted.weight, [&]<class W>() {
      return resized<WideSum>(
          weighted_ordinary_leaf<W>(weighted.tables(), plan.parameters.x, 1, target));
    });
    const WideSum phi = leaf_of_one + hard.sum[target] + easy.sum[target] +
                        product([&](u32 own) { return easy.weights[own]; },
                                [&](u32 own) { return without_bits[own]; });
    const WideSum twice_p2 = p2.sum[target] + product(of_p2, [&](u32 own) {
                               return (before_p2[own] - to_y(own)) * 2 - of_p2(own);
                             });
    result[target] =
        ((phi + to_y(target) - WideSum{target == 0 ? 1U : 0U}) * 2 - twice_p2).halved();
  }
  return result;
}

}  // namespace

// The hard leaves need the most memory, so any refusal comes first.
std::vector<std::pair<Term, Slab>> list_phases(const Parameters& parameters) {
  std::vector<std::pair<Term, Slab>> phases;
  const Slabs hard = parameters.hard_slabs();
  const Slabs easy = parameters.easy_slabs();
  for (u64 index = 0; index < hard.size(); ++index) phases.emplace_back(Term::kHard, hard[index]);
  if (easy.size() > 1) phases.emplace_back(Term::kTiles, easy[0]);
  for (u64 index = count_run_slabs(parameters); index-- > 0;)
    phases.emplace_back(Term::kEasy, easy[index]);
  phases.emplace_back(Term::kP2, hard[0]);
  return phases;
}

template <class Sum>
Phase<Sum> phase_for(const TermWork& work) {
  const Plan& plan = work.plan;
  const Term term = work.term;
  const Parameters& parameters = plan.parameters;
  const auto for_term = [term](auto easy, auto tiles, auto hard, auto p2) {
    return std::array{easy, tiles, hard, p2}[static_cast<u32>(term)];
  };

  PhaseSpec spec{
      fmt::format("{} of {}, y {}, z {}", for_term("easy leaves", "tiles", "hard leaves", "P2"),
                  name_of(parameters.x, work.weight()), parameters.y, parameters.z),
      plan.indices_of(term), term == Term::kTiles ? 1 : kWordWidth};
  if (plan.slab.width() < for_term(parameters.y, kMaxU64, parameters.z, u64{0}))
    spec.id += fmt::format(", m from {} to {}", plan.slab.after + 1, plan.slab.last);
  spec.cost.weight = [&profile = work.profile](Range indices) { return profile.weight(indices); };
  // A check builds tables of its own, which take as long as this many leaves.
  const double table_weight = for_term(2.5, 2.5, 6.0, 0.0) * static_cast<double>(plan.slab.width());
  spec.cost.check_memory_bytes = kMaxU64;  // a GPU's --memory does not bind the host
  spec.cost.cpu_seconds = [work, table_weight](Range indices, const Engine& cpu) {
    if (table_weight != 0 && cpu_needs(work.plan.parameters, work.weight(), 2, cpu.threads).most() >
                                 free_host_bytes() / 2 / work.workers)
      throw MachineError("the host has no room for a check");
    return kCpuSecondsPerLeaf *
           (table_weight + relative_cost(work.weight()) * work.profile.weight(indices)) /
           cpu.threads;
  };

  const auto start = [work](const Engine& engine, Range /*indices*/) {
    Worker<Sum> worker =
        engine.gpu ? start_on_gpu<Sum>(work, *engine.gpu) : start_on_cpu<Sum>(work, engine);
    if (work.term != Term::kHard) return worker;
    // Engines differ in how far they go beyond the stages that are needed.
    worker.run = [run = std::move(worker.run), &plan = work.plan,
                  classes = u64{count_classes(work.weight().modulus)}](const WorkUnit& unit) {
      Sum part = run(unit);
      part.counts.resize(classes * plan.stages_above(unit.indices.stop + 1));
      part.weights.resize(classes * plan.stages_above(unit.indices.start));
      return part;
    };
    return worker;
  };
  return {spec, start, [work](Sum& total, const Sum& part) {
            work.append(total, part);
            if (work.term == Term::kHard) total.weights.clear();  // nothing comes before the total
          }};
}
template Phase<LeafSum> phase_for(const TermWork& work);
template Phase<WeightedSum> phase_for(const TermWork& work);

std::string name_of(u128 x, const Weight& weight) {
  return weight == Weight{}
             ? fmt::format("pi({})", x)
             : fmt::format("pi({}) with weight p^{} mod {}", x, weight.power, weight.modulus);
}

WideSum power_of(u64 prime, const Weight& weight) {
  return {weight.power == 0 ? 1 : u128{prime} * (weight.power == 2 ? prime : 1)};
}

bool has_formula(const Weight& weight) {
  return weight.power <= kMostPower && count_classes(weight.modulus) <= kMostClasses;
}

bool are_valid(const Parameters& parameters, const Weight& weight) {
  return are_valid(parameters) && parameters.x <= most_x(weight) &&
         (weight.reduced() == Weight{} ||
          (parameters.y == parameters.z && parameters.y <= kMostWeightedY));
}

u128 prime_pi(const Scheduler& scheduler, const Parameters& parameters, const Tuning& tuning,
              SharedLists* shared) {
  const Plan plan(parameters);
  const auto [hard, easy, p2] = run_phases<LeafSum>(scheduler, plan, tuning, nullptr, shared);
  static const std::vector<RankWord> coprime_ranks = make_coprime_ranks();
  const i128 leaf_of_one = CoprimeTable{coprime_ranks.data()}.leaf(parameters.x, 1);
  const u128 count = leaf_of_one + hard.sum + easy.sum + kTinyPrimes - 1 - p2_from(plan, easy, p2);
  require_plausible(parameters.x, {}, {count});
  return count;
}

std::vector<WideSum> weighted_pi(const Scheduler& scheduler, const Parameters& parameters,
                                 const Weight& weight, const Tuning& tuning, SharedLists* shared) {
  if (!has_formula(weight) || !are_valid(parameters, weight))
    throw std::logic_error("the formula does not hold for this weight, y and z");
  std::vector<WideSum> sums(weight.modulus);
  if (weight.reduced() == Weight{}) {
    sums.back() = {prime_pi(scheduler, parameters, tuning, shared)};
  } else {
    const Plan plan(parameters);
    const WeightPlan weighted(weight.reduced());
    const std::vector<WideSum> components =
        join_phases(plan, weighted,
                    run_phases<WeightedSum>(scheduler, plan, slowed(tuning, relative_cost(weight)),
                                            &weighted, shared));
    for (u32 own = 0; own < components.size(); ++own)
      sums[weight.modulus == 2 ? 1 : weighted.classes().residues[own]] = components[own];
  }
  if (weight.modulus == 2) sums.back() -= power_of(2, weight);
  for_each_tested_prime(0, weight.modulus, [&](u64 prime) {
    if (weight.modulus % prime == 0) sums[prime % weight.modulus] = power_of(prime, weight);
  });
  require_plausible(parameters.x, weight, std::accumulate(sums.begin(), sums.end(), WideSum{}));
  return sums;
}

}  // namespace warpsieve::gourdon
