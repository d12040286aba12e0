// JSON, as a stream. A value's column is its key, or its position in a row. The parser of
// nlohmann/json would hold a token of any size, and refuse NaN or 1e999 under any key.
#include <nlohmann/json.hpp>
#include <set>

#include "cli/lists/reader.hpp"

namespace warpsieve::lists {
namespace {

struct Place {
  Text key;  // the nearest one that is a name
  u64 depth = 0, column = 1;
  bool is_item = false;  // of an array, or at a key that is a number, as in pandas' index
  bool in_list = false, in_labels = false;
};

struct JsonReader {
  Input& input;
  const Choice& choice = input.choice;
  bool has_arrays = has(input.ahead(), '[');
  Choice taken, loose;               // the key of the entries, and of a number in no list
  std::set<std::string> spoiled;     // the keys that held a non-number before any entry
  std::vector<std::string> columns;  // as pandas' split form names them
  bool is_frame = false, has_empty_list = false;

  // Consumes any blanks, and then the mark if it is next.
  bool skip(char mark) {
    while (isspace(input.peek())) input.get();
    return input.peek() == mark && input.get() == mark;
  }

  void require(bool is_sound) const {
    if (!is_sound) throw Fault(input.line, "this JSON is broken or incomplete");
  }

  // Reads a string, or a bare word such as a number.
  std::string read_word() {
    const bool is_string = skip('"');
    std::string word;
    for (int next = input.peek(); next >= ' ' && next != '"'; next = input.peek()) {
      if (!is_string && !is_digit(next) && !is_letter(next) && !has("+-.", next)) break;
      if (word.size() > (is_string ? 16 : 1) * kMiB) throw Fault(input.line, kTooLong);
      word += input.get();
      if (next == '\\' && input.peek() != EOF) word += input.get();
    }
    require(is_string ? skip('"') : !word.empty());
    if (!has(word, '\\')) return word;
    const auto text = nlohmann::json::parse('"' + word + '"', nullptr, false);
    return text.is_string() ? text.get<std::string>() : word;
  }

  void read(const Place& place) {
    const bool is_array = skip('[');
    if (!is_array && !skip('{')) return take(read_word(), place);
    if (place.depth == 64) throw Fault(input.line, "this is nested too deeply for a list");
    has_arrays |= is_array;
    const bool is_chosen = chooses(choice, place.key);
    u64 size = 0;
    for (; !skip(is_array ? ']' : '}'); ++size) {
      require(size == 0 || skip(','));
      const std::string key = is_array ? "" : read_word();
      require(is_array || skip(':'));
      Place inner = place;
      inner.is_item = is_array || (starts_like_number(key) && !any_of(key, is_letter));
      inner.in_list |= inner.is_item;
      // Of two indexes, one within the other, either may be that of the rows.
      inner.column = !place.is_item ? 1 : inner.is_item && !has_arrays ? kMaxU64 : size + 1;
      const bool is_label = key == "columns" || key == "schema";
      if (inner.depth++ + size == 0) is_frame = is_label || key == "name";
      inner.in_labels |= is_frame && (is_label || key == "index") && choice != key;
      if (place.is_item && place.key == "data" && !is_chosen && size < columns.size())
        inner.key = columns[size];
      // The keys within the chosen one are an index of words, if they are in no array.
      if (!inner.is_item && (!is_chosen || has_arrays)) inner.key = key;
      read(inner);
    }
    has_empty_list |= size == 0 && (is_chosen || !is_name(choice));
  }

  void take(const std::string& word, const Place& place) {
    require(place.depth != 0);
    if (place.in_labels && place.key == "columns") columns.push_back(word);
    if (place.in_labels) return;
    if (is_name(choice)) {
      if (!chooses(choice, place.key)) return;
    } else if (!place.in_list && (choice != "all" || has_arrays)) {
      if (!choice && starts_like_number(word)) loose = place.key;
      return;
    } else if (picks_one(choice)) {
      if (choice != std::to_string(place.column)) return;
    } else if (!choice && !starts_like_number(word) && place.key != taken) {
      if (!taken) spoiled.emplace(place.key);
      return;
    }
    if (!taken && spoiled.contains(*(taken = place.key)))
      throw Fault(0, "has null or a non-number in {}", quote(*taken));
    if (place.key != taken && choice != "all") refuse_beside(place.key);
    input.add(parse_cell(word, input.line, input.bits));
  }

  void refuse_beside(Text key) const {
    throw Fault(0, "has {} and {}\n{}{}.", quote(*taken), quote(key), kPick, kOrAll);
  }

  void read_all() {
    for (skip(' '); input.peek() != EOF; skip(' ')) read({});
    if (!taken && !has_empty_list)
      throw Fault(0, "has no such list; name a key with --column{}", kOrAll);
    if (taken && loose && !has_arrays) refuse_beside(*loose);
    if (!choice && taken > "") input.note({0, "is read at the key {}", quote(*taken)});
  }
};

}  // namespace

void read_json(Input& input) { JsonReader{input}.read_all(); }

}  // namespace warpsieve::lists
