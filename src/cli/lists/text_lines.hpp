#pragma once

#include "cli/lists/source.hpp"

namespace warpsieve::lists {

enum class Encoding { kUtf8, kUtf16Little, kUtf16Big };

/// How a file that starts so is encoded, if it is text.
std::optional<Encoding> encoding_of(std::string_view start);

struct Line {
  std::string_view text;
  u64 number = 0;
  bool is_whole = true;  // a very long line comes in parts, which are cut between its numbers
};

/// A file's lines in UTF-8, whatever ends them.
class TextLines {
 public:
  TextLines(Source& source, Encoding encoding);

  /// The text lasts until the next call.
  std::optional<Line> next();

 private:
  bool decode_more();
  Line cut_long_line();

  Source& source_;
  Encoding encoding_;
  std::string text_;
  std::size_t position_ = 0;
  u64 line_number_ = 1;
  bool in_long_line_ = false;
  bool after_return_ = false;
};

}  // namespace warpsieve::lists
