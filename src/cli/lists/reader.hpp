// What the readers of all formats share: the input, its lines and words, and their numbers.
#pragma once

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <regex>
#include <utility>
#include <variant>

#include "cli/numbers/expression.hpp"
#include "platform/files/descriptor.hpp"

namespace warpsieve::lists {

using numbers::quote;
using std::ranges::any_of, std::ranges::count_if;
using Text = std::string_view;
using Cells = std::vector<Text>;
using Entry = std::variant<u128, Big>;  // the second only past 2^128

constexpr char kBlanks = ' ';     // as a delimiter, any run of spaces or tabs
constexpr u64 kMatchBytes = 512;  // std::regex recurses for each byte
constexpr auto kDigits = "0123456789";
constexpr auto kNone = Text::npos;
constexpr auto kTooLong = "this is too long to be a number";
constexpr auto kPick = "Pick one with --column NAME or N";
constexpr auto kOrAll = ", or take every number with --column all";

/// A note or a refusal, which follows the file's name. Line 0 stands for the whole file.
struct Message : std::string {
  template <class... Values>
  Message(u64 line, fmt::format_string<Values...> format, Values&&... values)
      : std::string(line == 0 ? " " : fmt::format(", line {}: ", line)) {
    append(fmt::format(format, std::forward<Values>(values)...));
  }
};
using Fault = Message;

using Choice = std::optional<std::string>;  // of a column: a name, a number from 1, or "all"

/// UTF-16 is converted to UTF-8, and other bytes are unchanged.
class Input {
 public:
  const files::Descriptor file;
  Choice choice;
  u32 bits = 128;  // the most that an entry may have
  std::function<void(const Entry&)> add;
  std::function<void(const Message&)> note;
  std::function<void()> on_idle = [] {};  // called whenever a read would wait
  bool is_text = false;
  u64 line = 1;

  explicit Input(const std::string& path);

  /// The bytes that have arrived and are not yet consumed.
  Text ahead() const { return {&buffer_[position_], buffer_.size() - position_}; }
  void skip(u64 bytes) { position_ += bytes; }

  /// Waits for the byte at this offset in ahead(). Returns EOF if there is none.
  int peek(u64 offset = 0) {
    while (offset >= ahead().size() && !has_ended_) read_more();
    return offset < ahead().size() ? static_cast<u8>(ahead()[offset]) : EOF;
  }

  bool starts_with(Text text) {
    return std::ranges::all_of(text, [&, at = 0](u8 byte) mutable { return peek(at++) == byte; });
  }

  /// Consumes a byte that has arrived. LF, CR and CRLF each count as one line.
  char get() {
    const char byte = buffer_[position_++];
    if (byte == '\r' || (byte == '\n' && last_ != '\r')) ++line;
    return last_ = byte;
  }

 private:
  void read_more();
  void decode();

  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> decoder_{nullptr, iconv_close};
  std::string undecoded_;
  std::string buffer_;
  u64 position_ = 0;
  char last_ = 0;
  bool has_ended_ = false;
};

/// A call gives the length of the match at the start of the text, or 0.
struct Pattern : std::regex {
  using std::regex::regex;
  u64 operator()(Text text) const {
    using std::regex_constants::match_continuous;
    std::cmatch match;
    regex_search(text.begin(), text.substr(0, kMatchBytes).end(), match, *this, match_continuous);
    return match.length();
  }
};

/// A line that holds any word, without its comments and the notation of languages.
struct Line {
  std::string text;
  u64 number = 0;
  u64 depth = 0;          // the brackets that are open where it starts
  u64 end_depth = 0;      // and where it ends
  bool opens = false;     // it starts with a bracket
  bool is_whole = true;   // a very long line comes in parts, which are cut at a separator
  bool is_named = false;  // it starts a list with a name, as in `p = [2, 3]`
  std::string label;      // R's `[1]`, which is removed, or factor's `12:`, which is the first cell

  /// Without their quotes and brackets. Empty cells at the end are left out.
  Cells cells(char delimiter) const;
};

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool is_letter(u8 byte) { return isalpha(byte) || byte >= 0x80; }
inline bool has(Text text, auto part) { return text.find(part) != kNone; }
inline bool picks_one(const Choice& c) { return c && c != "all"; }
inline bool is_name(const Choice& c) { return picks_one(c) && !is_digit(*c->c_str()); }
inline bool chooses(const Choice& choice, Text name) {
  return choice && std::ranges::equal(name, *choice, {}, tolower, tolower);
}
inline bool starts_like_number(Text cell) {
  return cell.find_first_of(kDigits) == std::min<u64>(cell.find_first_not_of("+-."), 1);
}

/// Replaces the line with the next one. Returns false at the end of the input.
bool read_line(Input& input, Line& line);

/// Splits at every separator, except within a quoted number such as "1,009".
Cells split_words(Text text);

/// Whether a run such as 1,009 or 2,3,5 could be one number in groups of three digits.
bool is_grouped(Text run);

/// Throws Fault for `line`. Only within quotes does a single comma group digits.
Entry parse_cell(Text cell, u64 line, u32 bits = 128, bool is_quoted = true);

/// Each reads to the end of the input, or throws Fault.
void read_json(Input& input);
void read_text(Input& input);

}  // namespace warpsieve::lists
