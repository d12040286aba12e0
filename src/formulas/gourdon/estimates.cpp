// At the place v, the prime p has x / (p v²) values of m for each number, of which a share are in
// its lists. The sums over p are taken as integrals over ln p. The constants are fitted to an H100.
//
// By Buchstab, the numbers near m with no factor up to p have a density of u·ω(u) / ln m, where
// u = ln m / ln p. The primes account for 1 of u·ω(u); the rest is called the excess here.
#include "formulas/gourdon/estimates.hpp"

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "formulas/gourdon/weighted_sum.hpp"
#include "math/prime_bits.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {
namespace {

// ω(u) is within 1% of this limit, e^-γ, from u = 3 on.
constexpr double kOmega = 0.5615;

double excess(double u) { return u <= 2 ? 0 : u <= 3 ? std::log(u - 1) : kOmega * u - 1; }

double u_with(double wanted_excess) {
  return wanted_excess <= std::numbers::ln2 ? 1 + std::exp(wanted_excess)
                                            : (wanted_excess + 1) / kOmega;
}

double excess_of_list(u32 list, u32 lists, double log_z) {
  const double first = excess(log_z / std::log(kFirstLeafPrime));
  const double last = std::min(first, 1.2 / lists);
  return list == 0 || first == 0 ? first : first * std::pow(last / first, list / (lists - 1.0));
}

// The logarithms of the floors for a slab that ends at e^log_z.
std::vector<double> floor_logarithms(u32 lists, double log_z) {
  std::vector<double> floors{std::log(kFirstLeafPrime)};
  for (u32 list = 1; list <= lists; ++list) {
    const double next =
        list < lists ? log_z / u_with(excess_of_list(list, lists, log_z)) : log_z / 2;
    // Primes thin out, so a tag can count those of this stretch with room to spare.
    const auto reach = [&] {
      return std::log(std::exp(floors.back()) + 3e4 * std::max(floors.back(), 11.5));
    };
    while (reach() < next) floors.push_back(reach());
    if (list < lists) floors.push_back(next);
  }
  return floors;
}

// A rank table comes with a count for each block that makes it.
u64 rank_bytes(u64 width) {
  constexpr u64 kSlackBytes = 16 * kKiB;
  return rank_words_for(width) * 129 / 128 * sizeof(RankWord) + kSlackBytes;
}

u64 prime_list_bytes(u64 width) { return rank_bytes(width) + most_primes_in(width) * sizeof(u32); }

// About what share of the numbers near m are composites with no factor up to p.
double composite_density(double log_m, double log_p) { return excess(log_m / log_p) / log_m; }

// The density is taken as constant while the place grows by this factor.
constexpr double kPlaceRatio = 1.15;

constexpr double kEasyWidth = 786'240;
constexpr double kHardWidth = 184'320;

// Σ term(ln p, p) over the primes between two logarithms.
template <class Term>
double sum_over_primes(double log_first, double log_last, Term term) {
  constexpr u32 kSteps = 8;
  const double step = (log_last - log_first) / kSteps;
  double sum = 0;
  for (u32 i = 0; i < kSteps && step > 0; ++i) {
    const double log_p = log_first + (i + 0.5) * step;
    const double p = std::exp(log_p);
    sum += term(log_p, p) * p * step / log_p;
  }
  return sum;
}

double about_pi(double log_limit) { return std::exp(log_limit) / std::max(log_limit - 1, 1.0); }

struct Logarithms {
  explicit Logarithms(const Plan& plan)
      : x(std::log(static_cast<double>(plan.parameters.x))),
        y(std::log(plan.parameters.y)),
        least_m(std::log(plan.slab.after + 1)),
        last_m(std::log(plan.slab.last)) {}

  double x;
  double y;
  double least_m;
  double last_m;
};

WorkProfile easy_profile(const Plan& plan) {
  const Logarithms log(plan);
  return {
      plan.easy_indices, [&](double place) {
        const double log_v = std::log(place);
        const double values = std::exp(log.x - 2 * log_v);
        const double first = std::max(log.x - log_v - std::min(log_v, log.last_m),
                                      log_v <= log.y ? (log.x - log.y) / 3 : log_v / 2);
        const double last = std::min({log.x / 3, (log.x - log_v) / 2, log.x - log_v - log.least_m});
        return 0.2 + sum_over_primes(first, last, [&](double log_p, double p) {
                 const double leaves = values / p / (log.x - log_v - log_p);
                 return leaves + std::min(3 * leaves, 60 / kEasyWidth) + 6 / kEasyWidth;
               });
      }};
}

WorkProfile hard_profile(const Plan& plan) {
  const Logarithms log(plan);
  const double stages = plan.last_stage;
  const double greatest = std::min(log.x / 4, std::max(log.last_m / 2, (log.x - log.least_m) / 3));
  return {plan.hard_indices, [&](double place) {
            const double log_v = std::log(place);
            const double values = std::exp(log.x - 2 * log_v);
            const double first = std::max(std::log(kFirstLeafPrime), log.x - log.last_m - log_v);
            const double needed =
                std::min({(log.x - log_v) / 2, log.x - log_v - log.least_m, greatest});
            const double last = std::min(needed, std::max(log_v, log.last_m) / 2);
            const double sieving = hard_sieve_weight(
                std::max(about_pi(last), std::min(stages, about_pi(needed))), stages);
            const double ordinary = log_v >= log.least_m && log_v <= log.last_m ? 3 : 0;
            return sieving + ordinary + sum_over_primes(first, last, [&](double log_p, double p) {
                     const double log_m = log.x - log_v - log_p;
                     const double primes = 2 * log_p <= log_v && log_m <= log.y ? 1 / log_m : 0;
                     // A list also holds composites that have too small a factor.
                     const double passed = log_m > 2 * log_p ? 0.25 / log_m : 0;
                     const double leaves =
                         values / p * (primes + passed + 1.5 * composite_density(log_m, log_p));
                     return 1.5 * leaves + 400 * std::min(leaves, 1 / kHardWidth);
                   });
          }};
}

}  // namespace

WorkProfile::WorkProfile(Range indices, const std::function<double(double place)>& density)
    : places_{static_cast<double>(indices.start)}, totals_{0} {
  const auto end = static_cast<double>(indices.stop + 1);
  double at_low = density(std::max(places_.back(), std::min(end, 50.0 * kWordWidth)));
  while (places_.back() < end) {
    const double low = places_.back();
    const double high = std::min(end, std::max(low * kPlaceRatio, low + 100 * kWordWidth));
    places_.push_back(high);
    // Leaves can set in abruptly, and a task that is heavier than planned holds up its launch.
    const double at_high = density(high);
    totals_.push_back(totals_.back() + (high - low) * std::max(at_low, at_high));
    at_low = at_high;
  }
}

double WorkProfile::up_to(u64 place) const {
  const auto real = static_cast<double>(place);
  const auto i = std::upper_bound(places_.begin() + 1, places_.end() - 1, real) - places_.begin();
  return std::lerp(totals_[i - 1], totals_[i],
                   (real - places_[i - 1]) / (places_[i] - places_[i - 1]));
}

u64 WorkProfile::reach(u64 low, double weight, u64 limit) const {
  const double total = up_to(low) + weight;
  const auto i = std::upper_bound(totals_.begin() + 1, totals_.end() - 1, total) - totals_.begin();
  const double place = std::lerp(places_[i - 1], places_[i],
                                 (total - totals_[i - 1]) / (totals_[i] - totals_[i - 1]));
  if (place + kWordWidth >= static_cast<double>(limit)) return limit;
  return std::max(round_down(static_cast<u64>(place), kWordWidth), low + kWordWidth);
}

WorkProfile profile_of(Term term, const Plan& plan) {
  if (term == Term::kEasy) return easy_profile(plan);
  if (term == Term::kHard) return hard_profile(plan);
  const auto x = static_cast<double>(plan.parameters.x);
  if (term == Term::kP2)
    return {plan.p2_indices, [&](double place) { return 0.15 + 0.4 * x / place / place; }};
  // A tile makes a list, and divides for each prime up to the cube root.
  const double tile = 10.0 * plan.parameters.easy_slab_width + 100 * about_pi(std::log(x) / 3);
  return {plan.indices_of(term), [&](double /*index*/) { return tile; }};
}

double hard_sieve_weight(double primes, double stages) {
  // Up to so many primes are crossed off one at a time. The smallest make most of the marks.
  constexpr double kLonePrimes = 430;
  const double staged = std::min(primes, stages);
  const double marks = 6e3 + 4.4e4 * std::min(std::pow(std::log1p(primes) / 6.4, 2), 1.0);
  return (marks + 50 * std::min(staged, kLonePrimes) + 8 * staged + 12 * primes) / kHardWidth;
}

ListFloors choose_floors(const Plan& plan, u32 lists) {
  ListFloors floors{1, {kTinyPrimes}};
  const auto index_of = [&](double prime) {
    return static_cast<u32>(kTinyPrimes + (std::ranges::lower_bound(plan.sieving_primes, prime) -
                                           plan.sieving_primes.begin()));
  };
  const auto require_tags_up_to = [&](u32 index) {
    if (index >= floors.indices[floors.size - 1] + kMostTagHeight)
      throw std::logic_error("a list has too many primes for its tags");
  };
  for (const double logarithm : floor_logarithms(lists, std::log(plan.slab.last))) {
    const u32 index = index_of(std::exp(logarithm) - 0.01);
    require_tags_up_to(index);
    if (index > floors.indices[floors.size - 1]) floors.indices.at(floors.size++) = index;
  }
  require_tags_up_to(index_of(std::sqrt(plan.slab.last)));
  return floors;
}

u64 hard_list_bytes(const Parameters& parameters, const Weight& weight, u32 composite_lists) {
  const Slabs slabs = parameters.hard_slabs();
  const u64 width = slabs[0].width();
  u64 most = 0;
  // The lists are longest in the last slab, and the table of π beside them is in the first two.
  for (const u64 index : {u64{0}, std::min<u64>(slabs.size() - 1, 1)}) {
    const u64 cofactors = Stages(parameters, slabs[index]).last_cofactor;
    most = std::max(
        most, running_bytes(weight, cofactors) + (index == 0 ? 0 : prime_list_bytes(cofactors)));
  }
  u64 bytes = most + prime_list_bytes(width);
  const double log_z = std::log(parameters.z);
  for (const double floor : floor_logarithms(composite_lists, log_z)) {
    const double members = excess(log_z / floor) * width / (log_z - 1);
    bytes += rank_bytes(width) + static_cast<u64>(members) * (sizeof(u32) + sizeof(Tag));
  }
  return bytes;
}

u64 easy_list_bytes(const Parameters& parameters, const Weight& weight) {
  const u64 cube_root = integer_root(parameters.x, 3);
  const u64 width = parameters.easy_slabs()[0].width();
  const u64 slab = prime_list_bytes(width) + running_bytes(weight, width);
  const u64 easy_primes = prime_count_bound(cube_root) * sizeof(EasyPrime);
  if (width == parameters.y) return slab + easy_primes;
  return slab + std::max(slab, easy_primes) +
         (count_run_slabs(parameters) > 1
              ? prime_list_bytes(cube_root) + running_bytes(weight, cube_root)
              : 0);
}

u64 most_primes_in(u64 width) { return prime_count_bound(width) + 1; }

u64 part_bytes(const Weight& weight) {
  return u64{count_classes(weight.modulus)} * 8 << weight.power;
}

u64 running_bytes(const Weight& weight, u64 width) {
  return weight == Weight{} ? 0 : (most_primes_in(width) + 1) * part_bytes(weight) / 2;
}

u64 most_stages(const Parameters& parameters) {
  const Slabs slabs = parameters.hard_slabs();
  const u64 prime = std::max(Stages(parameters, slabs[0]).last_prime,
                             Stages(parameters, slabs[slabs.size() > 1 ? 1 : 0]).last_prime);
  return prime_count_bound(std::min(prime, integer_root(parameters.x, 4))) + 40;
}

double relative_cost(const Weight& weight) {
  const u32 classes = count_classes(weight.modulus);
  if (classes == 1) return 1 + weight.power * (1 + weight.power);
  return (classes == 2 && weight.power == 0 ? 2.5 : 2 + 1.1 * classes) * (1 + 2 * weight.power);
}

}  // namespace warpsieve::gourdon
