#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands/commands.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kOrdinal{"n", "N", "1 is the first prime"};
constexpr Option kAfter{"--after", "X", "Count upwards from X, which is left out (default: 0)"};
constexpr Option kBefore{"--before", "X", "Count downwards from X, which is left out"};

ExitStatus answer_nth(const Arguments& given) {
  if (given.positional.size() != 1)
    throw RequestError(
        "nth takes one number\nTry 'warpsieve nth 1e6', and --after X for another start.");
  given.refuse_more_than_one({kAfter, kBefore});
  const u64 n = number_for("N", given.positional.front(), {1, kMaxU64});
  const std::optional<u128> origin = given.wide_number(given.has(kBefore) ? kBefore : kAfter);
  Run run(given);
  const u128 from = origin ? *origin : std::max<u64>(run.solver().coverage().start, 1) - 1;
  return print_nth(run, {.n = n,
                         .origin = from,
                         .before = given.has(kBefore),
                         .has_origin = origin.has_value(),
                         .bits = 128});
}

}  // namespace

ExitStatus print_nth(Run& run, const NthQuery& query) {
  const Selection selection = run.request({0, 0}, false).selection();
  const Request request = run.request(likely_range(selection, query), selection.is_primes());
  const std::vector<u128> members = run.solver().nth(request, query);

  JsonObject json = JsonObject().exact("n", query.n);
  if (query.has_origin || selection.is_primes())
    json.exact(query.before ? "before" : "after", query.origin);
  json = described(json, request);
  if (members.size() == 1) {
    return run.finish(fmt::format("{}{}\n", run.header({"prime"}), members.front()),
                      json.exact("prime", members.front()));
  }
  return run.finish(fmt::format("{}({})\n", run.header({"tuplet"}), fmt::join(members, ", ")),
                    json.exacts("members", members));
}

Command nth_command() {
  return {"nth", "Find the n-th prime", "1e6 --after 1e18",
          around_engine({kOrdinal, kAfter, kBefore, kTuplet, kPattern, kByFirst, kMod, kResidue,
                         kMethod, kDoubleCheck},
                        {kHeader, kCheckpoint}),
          answer_nth};
}

}  // namespace warpsieve::cli
