#include "cli/commands/commands.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kLeastPrimes{"--histogram", "",
                              "Print each least prime, its count and its first number"};

ExitStatus print_goldbach(const Arguments& given) {
  Run run(given);
  const Request request = run.request(run.range());
  if (given.has(kLeastPrimes)) {
    Rows& rows = run.rows(json_of(request), "least_primes", {"least_prime", "count", "first_n"});
    for (const auto [prime, count, first] : run.solver().goldbach_histogram(request))
      rows.add({prime, count, first});
  } else {
    Rows& rows = run.rows(json_of(request), "records", {"n", "least_prime"});
    run.solver().list_goldbach_records(request, std::bind_front(&Rows::add_pair, &rows));
  }
  return run.finish();
}

}  // namespace

Command goldbach_command() {
  return {"goldbach", "Split each even number into two primes, and find the hardest", "1e9",
          long_job_with({kLeastPrimes, kHeader}), print_goldbach};
}

}  // namespace warpsieve::cli
