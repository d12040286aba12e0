#include "cli/commands/commands.hpp"
#include "cli/plots/plots.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kLeastPrimes{"--histogram", "",
                              "Print each least prime, its count and its first number"};

ExitStatus print_goldbach(const Arguments& given) {
  given.refuse_more_than_one({kLeastPrimes, kFirst});
  PlotFile file(given);
  Run run(given);
  const Request request = run.request(run.range());
  if (given.has(kLeastPrimes)) {
    Rows& rows = run.rows(json_of(request), {"least_primes", {"least_prime", "count", "first_n"}});
    const std::vector<LeastPrimeClass> classes = run.solver().goldbach_histogram(request);
    if (file) file.save(plots::goldbach_chart(request.range, classes));
    for (const auto [prime, count, first] : classes) rows.add({prime, count, first});
    return run.finish();
  }

  Rows& rows = run.rows(json_of(request), {"records", {"n", "least_prime"}});
  plots::PlacePlot plot(request.range, true);
  const auto add_record = [&](u128 n, u128 prime) {
    plot.add(n, prime);
    rows.add_pair(n, prime);
  };
  const bool is_whole =
      run.search([&] { run.solver().list_goldbach_records(request, add_record); });
  if (file) {
    file.save(
        plot.chart("Records of the least Goldbach prime " + plots::span_of(plot.range(is_whole)),
                   "n", "least prime"));
  }
  return run.finish();
}

}  // namespace

Command goldbach_command() {
  return {"goldbach", "Split each even number into two primes, and find the hardest", "1e9",
          long_job_with(with_rows({kFirst, kLeastPrimes, kPlot})), print_goldbach};
}

}  // namespace warpsieve::cli
