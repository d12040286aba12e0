#include "cli/option_parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/suggestion.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

// Shows positional arguments as their commands spell them, such as "[START] STOP".
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_option_usage(const CLI::Option* option) const override {
    return option->get_option_text();
  }
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    return is_positional ? "" : Formatter::make_option_name(option, false);
  }
};

void add_option(CLI::App& app, const Option& option, bool takes_repeats) {
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    const auto set = [to = *flag] { *to = true; };
    app.add_flag_callback(option.names, set, option.help)->disable_flag_override();
  } else if (auto* const* value = std::get_if<std::optional<std::string>*>(&option.target)) {
    const auto set = [to = *value](const CLI::results_t& texts) {
      *to = texts.front();
      return true;
    };
    CLI::Option* added = app.add_option(option.names, set, option.help);
    added->type_name(option.value_name);
    if (takes_repeats) added->take_first();
  } else if (auto* const* pair = std::get_if<std::optional<ValuePair>*>(&option.target)) {
    const auto set = [to = *pair](const CLI::results_t& texts) {
      *to = {texts.at(0), texts.at(1)};
      return true;
    };
    app.add_option(option.names, set, option.help)->option_text(option.value_name)->expected(2);
  } else {
    const auto set =
        [to = std::get<std::vector<std::string>*>(option.target)](const CLI::results_t& texts) {
          *to = texts;
          return true;
        };
    app.add_option(option.names, set, option.help)
        ->option_text(option.value_name)
        ->expected(0, CLI::detail::expected_max_vector_size)
        ->allow_extra_args();
  }
}

std::string suggestion_for_extras(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const std::vector<std::string> extras = app.remaining();
  return extras.empty() ? "" : suggestion(extras[0].substr(0, extras[0].find('=')), names);
}

}  // namespace

std::optional<std::string> parse_options(Command& command, std::vector<std::string> arguments,
                                         const std::string& extra_help) {
  const CommandText text = command.text();
  const std::string name = text.name.empty() ? "warpsieve" : "warpsieve " + text.name;
  CLI::App app(text.summary, name);
  app.formatter(std::make_shared<HelpFormatter>());
  if (text.name.empty()) app.set_version_flag("-v,--version", "warpsieve " WARPSIEVE_VERSION);
  Options options;
  command.declare(options);
  for (const Option& option : options) {
    if (option.names.starts_with("-h,"))
      app.set_help_flag("--help", "Print this help message and exit");
    add_option(app, option, command.takes_repeated_options());
  }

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
    // As a footer, newer versions of CLI11 would reflow this into a paragraph.
    std::string help = app.help();
    help.erase(help.find_last_not_of('\n') + 1);
    return fmt::format("{}\n\n{}Example:\n  {} {}\n", help, extra_help, name, text.example);
  } catch (const CLI::CallForVersion& version) {
    return fmt::format("{}\n", version.what());
  } catch (const CLI::ParseError& error) {
    throw RequestError(fmt::format("{}\n{}Run '{} --help' for the options.", error.what(),
                                   suggestion_for_extras(app), name));
  }
  return std::nullopt;
}

}  // namespace warpsieve::cli
