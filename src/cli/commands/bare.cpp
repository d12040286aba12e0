// With no command, the arguments mean what they mean to primesieve.
#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/nth.hpp"
#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

constexpr std::array kLabels{
    "Primes",          "Twin primes", "Prime triplets", "Prime quadruplets", "Prime quintuplets",
    "Prime sextuplets"};

bool names_tuplets(std::string_view text) {
  return !text.empty() && text.find_first_not_of("123456") == std::string::npos;
}

class BareCommand final : public RangeCommand {
 public:
  CommandText text() const override {
    return {"",
            "A prime sieve for the GPU and the CPU. With no command, it takes primesieve's flags.",
            "0 1e8"};
  }

  bool takes_repeated_options() const override { return true; }

  // The values of -c and -p are optional, and those of -c add up.
  std::vector<std::string> respell(const std::vector<std::string>& arguments) const override {
    std::vector<std::string> spelled;
    std::string counted;
    for (auto next = arguments.begin(); next != arguments.end();) {
      std::string argument = *next++;
      if (argument == "-c" || argument == "--count" || argument == "-p" || argument == "--print") {
        argument += argument.size() == 2 ? "" : "=";
        argument += next != arguments.end() && names_tuplets(*next) ? *next++ : "1";
      }
      if (argument.starts_with("-c") || argument.starts_with("--count=")) {
        counted += argument.substr(argument[1] == 'c' ? 2 : 8);
      } else {
        spelled.push_back(argument);
      }
    }
    if (!counted.empty()) spelled.insert(spelled.begin(), "--count=" + counted);
    return spelled;
  }

  ExitStatus run() override {
    read_numbers_as_primesieve();
    if (nth_) {
      Run run = start();
      print_nth_prime(run, nth_query());
      return ExitStatus::kDone;
    }
    const std::string counted = count_.value_or(print_ ? "" : "1");
    if (count_ && !names_tuplets(counted))
      throw RequestError(fmt::format("--count '{}' is not made of the digits 1 to 6", counted));
    if (report_.json && (print_ || counted != "1"))
      throw RequestError("--json needs a command here: use 'warpsieve count' or 'warpsieve list'");
    method_.require_sieve_for("--print", print_.has_value());
    method_.require_sieve_for("a count of tuplets",
                              counted.find_first_not_of('1') != std::string::npos);
    const auto listed =
        static_cast<u32>(print_ ? number_for("--print", *print_, {1, kLabels.size()}) : 0);

    Run run = start();
    const std::optional<Range> backwards = backward_range();
    const Range range = backwards ? Range{0, 0} : run.range(range_);  // which holds no prime either
    if (print_)
      run.solver().write_list(range, {PatternQuery::of_tuplets(listed)}, destination_of({}),
                              run.controls(range.width()));

    std::vector<u32> kinds;
    for (u32 k = 1; k <= kLabels.size(); ++k) {
      if (counted.find(std::to_string(k)) != std::string::npos) kinds.push_back(k);
    }
    const std::vector<u64> counts =
        run.solver().count_tuplet_kinds(range, kinds, run.controls(range.width()));
    std::string text;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      text += kinds.size() > 1 ? fmt::format("{}: {}\n", kLabels[kinds[i] - 1], counts[i])
                               : fmt::format("{}\n", counts[i]);
    }
    run.finish(
        text,
        json_of(backwards.value_or(range)).exact("count", counts.empty() ? 0 : counts.back()));
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"-c,--count", "[K...]",
                       "Count primes (1, the default) or k-tuplets, as in -c2 or -c123", &count_});
    options.push_back({"-p,--print", "[K]", "List primes or k-tuplets, as in -p or -p2", &print_});
    options.push_back(
        {"-n,--nth-prime,--nthprime", "", "With N [START]: the N-th prime after START", &nth_});
    options.push_back({"--no-status", "", "The same as --quiet", &report_.quiet});
    options.push_back({"-s,--size", "KIB", "Ignored, as the segments fit the caches", &size_});
    method_.declare(options);
  }

  // Its division drops the remainder, and 0 threads are all of them.
  void read_numbers_as_primesieve() {
    const auto evaluate = [](std::string_view name, std::string& text) {
      text = std::to_string(primesieve_number_for(name, text));
    };
    for (std::string& bound : range_.bounds) {
      const bool is_first = &bound == range_.bounds.data();
      const bool is_stop = !range_.distance && &bound == &range_.bounds.back();
      evaluate(nth_ ? (is_first ? "N" : "START") : (is_stop ? "STOP" : "START"), bound);
    }
    if (range_.distance) evaluate("--dist", *range_.distance);
    if (size_) evaluate("--size", *size_);
    if (engine_.threads) evaluate("--threads", *engine_.threads);
    if (engine_.threads == "0") engine_.threads.reset();
  }

  std::optional<Range> backward_range() const {
    if (range_.bounds.size() != 2 || range_.distance) return std::nullopt;
    const Range given{number_for("START", range_.bounds[0]), number_for("STOP", range_.bounds[1])};
    return given.start > given.stop ? std::optional(given) : std::nullopt;
  }

  // As in primesieve 11, the 0th prime is the first from START on, START included.
  NthQuery nth_query() const {
    const std::vector<std::string>& given = range_.bounds;
    if (given.empty() || given.size() > 2 || range_.distance)
      throw RequestError("-n takes N, or N and START");
    const u64 n = number_for("N", given.front());
    const u64 origin = given.size() == 2 ? number_for("START", given.back()) : 0;
    return n == 0 ? NthQuery{1, std::max<u64>(origin, 1) - 1} : NthQuery{n, origin};
  }

  std::optional<std::string> count_;
  std::optional<std::string> print_;
  std::optional<std::string> size_;
  bool nth_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bare_command() { return std::make_unique<BareCommand>(); }

}  // namespace warpsieve::cli
