#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/option_parser.hpp"
#include "cli/output.hpp"
#include "cli/ranks.hpp"
#include "cli/suggestion.hpp"
#include "cli/templates.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

Commands named_commands() {
  Commands commands;
  for (const auto make : {make_count_command, make_list_command, make_nth_command, make_sum_command,
                          make_gaps_command, make_race_command, make_goldbach_command,
                          make_factor_command, make_factors_command, make_isprime_command,
                          make_export_command, make_verify_command, make_info_command}) {
    commands.push_back(make());
  }
  return commands;
}

std::string list_of(const Commands& commands) {
  std::string list = "Commands, each with its own --help:\n";
  for (const auto& command : commands) {
    list += fmt::format("  {:<10}{}\n", command->text().name, command->text().summary);
  }
  return list + "\n";
}

ExitStatus parse_and_run(Command& command, const std::vector<std::string>& arguments,
                         const std::string& extra_help) {
  if (const std::optional<std::string> text = parse_options(command, arguments, extra_help)) {
    print_result(*text);
    return ExitStatus::kDone;
  }
  return command.run();
}

// `help count` is `count --help`.
std::vector<std::string> without_help_command(const std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments.front() != "help") return arguments;
  if (arguments.size() == 1 || arguments[1] == "help") return {"--help"};
  return {arguments[1], "--help"};
}

}  // namespace

ExitStatus run_command_line(const std::vector<std::string>& given) {
  const std::vector<std::string> arguments = without_help_command(given);
  const Commands commands = named_commands();
  // The build makes the man page and the completion with this.
  if (arguments.size() == 2 && arguments.front() == "--fill-template") {
    print_result(filled_template(arguments.back(), commands));
    return ExitStatus::kDone;
  }
  std::vector<std::string> names{"help"};
  for (const auto& command : commands) {
    names.push_back(command->text().name);
    if (!arguments.empty() && arguments.front() == names.back()) {
      const bool asks_for_help = std::ranges::any_of(arguments, [](const std::string& argument) {
        return argument == "-h" || argument == "--help";
      });
      if (command->serves_ranks() && !asks_for_help) join_other_ranks();
      return parse_and_run(*command, {arguments.begin() + 1, arguments.end()}, "");
    }
  }
  if (!arguments.empty() && std::isalpha(static_cast<unsigned char>(arguments.front()[0])) != 0) {
    throw RequestError(fmt::format("there is no command '{}'\n{}Run 'warpsieve help' for a list.",
                                   arguments.front(), suggestion(arguments.front(), names)));
  }
  // A table may have the name of a command.
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (std::ranges::count(names, arguments[i]) != 0 && arguments[i - 1] != "--table")
      throw RequestError(fmt::format("the command comes first: warpsieve {} ...", arguments[i]));
  }
  return parse_and_run(*make_bare_command(), arguments, list_of(commands));
}

}  // namespace warpsieve::cli
