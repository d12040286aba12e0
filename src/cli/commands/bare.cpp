// With no command, the arguments mean what they mean to primesieve.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/commands/nth.hpp"
#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

constexpr std::array kLabels{
    "Primes",          "Twin primes", "Prime triplets", "Prime quadruplets", "Prime quintuplets",
    "Prime sextuplets"};

// To primesieve, `-d D` is one more number in its place: the first number, or 0, plus D.
constexpr std::string_view kDistance = "START+";

bool names_tuplets(std::string_view text) {
  return !text.empty() && text.find_first_not_of("123456") == std::string::npos;
}

// A value of -c or -p may be an expression. What is not one stays as it is.
std::string digits_of(const std::string& value) {
  try {
    return std::to_string(primesieve_number_for("", value));
  } catch (const RequestError&) {
    return value;
  }
}

// An option's value may follow `=`, or begin at its first digit.
std::pair<std::string, std::string> split_option(const std::string& word) {
  if (!word.starts_with('-')) return {"", word};
  const std::size_t end = std::min(word.find_first_of("=0123456789"), word.size());
  return {word.substr(0, end), word.substr(word[end] == '=' ? end + 1 : end)};
}

class BareCommand final : public RangeCommand {
 public:
  CommandText text() const override {
    return {"",
            "A prime sieve for the GPU and the CPU. With no command, it takes primesieve's flags.",
            "0 1e8"};
  }

  bool takes_repeated_options() const override { return true; }

  // The values of -c and -p are optional. Those of -c add up, and only the first -p counts.
  std::vector<std::string> respell(const std::vector<std::string>& arguments) const override {
    std::vector<std::string> spelled;
    std::string counted;
    bool prints = false;
    for (auto next = arguments.begin(); next != arguments.end();) {
      const std::string& word = *next++;
      auto [name, value] = split_option(word);
      const bool may_take_next = name == word && next != arguments.end() && !next->starts_with('-');
      const std::string digits = may_take_next ? digits_of(*next) : "";
      if (name == "-c" || name == "--count") {
        if (names_tuplets(digits) || digits == "0") value = *next++;
        if (digits_of(value) != "0") counted += value.empty() ? "1" : digits_of(value);
      } else if (name == "-p" || name == "--print") {
        if (names_tuplets(digits) || (prints && may_take_next)) value = *next++;
        spelled.push_back("--print=" + (value.empty() ? "1" : digits_of(value)));
        prints = true;
      } else if ((name == "-d" || name == "--dist") && (may_take_next || name != word)) {
        spelled.push_back(std::string(kDistance) + (may_take_next ? *next++ : value));
      } else if (name == "-t" || name == "--threads" || name == "-s" || name == "--size") {
        spelled.push_back(name);
        if (name != word) spelled.push_back(value);
      } else {
        spelled.push_back(word);
      }
    }
    if (!counted.empty()) spelled.insert(spelled.begin(), "--count=" + counted);
    return spelled;
  }

  ExitStatus run() override {
    read_numbers_as_primesieve();
    if (nth_) {
      Run run = start();
      print_nth(run, nth_query());
      return ExitStatus::kDone;
    }
    const std::string counted = count_.value_or(print_ ? "" : "1");
    if (count_ && !names_tuplets(counted))
      throw RequestError(fmt::format("--count '{}' is not made of the digits 1 to 6", counted));
    if (report_.json && (print_ || counted != "1"))
      throw RequestError("--json needs a command here: use 'warpsieve count' or 'warpsieve list'");
    if (method_.method() == Method::kCombinatorial &&
        (print_ || counted.find_first_not_of('1') != std::string::npos))
      refuse_both(print_ ? "--print" : "a count of tuplets", "--method combinatorial");
    const auto listed =
        static_cast<u32>(print_ ? number_for("--print", *print_, {1, kLabels.size()}) : 0);

    Run run = start();
    const std::optional<Range> backwards = backward_range();
    const Range range = backwards ? Range{0, 0} : run.range(range_);  // which holds no prime either
    if (print_) {
      Request listing = run.request(range);
      listing.tuplet = listed;
      run.solver().write_list(listing, {}, destination_of({}));
    }

    std::vector<u32> kinds;
    for (u32 k = 1; k <= kLabels.size(); ++k) {
      if (counted.find(std::to_string(k)) != std::string::npos) kinds.push_back(k);
    }
    const std::vector<u64> counts = run.solver().count_tuplet_kinds(run.request(range), kinds);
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

  // Leaves plain numbers in the bounds. A division drops its remainder, and 0 threads are all.
  void read_numbers_as_primesieve() {
    std::vector<std::string> given = std::exchange(range_.bounds, {});
    if (const auto distance = std::exchange(range_.distance, {}))
      given.push_back(std::string(kDistance) + *distance);
    bool has_distance = false;
    u128 first = 0;
    for (const std::string& text : given) {
      const bool is_first = range_.bounds.empty();
      const bool is_distance = text.starts_with(kDistance);
      const char* const name =
          nth_ ? (is_first ? "N" : "START") : (&text == &given.back() ? "STOP" : "START");
      const u128 number =
          is_distance ? first + primesieve_number_for("--dist", text.substr(kDistance.size()))
                      : primesieve_number_for(name, text);
      if (is_first) first = number;
      // A third number is refused, unless it comes from a repeated -d.
      if (range_.bounds.size() < 2 || !is_distance || !has_distance)
        range_.bounds.push_back(fmt::to_string(number));
      has_distance |= is_distance;
    }
    if (size_) primesieve_number_for("--size", *size_);
    if (engine_.threads)
      engine_.threads = std::to_string(primesieve_number_for("--threads", *engine_.threads));
    if (engine_.threads == "0") engine_.threads.reset();
  }

  std::optional<Range> backward_range() const {
    if (range_.bounds.size() != 2) return std::nullopt;
    const Range given{number_for("START", range_.bounds[0]), number_for("STOP", range_.bounds[1])};
    return given.start > given.stop ? std::optional(given) : std::nullopt;
  }

  // To primesieve, the 0th prime is the first.
  NthQuery nth_query() const {
    const std::vector<std::string>& given = range_.bounds;
    if (given.empty() || given.size() > 2) throw RequestError("-n takes N, or N and START");
    return {std::max<u64>(number_for("N", given.front()), 1),
            given.size() == 2 ? number_for("START", given.back()) : 0};
  }

  std::optional<std::string> count_;
  std::optional<std::string> print_;
  std::optional<std::string> size_;
  bool nth_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bare_command() { return std::make_unique<BareCommand>(); }

}  // namespace warpsieve::cli
