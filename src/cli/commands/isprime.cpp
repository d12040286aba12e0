#include "cli/commands/commands.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kTested{"numbers", "[N...]", "The numbers to test"};
constexpr Option kInput{"--input", "FILE", "Read the numbers from a file; - is standard input"};

ExitStatus test_numbers(const Arguments& given) {
  const std::optional<lists::ListFile> file = list_file_of(given, kInput);
  if (file.has_value() == !given.positional.empty())
    throw RequestError("give either numbers or --input FILE\nTry 'warpsieve isprime 91 97'.");
  std::vector<u128> typed;
  for (const std::string& text : given.positional) typed.push_back(wide_number_for("N", text));

  Run run(given);
  Rows& rows = run.rows({}, "numbers", {"number", "prime"});
  std::vector<u8> answers;
  const auto test = [&](std::span<const u128> numbers) {
    answers.resize(numbers.size());
    run.solver().test_wide(numbers, answers);
    for (std::size_t i = 0; i < numbers.size(); ++i) rows.add({numbers[i], answers[i] != 0});
    rows.flush();
  };
  test({});  // so that an engine or a table is refused before any input is read
  file ? lists::read_list(*file, test) : test(typed);
  return run.finish();
}

}  // namespace

Command isprime_command() {
  return {"isprime", "Say of each number whether it is prime", "91 2^61-1",
          around_engine({kTested, kInput, kColumn, kSkip}, {kHeader}), test_numbers};
}

}  // namespace warpsieve::cli
