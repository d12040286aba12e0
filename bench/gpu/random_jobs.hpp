#pragma once

#include <functional>
#include <random>
#include <string>

#include "api/solver.hpp"

namespace warpsieve::bench {

struct RandomJob {
  std::string description;
  std::function<u64(Solver&)> checksum;  // of the whole answer
};

/// Any kind of question, at any height, and small enough for one CPU thread to check.
RandomJob random_job(std::mt19937_64& random, KernelChoice kernel);

}  // namespace warpsieve::bench
