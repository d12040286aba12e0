// JSON, streamed through a SAX parser. A value's column is its key, or its position in a row.
#include <nlohmann/json.hpp>

#include "cli/lists/cells.hpp"

namespace warpsieve::lists {
namespace {

// The parser reads from this as a stream buffer, and calls it back with each token.
struct JsonReader : std::streambuf {
  struct Level {
    std::string key;  // of the current member; an array has the key of the member that it is
    bool is_array = false;
    u64 size = 0;
  };
  Input& input;
  const Choice& choice;
  const Entries& entries;
  std::vector<Level> levels{1};
  Choice taken;    // the key of the entries
  Choice missing;  // a key that held something else before any entry
  bool has_empty_array = false;

  JsonReader(Input& from, const Choice& column, const Entries& to)
      : input(from), choice(column), entries(to) {}

  int underflow() override { return input.peek(); }
  int uflow() override { return input.peek() == EOF ? EOF : static_cast<u8>(input.get()); }

  bool null() { return string("null"); }
  bool boolean(bool truth) { return string(truth ? "true" : "false"); }
  bool number_integer(i64 number) { return string(std::to_string(number)); }
  bool number_unsigned(u64 number) { return string(std::to_string(number)); }
  bool number_float(double /*rounded*/, const std::string& text) { return string(text); }
  bool binary(const auto& /*bytes*/) { return false; }
  bool start_object(std::size_t size) { return start_array(size, /*is_array=*/false); }
  bool end_object() { return end_array(); }
  bool parse_error(std::size_t /*at*/, const std::string& token, const auto& /*error*/) const {
    throw Fault(input.line, "this JSON is broken or incomplete, near {}", quote(token));
  }

  bool start_array(std::size_t /*size*/, bool is_array = true) {
    if (levels.size() > 64) throw Fault(input.line, "this is nested too deeply for a list");
    ++levels.back().size;
    levels.push_back({levels.back().key, is_array});
    return true;
  }

  bool end_array() {
    has_empty_array |= levels.back().size == 0;
    levels.pop_back();
    return true;
  }

  bool key(const std::string& name) {
    Level& level = levels.back();  // pandas writes an array as an object with the keys 0, 1, 2, ...
    level.is_array = name == std::to_string(level.size) && (level.size == 0 || level.is_array);
    if (!level.is_array) level.key = name;
    return true;
  }

  bool string(const std::string& text) {
    if (levels.size() == 1) return parse_error(0, text, nullptr);
    const std::string& name = levels.back().key;
    const bool is_listed = std::ranges::any_of(levels, &Level::is_array);
    const u64 position = ++levels.back().size;
    const u64 column = is_listed && levels.end()[-2].is_array ? position : 1;
    const bool is_wanted = !choice ? is_listed && (starts_like_number(text) || name == taken)
                           : is_name(choice)
                               ? equals_ignoring_case(name, *choice)
                               : is_listed && (choice == "all" || choice == std::to_string(column));
    if (!taken && is_listed && !is_wanted && (text == "null" || levels.back().is_array))
      missing = name;
    if (!is_wanted) return true;
    if (!choice && name == missing) throw Fault(0, "has a non-number in {}", quote(name));
    if (!choice && name != taken.value_or(name))
      throw Fault(0, "has {} and {}\nPick one with --column NAME.", quote(*taken), quote(name));
    taken = name;
    entries.add(parse_cell(text, input.line));
    return true;
  }
};

}  // namespace

void read_json(Input& input, const Choice& choice, const Entries& entries) {
  JsonReader reader(input, choice, entries);
  for (std::istream stream(&reader); stream >> std::ws, input.peek() != EOF;)
    nlohmann::json::sax_parse(stream, &reader, nlohmann::json::input_format_t::json, false);
  if (!reader.taken && !reader.has_empty_array)
    throw Fault(0, "has no such list; name a key with --column");
  if (!choice && reader.taken) entries.note({0, "is read at the key {}", quote(*reader.taken)});
}

}  // namespace warpsieve::lists
