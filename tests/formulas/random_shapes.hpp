// Seeded parameters and tunings for Gourdon's formula.
#pragma once

#include <cmath>
#include <random>

#include "formulas/gourdon/gourdon.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {

template <class T>
T by_platform(T host, T shim, T gpu) {
  return on_whole_gpu() ? gpu : processor_under_test() == Processor::kGpu ? shim : host;
}

/// All magnitudes between the two are as likely.
inline double between(std::mt19937_64& random, double least, double most) {
  return least * std::pow(most / least, std::uniform_real_distribution()(random));
}

inline gourdon::Parameters random_parameters(std::mt19937_64& random, u64 x) {
  const double root = std::sqrt(static_cast<double>(x));
  for (;;) {
    const auto y = static_cast<u64>(std::round(between(random, std::cbrt(root * root), root)));
    const gourdon::Parameters chosen{
        x, y, random() % 2 == 0 ? y : static_cast<u64>(between(random, y, root))};
    if (gourdon::are_valid(chosen)) return chosen;
  }
}

/// Each kind of leaf has up to eight slabs, or as often one.
inline gourdon::Parameters in_random_slabs(std::mt19937_64& random,
                                           gourdon::Parameters parameters) {
  const auto cut = [&](u64& width, u64 limit, u64 least) {
    if (random() % 2 == 0) return;
    const auto wanted = static_cast<u64>(static_cast<double>(limit) / between(random, 1, 8));
    width = round_up(std::max({wanted, least, u64{19}}), 2U);
  };
  cut(parameters.hard_slab_width, parameters.z, 0);
  cut(parameters.easy_slab_width, parameters.y, gourdon::integer_root(parameters.x, 3));
  return parameters;
}

/// Segments, tasks and launches are small enough that even a small x has several of each.
inline gourdon::Tuning random_tuning(std::mt19937_64& random, u64 x) {
  const double scale = std::pow(static_cast<double>(x), 2.0 / 3);
  const auto width = [&](double most) {
    return kWordWidth * static_cast<u32>(between(random, std::min(scale / 3e4 + 1, most), most));
  };
  gourdon::Tuning tuning;
  tuning.gpu_easy_width = tuning.cpu_easy_width = width(2000);
  tuning.hard_width = width(4000);
  tuning.p2_window = u64{2} * width(4000);
  tuning.launch_weight = between(random, scale / 30, 30 * scale) / by_platform(1, 1, 100);
  tuning.most_cpu_task = tuning.most_easy_task = tuning.most_hard_task =
      between(random, scale / 30 + 1e3, scale + 1e6);
  tuning.least_cpu_task = tuning.least_easy_task = tuning.least_hard_task =
      tuning.most_cpu_task / 4;
  tuning.most_sparse_leaves = random() % 3 * 12;
  tuning.composite_lists = 1 + random() % gourdon::kMostCompositeLists;
  if (random() % 3 == 0) tuning.most_narrow_divisor = 0;
  tuning.cpu_hard_rows = tuning.cpu_easy_rows = width(1000) / kWordWidth;
  tuning.gpu_easy_bytes = 16 * tuning.cpu_hard_rows;
  return tuning;
}

}  // namespace warpsieve::test
