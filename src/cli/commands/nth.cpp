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
  const u128 n = *to_wide(big_number_for("N", given.positional.front(), 128));
  if (n == 0) throw RequestError("N must be at least 1");
  const bool before = given.has(kBefore);
  const std::optional<std::string> text = given.text(before ? kBefore : kAfter);
  std::optional<Big> origin;
  if (text) origin = big_number_for(before ? "--before" : "--after", *text);
  Run run(given);
  const Selection selection = run.request({0, 0}, false).selection();
  if (!origin && selection.is_primes())
    origin = to_big(std::max<u64>(run.solver().coverage().start, 1) - 1);

  // The bar shows a speed where it is known how many numbers there are to pass.
  const u128 from = to_wide(origin.value_or(0)).value_or(kMaxU128);
  const bool has_speed =
      selection.is_primes() && !big::may_pass_128_bits(from, std::min<u128>(n, kMaxU64));
  const Request request = run.request(
      has_speed ? likely_range(selection, {n, from, before, true, 128}) : Range{}, has_speed);
  Words members;
  for (const Big& member : run.solver().nth(request, n, origin, before))
    members.push_back(member.get_str());

  JsonObject json = JsonObject().exact("n", n);
  if (origin) json.big(before ? "before" : "after", *origin);
  json = described(json, request);
  if (members.size() == 1)
    return run.finish(run.header({"prime"}) + members.front() + "\n",
                      json.text("prime", members.front()));
  return run.finish(fmt::format("{}({})\n", run.header({"tuplet"}), fmt::join(members, ", ")),
                    json.texts("members", members));
}

}  // namespace

Command nth_command() {
  return {"nth", "Find the n-th prime", "1e6 --after 1e18",
          with_engine({kOrdinal, kAfter, kBefore, kTuplet, kPattern, kByFirst, kMod, kResidue,
                       kConsecutive, kWhere, kHeader, kMethod, kDoubleCheck, kCheckpoint}),
          answer_nth};
}

}  // namespace warpsieve::cli
