// The commands factor and factors, which print what GNU factor prints.
#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/numbers/expression.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kFactored{"numbers", "[N...]", "With none, they are read from standard input"};
constexpr Option kExponents{"-h,--exponents", "", "Print a repeated factor as p^e"};

// Passes on the words of standard input as they arrive.
void read_words(const std::function<void(const Words&)>& take) {
  constexpr std::size_t kLongestWord = 64 * kKiB;
  const auto input = files::Descriptor::for_reading("-");
  std::string word;
  for (bool has_more = true; has_more;) {
    std::string text;
    has_more = input.append_some(text);
    Words words;
    for (const char byte : has_more ? text : " ") {
      if (std::isspace(static_cast<u8>(byte)) == 0) {
        if (word.size() < kLongestWord) word += byte;
      } else if (!word.empty()) {
        words.push_back(std::exchange(word, {}));
      }
    }
    take(words);
  }
}

void append_line(std::string& lines, u64 number, std::span<const u64> factors, bool has_exponents) {
  lines.append(fmt::format_int(number).c_str()).append(":");
  while (!factors.empty()) {
    const auto exponent = has_exponents ? std::ranges::count(factors, factors.front()) : 1;
    lines.append(" ").append(fmt::format_int(factors.front()).c_str());
    if (exponent > 1) lines += fmt::format("^{}", exponent);
    factors = factors.subspan(exponent);
  }
  lines += '\n';
}

ExitStatus factor_numbers(const Arguments& given) {
  given.refuse_more_than_one({kExponents, kJson});
  const bool is_json = given.has(kJson);
  const bool has_exponents = given.has(kExponents);
  Run run(given);
  Rows& rows = run.rows({}, "numbers", {"number", "factors"});
  ExitStatus status = ExitStatus::kDone;
  const auto factor = [&](const Words& words) {
    std::vector<u64> values;
    for (const std::string& word : words) {
      try {
        values.push_back(numbers::parse_number(word));
      } catch (const RequestError& error) {
        // As with GNU factor, a bad word is reported and the others are still factored.
        print_error(error.what());
        status = ExitStatus::kWrongRequest;
      }
    }
    std::string lines;
    run.solver().factor(values, [&](u64 number, std::span<const u64> factors) {
      is_json ? rows.add({number, factors}) : append_line(lines, number, factors, has_exponents);
    });
    rows.flush();
    print_result(lines);
  };
  given.positional.empty() ? read_words(factor) : factor(given.positional);
  run.finish();
  return status;
}

void point_to_factor(const Arguments& given, u64 stop) {
  constexpr u64 kLinesOnScreen = 20;
  if (given.has(kQuiet) || given.has(kOutput) || isatty(STDERR_FILENO) == 0) return;
  print_error(fmt::format(
      "this factors every number from 0 to {0}; for that one alone, run 'warpsieve factor {0}'",
      stop));
  // Otherwise the note would scroll away unread.
  if (stop > kLinesOnScreen && isatty(STDOUT_FILENO) != 0)
    std::this_thread::sleep_for(std::chrono::seconds(2));
}

ExitStatus factor_range(const Arguments& given) {
  if (given.has(kJson))
    throw RequestError("factors prints only GNU factor's lines; leave out --json");
  Run run(given);
  const Range range = run.range();
  if (given.positional.size() == 1 && !given.has(kDist)) point_to_factor(given, range.stop);
  run.solver().write_factors(run.request(range), run.destination());
  return run.finish();
}

}  // namespace

Command factor_command() {
  const Options options{kFactored, kExponents, kJson, kTime, kQuiet};
  return {"factor", "Factor the given numbers, as GNU factor does", "600851475143 2^64-1", options,
          factor_numbers};
}

Command factors_command() {
  return {"factors", "Factor every number in a range, as GNU factor prints them", "1e15 --dist 10",
          long_job_with({kOutput, kForce}), factor_range};
}

}  // namespace warpsieve::cli
