// The commands factor and factors, which print what GNU factor prints.
#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/numbers/expression.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kFactored{"numbers", "[N...]", "With none, they are read from standard input"};
constexpr Option kGnuExponents{"-h,--exponents", "", "Print a repeated factor as p^e"};
constexpr Option kExponents{"--exponents", "", kGnuExponents.help};
constexpr Option kFactorFormat{kFormat.names, "NAME", "text or csv; a file's .csv chooses it too",
                               Group::kOutput};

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

FactorStyle style_of(const Arguments& given) {
  const RowFormat format = format_of(given);
  if (format != RowFormat::kText && format != RowFormat::kCsv)
    refuse_format(format, "their lengths differ");
  return {given.has(kExponents), format == RowFormat::kCsv};
}

// Factors batches of numbers, and gives each its row.
class FactorRows {
 public:
  FactorRows(const Arguments& given, Run& run)
      : style_(style_of(given)),
        is_json_(given.has(kJson) && output_of(given) == "-"),
        solver_(run.solver()),
        rows_(run.rows({}, {"numbers", {"number", "factors"}})) {}

  void add(std::span<const u128> numbers) {
    if (std::ranges::all_of(numbers, [](u128 number) { return number <= kMaxU64; }))
      return add_narrow({numbers.begin(), numbers.end()});
    std::vector<Big> all;
    for (const u128 number : numbers) all.push_back(to_big(number));
    add_big(all);
  }

  // The next number may take long, so each row is printed at once.
  void add_big(std::span<const Big> numbers) {
    solver_.factor_big({}, numbers, [&](const Big& number, std::span<const Big> factors) {
      add_row(number.get_str(), factors, [](const Big& prime) { return prime.get_str(); });
      flush();
    });
  }

 private:
  void add_narrow(const std::vector<u64>& numbers) {
    solver_.factor(numbers, [&](u64 number, std::span<const u64> factors) {
      add_row(fmt::format_int(number).c_str(), factors,
              [](u64 own) { return fmt::format_int(own); });
    });
    flush();
  }

  void add_row(std::string_view number, auto factors, auto to_digits) {
    if (is_json_) return rows_.add({Rows::Decimal{number}, factors});
    lines_.append(number).append(":");
    for (const auto& prime : factors) {
      const auto digits = to_digits(prime);
      lines_.append(" ").append(digits.data(), digits.size());
    }
    lines_ += '\n';
  }

  void flush() {
    if (!lines_.empty()) rows_.add_lines(style_.applied_to(std::exchange(lines_, {})));
    rows_.flush();
  }

  FactorStyle style_;
  bool is_json_;
  Solver& solver_;
  Rows& rows_;
  std::string lines_;
};

ExitStatus factor_numbers(const Arguments& given) {
  if (!given.has(kOutput)) given.refuse_more_than_one({kExponents, kJson});
  const std::optional<lists::ListFile> file = list_file_of(given, kInput);
  if (file && !given.positional.empty()) throw RequestError("give either numbers or --input FILE");
  Run run(given);
  FactorRows rows(given, run);
  ExitStatus status = ExitStatus::kDone;
  const auto factor_words = [&](const Words& words) {
    // Once a word is more than plain digits of 64 bits, it and the rest are read as expressions.
    std::vector<u128> plain;
    std::vector<Big> others;
    for (const std::string& word : words) {
      u64 value = 0;
      const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
      try {
        others.empty() && failure == std::errc() && end == word.data() + word.size()
            ? plain.push_back(value)
            : others.push_back(numbers::parse_big_number(word));
      } catch (const RequestError& error) {
        // As with GNU factor, a bad word is reported and the others are still factored.
        print_error(error.what());
        status = ExitStatus::kWrongRequest;
      }
    }
    rows.add(plain);
    if (!others.empty()) rows.add_big(others);
  };
  if (file) {
    lists::read_list(*file, std::bind_front(&FactorRows::add, &rows),
                     std::bind_front(&FactorRows::add_big, &rows));
  } else {
    given.positional.empty() ? read_words(factor_words) : factor_words(given.positional);
  }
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
  const FactorStyle style = style_of(given);
  Run run(given);
  Range range = run.range();
  if (const std::optional<u64> first = given.number(kFirst, {1, kMaxU64})) {
    range = range.first(*first);
  } else if (given.positional.size() == 1 && !given.has(kDist)) {
    point_to_factor(given, range.stop);
  }
  run.solver().write_factors(run.request(range), style, run.destination());
  return run.finish();
}

}  // namespace

Command factor_command() {
  const Options options{kFactored,     kGnuExponents, kInput, kColumn, kSkip,  kOutput,
                        kFactorFormat, kForce,        kJson,  kTime,   kQuiet, kThreads};
  return {"factor", "Factor the given numbers, as GNU factor does", "600851475143 2^67-1", options,
          factor_numbers};
}

Command factors_command() {
  Options options = long_job_with({kFirst, kExponents, kOutput, kFactorFormat, kForce});
  std::erase_if(options, [](const Option& option) {
    return option.names == kJson.names || option.names == kTable.names;
  });
  return {"factors", "Factor every number in a range, as GNU factor prints them", "1e15 --dist 10",
          options, factor_range};
}

}  // namespace warpsieve::cli
