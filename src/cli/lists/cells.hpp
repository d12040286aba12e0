// One line of a list, and the numbers in it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::lists {

using Cells = std::vector<std::string_view>;

/// Stands for any run of spaces or tabs.
inline constexpr char kBlanks = ' ';

/// The line without its comment. It is empty if only separators are left.
std::string_view content_of(std::string_view line);

/// Tab, semicolon or comma: the first of these that the line has outside quotes. Or else kBlanks.
char delimiter_of(std::string_view line);

/// A table's cells, without their quotes and brackets. Empty cells at the end are left out.
void split_cells(std::string_view line, char delimiter, Cells& cells);

/// Splits at every kind of separator, except within a quoted number such as "1,009".
void split_words(std::string_view line, Cells& words);

bool starts_like_number(std::string_view cell);

/// Whether the two differ at most in the case of their ASCII letters.
bool is_same_word(std::string_view one, std::string_view other);

/// Whether the text is one number in groups of three digits, as "1,009" is for a comma.
bool is_grouped(std::string_view text, char separator);

/// A part of the line, outside quotes, that may be one number in groups or several numbers.
std::optional<std::string_view> find_grouped(std::string_view line, char separator);

/// Throws RequestError with a cause that completes "'CELL' ...". Only a cell that was quoted, in
/// `line`, may be grouped by commas.
u64 parse_cell(std::string_view cell, std::string_view line);

/// The text in quotes, shortened and made printable for a message.
std::string quote(std::string_view text);

}  // namespace warpsieve::lists
