// The man page and the bash completion, which are made from the commands' options.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "cli/command.hpp"
#include "platform/files/descriptor.hpp"

namespace warpsieve::cli {
namespace {

// An option that so many commands have is described only once.
constexpr int kLeastSharers = 3;

// The lower-case words of a value's name, as in N|all, or for a NAME or a TERM, those that the help
// lists as "a, b or c". What it has in parentheses is left out.
Words choices_of(const Option& option) {
  Words choices = split_at('|', option.value_name);
  std::erase_if(choices, [](const std::string& word) { return std::islower(word[0]) == 0; });
  if (option.value_name != "NAME" && option.value_name != "TERM") return choices;
  std::string help(option.help);
  for (std::size_t open = 0; (open = help.find(" (")) != std::string::npos;)
    help.erase(open, help.find(')', open) - open + 1);
  const Words words = split_at(' ', help.substr(0, help.find(';')));
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].ends_with(',')) choices.push_back(words[i].substr(0, words[i].size() - 1));
    if (words[i] != "or" || i == 0 || i + 1 == words.size()) continue;
    choices.insert(choices.end(), {words[i - 1], words[i + 1]});
    break;
  }
  return choices;
}

std::string completion_table(const Commands& commands) {
  std::string text;
  const auto add = [&](const std::string& key, const Words& words) {
    if (!words.empty()) text += fmt::format("  choices['{}']='{}'\n", key, fmt::join(words, " "));
  };
  Words first_words{"help"};
  for (const Command& command : commands) {
    Words names{"--help"};
    command.name.empty() ? names.push_back("--version") : first_words.push_back(command.name);
    for (const Option& option : command.options) {
      for (const std::string& name : split_at(',', option.names)) {
        if (!name.starts_with("--")) continue;
        names.push_back(name);
        add(command.call() + " " + name, choices_of(option));
      }
    }
    add(command.call(), names);
  }
  add("commands", first_words);
  return text;
}

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  return escaped;
}

std::string man_entry(const Option& option) {
  const std::string names = option.is_positional()
                                ? ""
                                : fmt::format("{} ", fmt::join(split_at(',', option.names), ", "));
  return fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}.\n", roff(names), roff(option.value_name),
                     roff(option.help));
}

std::string man_sections(const Commands& commands) {
  std::string sections = ".SH COMMANDS\n";
  std::string shared = ".SH SHARED OPTIONS\n";
  for (const Command& command : commands) {
    sections += fmt::format(".SS {}\n{}{}\n", roff(command.call()), roff(command.summary),
                            command.summary.ends_with('.') ? "" : ".");
    Words others;
    for (const Option& option : command.options) {
      const std::string entry = man_entry(option);
      const auto has_entry = [&](const Command& other) {
        return std::ranges::count(other.options, entry, man_entry) != 0;
      };
      if (std::ranges::count_if(commands, has_entry) < kLeastSharers) {
        sections += entry;
        continue;
      }
      if (shared.find(entry) == std::string::npos) shared += entry;
      others.push_back("\\%" + roff(option.is_positional() ? option.value_name : option.name()));
    }
    if (!others.empty())
      sections += fmt::format(".PP\nShared options: {}.\n", fmt::join(others, ", "));
    sections += fmt::format(".PP\nExample: {}\n", roff(command.call() + " " + command.example));
  }
  return sections + shared;
}

}  // namespace

std::string filled_template(const std::string& path, const Commands& commands) {
  std::string text;
  for (const auto file = files::Descriptor::for_reading(path); file.append_some(text);) {
  }
  std::string filled;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    filled += line.ends_with("@COMMANDS@")  ? man_sections(commands)
              : line.ends_with("@CHOICES@") ? completion_table(commands)
                                            : line + "\n";
  }
  return filled;
}

}  // namespace warpsieve::cli
