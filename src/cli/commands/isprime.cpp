#include "cli/commands/commands.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kTested{"numbers", "[N...]", "With none, they are read from standard input"};

ExitStatus test_numbers(Arguments given) {
  if (given.positional.empty() && !given.has(kInput)) given.values[kInput.name()] = {"-"};
  const std::optional<lists::ListFile> file = list_file_of(given, kInput);
  if (file && !given.positional.empty()) throw RequestError("give either numbers or --input FILE");
  std::vector<Big> typed;
  for (const std::string& text : given.positional) typed.push_back(big_number_for("N", text));

  Run run(given);
  const bool fits =
      std::ranges::all_of(typed, [](const Big& own) { return own <= gmp_word(kMaxU64); });
  Rows& rows = run.rows({}, {"numbers", {"number", "prime"}, fits ? "" : kPassesWords});
  std::vector<u8> answers;
  const auto test = [&](std::span<const u128> numbers) {
    answers.resize(numbers.size());
    run.solver().test_wide(numbers, answers);
    for (std::size_t i = 0; i < numbers.size(); ++i) rows.add({numbers[i], answers[i] != 0});
    rows.flush();
  };
  const auto test_big = [&](std::span<const Big> numbers) {
    answers.resize(numbers.size());
    run.solver().test_big({}, numbers, answers);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::optional<u128> wide = to_wide(numbers[i]);
      const std::string digits = wide ? "" : numbers[i].get_str();
      rows.add({wide ? Rows::Cell(*wide) : Rows::Decimal{digits}, answers[i] != 0});
    }
    rows.flush();
  };
  test({});  // so that an engine or a table is refused before any input is read
  file ? lists::read_list(*file, test, test_big) : test_big(typed);
  return run.finish();
}

}  // namespace

Command isprime_command() {
  return {"isprime", "Say of each number whether it is prime", "91 2^521-1",
          with_engine(with_rows({kTested, kInput, kColumn, kSkip})),
          [](const Arguments& given) { return test_numbers(given); }};
}

}  // namespace warpsieve::cli
