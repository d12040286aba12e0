// Prints the answer to one job, which one thread of the default CPU engine works out.
#include <fmt/format.h>

#include <cstdio>
#include <stdexcept>
#include <string>

#include "formulas/gourdon/gourdon.hpp"
#include "formulas/mertens/mertens.hpp"
#include "schedule/scheduler.hpp"
#include "sieve/chunks.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {
namespace {

std::string answer(const std::string& job, u64 x) {
  const Engine engine = cpu::make_engine(1);
  const auto weighted = [&](const gourdon::Weight& weight) {
    const gourdon::Parameters parameters = gourdon::choose_parameters(x, engine, weight);
    return gourdon::weighted_pi(engine, parameters, weight).back().decimal();
  };
  if (job == "sieve") return fmt::to_string(count_primes(engine, Range{x, x + 4'000'000'000}));
  if (job == "pi")
    return fmt::to_string(gourdon::prime_pi(engine, gourdon::choose_parameters(x, engine)));
  if (job == "sum") return weighted({1, 1});
  if (job == "mod4") return weighted({0, 4});
  if (job != "mertens") throw std::invalid_argument("there is no job named " + job);
  return mertens::sum_up_to(engine, mertens::choose_parameters(ArithmeticFunction::kMu, x, engine))
      .signed_decimal();
}

}  // namespace
}  // namespace warpsieve

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("give a job and a number");
  fmt::print("{}\n", warpsieve::answer(argv[1], static_cast<warpsieve::u64>(std::stod(argv[2]))));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
