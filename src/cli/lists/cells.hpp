// The words and cells of one line, and the numbers that they spell.
#pragma once

#include <regex>

#include "cli/lists/input.hpp"
#include "cli/numbers/expression.hpp"

namespace warpsieve::lists {

using numbers::quote;
using Cells = std::vector<std::string_view>;

inline constexpr char kBlanks = ' ';     // as a delimiter, any run of spaces or tabs
inline constexpr u64 kMatchBytes = 512;  // std::regex recurses for each byte
inline constexpr auto kNone = std::string_view::npos;

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool is_letter(u8 byte) { return std::isalpha(byte) != 0 || byte >= 0x80; }
inline bool has(std::string_view text, auto part) { return text.find(part) != kNone; }
inline bool is_separator(char c) { return !is_digit(c) && has(" ,\t;\"|[](){}\f\r\n", c); }
inline bool is_name(const Choice& c) { return c && c != "all" && !is_digit(*c->c_str()); }
bool starts_like_number(std::string_view cell);
bool equals_ignoring_case(std::string_view one, std::string_view other);

/// Whether quotes are open after text[at]. A quote after a letter or digit, as in 5", opens none.
bool is_quoted_after(std::string_view text, std::size_t at, bool was_quoted);

/// The length of the match at the start of the text, or 0.
std::size_t match_length(std::string_view text, const std::regex& pattern);

/// Splits at every separator, except within a quoted number such as "1,009".
Cells split_words(std::string_view text);

/// A row's cells, without their quotes and brackets. Empty cells at the end are left out.
Cells split_cells(std::string_view text, char delimiter);

/// Whether a run such as 1,009 or 2,3,5 could be one number in groups of three digits.
bool is_grouped(std::string_view run);

/// Throws Fault for `line`. Only within quotes does a single comma group digits.
u128 parse_cell(std::string_view cell, u64 line, bool is_quoted = true);

}  // namespace warpsieve::lists
