#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/numbers/expression.hpp"
#include "cli/output.hpp"
#include "cli/run.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

using Words = std::vector<std::string>;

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

class FactorCommand final : public Command {
 public:
  CommandText text() const override {
    return {"factor", "Factor the given numbers, as GNU factor does", "600851475143 2^64-1"};
  }

  void declare(Options& options) override {
    options.push_back(
        {"numbers", "[N...]", "With none, they are read from standard input", &words_});
    options.push_back({"-h,--exponents", "", "Print a repeated factor as p^e", &exponents_});
    report_.declare(options);
  }

  ExitStatus run() override {
    refuse_more_than_one({{"--exponents", exponents_}, {"--json", report_.json}});
    Run run({}, report_);
    Rows& rows = run.rows({}, "numbers", {"number", "factors"});
    const auto factor = [&](const Words& words) {
      std::string lines;
      run.solver().factor(numbers_in(words), [&](u64 number, std::span<const u64> factors) {
        report_.json ? rows.add({number, factors}) : append_line(lines, number, factors);
      });
      rows.flush();
      print_result(lines);
    };
    words_.empty() ? read_words(factor) : factor(words_);
    run.finish();
    return status_;
  }

 private:
  // As with GNU factor, a bad word is reported and the others are still factored.
  std::vector<u64> numbers_in(const Words& words) {
    std::vector<u64> numbers;
    for (const std::string& word : words) {
      try {
        numbers.push_back(numbers::parse_number(word));
      } catch (const RequestError& error) {
        print_error(error.what());
        status_ = ExitStatus::kWrongRequest;
      }
    }
    return numbers;
  }

  void append_line(std::string& lines, u64 number, std::span<const u64> factors) const {
    lines.append(fmt::format_int(number).c_str()).append(":");
    while (!factors.empty()) {
      const auto exponent = exponents_ ? std::ranges::count(factors, factors.front()) : 1;
      lines.append(" ").append(fmt::format_int(factors.front()).c_str());
      if (exponent > 1) lines += fmt::format("^{}", exponent);
      factors = factors.subspan(exponent);
    }
    lines += '\n';
  }

  Words words_;
  bool exponents_ = false;
  ReportArguments report_;
  ExitStatus status_ = ExitStatus::kDone;
};

}  // namespace

std::unique_ptr<Command> make_factor_command() { return std::make_unique<FactorCommand>(); }

}  // namespace warpsieve::cli
