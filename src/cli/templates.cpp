#include "cli/templates.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "platform/files/descriptor.hpp"

namespace warpsieve::cli {
namespace {

using Words = std::vector<std::string>;

// An option that so many commands have is described only once.
constexpr int kLeastSharers = 3;

struct OptionTable {
  CommandText text;
  Options options;

  std::string call() const { return text.name.empty() ? "warpsieve" : "warpsieve " + text.name; }
};

OptionTable table_of(Command& command) {
  OptionTable table{command.text()};
  command.declare(table.options);
  return table;
}

Words split_at(char separator, const std::string& text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

// The lower-case words of a value's name, as in N|all, or for a NAME or a TERM, those that the help
// lists as "a, b or c". What it has in parentheses is left out.
Words choices_of(const Option& option) {
  Words choices = split_at('|', option.value_name);
  std::erase_if(choices, [](const std::string& word) { return std::islower(word[0]) == 0; });
  if (option.value_name != "NAME" && option.value_name != "TERM") return choices;
  std::string help = option.help;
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

std::string completion_table(const std::vector<OptionTable>& tables) {
  std::string text;
  const auto add = [&](const std::string& key, const Words& words) {
    if (!words.empty()) text += fmt::format("  choices['{}']='{}'\n", key, fmt::join(words, " "));
  };
  Words commands{"help"};
  for (const OptionTable& table : tables) {
    Words names{"--help"};
    table.text.name.empty() ? names.push_back("--version") : commands.push_back(table.text.name);
    for (const Option& option : table.options) {
      for (const std::string& name : split_at(',', option.names)) {
        if (!name.starts_with("--")) continue;
        names.push_back(name);
        add(table.call() + " " + name, choices_of(option));
      }
    }
    add(table.call(), names);
  }
  add("commands", commands);
  return text;
}

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  return escaped;
}

std::string man_entry(const Option& option) {
  const std::string names =
      is_positional(option) ? "" : fmt::format("{} ", fmt::join(split_at(',', option.names), ", "));
  return fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}.\n", roff(names), roff(option.value_name),
                     roff(option.help));
}

std::string man_sections(const std::vector<OptionTable>& tables) {
  std::string commands = ".SH COMMANDS\n";
  std::string shared = ".SH SHARED OPTIONS\n";
  for (const OptionTable& table : tables) {
    commands += fmt::format(".SS {}\n{}{}\n", roff(table.call()), roff(table.text.summary),
                            table.text.summary.ends_with('.') ? "" : ".");
    Words others;
    for (const Option& option : table.options) {
      const std::string entry = man_entry(option);
      const auto has_entry = [&](const OptionTable& other) {
        return std::ranges::count(other.options, entry, man_entry) != 0;
      };
      if (std::ranges::count_if(tables, has_entry) < kLeastSharers) {
        commands += entry;
        continue;
      }
      if (shared.find(entry) == std::string::npos) shared += entry;
      const std::string name =
          is_positional(option) ? option.value_name : split_at(',', option.names).back();
      others.push_back("\\%" + roff(name));
    }
    if (!others.empty())
      commands += fmt::format(".PP\nShared options: {}.\n", fmt::join(others, ", "));
    commands += fmt::format(".PP\nExample: {}\n", roff(table.call() + " " + table.text.example));
  }
  return commands + shared;
}

}  // namespace

std::string filled_template(const std::string& path, const Commands& commands) {
  const std::unique_ptr<Command> bare = make_bare_command();
  std::vector<OptionTable> tables;
  for (const auto& command : commands) tables.push_back(table_of(*command));
  tables.push_back(table_of(*bare));

  std::string text;
  for (const auto file = files::Descriptor::for_reading(path); file.append_some(text);) {
  }
  std::string filled;
  for (const std::string& line : split_at('\n', text)) {
    filled += line.ends_with("@COMMANDS@")  ? man_sections(tables)
              : line.ends_with("@CHOICES@") ? completion_table(tables)
                                            : line + "\n";
  }
  return filled;
}

}  // namespace warpsieve::cli
