#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/output.hpp"
#include "cli/ranks.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

using Commands = std::vector<std::unique_ptr<Command>>;

Commands named_commands() {
  Commands commands;
  for (const auto make : {make_count_command, make_list_command, make_nth_command, make_sum_command,
                          make_gaps_command, make_factors_command, make_isprime_command,
                          make_export_command, make_verify_command, make_info_command}) {
    commands.push_back(make());
  }
  return commands;
}

void add_option(CLI::App& app, const Option& option) {
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag_callback(
           option.names, [set = *flag] { *set = true; }, option.help)
        ->disable_flag_override();
  } else if (auto* const* value = std::get_if<std::optional<std::string>*>(&option.target)) {
    app.add_option(
           option.names,
           [to = *value](const CLI::results_t& texts) {
             *to = texts.front();
             return true;
           },
           option.help)
        ->type_name(option.value_name);
  } else {
    auto* list = std::get<std::vector<std::string>*>(option.target);
    app.add_option(
           option.names,
           [list](const CLI::results_t& texts) {
             *list = texts;
             return true;
           },
           option.help)
        ->type_name(option.value_name)
        ->expected(0, CLI::detail::expected_max_vector_size)
        ->allow_extra_args();
  }
}

std::string list_of(const Commands& commands) {
  std::string list = "Commands, each with its own --help:\n";
  for (const auto& command : commands) {
    list += fmt::format("  {:<10}{}\n", command->text().name, command->text().summary);
  }
  return list + "\n";
}

ExitStatus parse_and_run(Command& command, std::vector<std::string> arguments,
                         const std::string& extra_help) {
  const CommandText text = command.text();
  const std::string name = text.name.empty() ? "warpsieve" : "warpsieve " + text.name;
  CLI::App app(text.summary, name);
  app.footer(fmt::format("{}Example:\n  {} {}", extra_help, name, text.example));
  if (text.name.empty()) app.set_version_flag("-v,--version", "warpsieve " WARPSIEVE_VERSION);
  Options options;
  command.declare(options);
  for (const Option& option : options) add_option(app, option);

  for (const std::string& argument : arguments) {
    if (argument.starts_with('[') && argument.ends_with(']')) {  // CLI11 would split it at commas
      throw RequestError(fmt::format("'{}' is not a number; leave out the brackets", argument));
    }
  }
  try {
    arguments = command.respell(arguments);
    std::ranges::reverse(arguments);  // as CLI11 takes them
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print_result(app.help());
    return ExitStatus::kDone;
  } catch (const CLI::CallForVersion& version) {
    print_result(fmt::format("{}\n", version.what()));
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& error) {
    throw RequestError(fmt::format("{}\nRun '{} --help' for the options.", error.what(), name));
  }
  return command.run();
}

}  // namespace

ExitStatus run_command_line(const std::vector<std::string>& arguments) {
  const Commands commands = named_commands();
  for (const auto& command : commands) {
    const std::string name = command->text().name;
    if (!arguments.empty() && arguments.front() == name) {
      const bool asks_for_help = std::ranges::any_of(arguments, [](const std::string& argument) {
        return argument == "-h" || argument == "--help";
      });
      if (command->serves_ranks() && !asks_for_help) join_other_ranks(arguments);
      return parse_and_run(*command, {arguments.begin() + 1, arguments.end()}, "");
    }
  }
  for (const auto& command : commands) {
    if (const std::string name = command->text().name; std::ranges::count(arguments, name) != 0) {
      throw RequestError(fmt::format("the command comes first: warpsieve {} ...", name));
    }
  }
  if (!arguments.empty() && std::isalpha(static_cast<unsigned char>(arguments.front()[0])) != 0) {
    throw RequestError(fmt::format("there is no command '{}'\nRun 'warpsieve --help' for a list.",
                                   arguments.front()));
  }
  return parse_and_run(*make_bare_command(), arguments, list_of(commands));
}

}  // namespace warpsieve::cli
