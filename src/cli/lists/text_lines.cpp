#include "cli/lists/text_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

u32 unit_at(std::string_view bytes, std::size_t index, Encoding encoding) {
  if (encoding == Encoding::kUtf8) return static_cast<u8>(bytes[index]);
  const u32 high = encoding == Encoding::kUtf16Little ? 1 : 0;
  return static_cast<u8>(bytes[2 * index + high]) << 8 |
         static_cast<u8>(bytes[2 * index + 1 - high]);
}

// Text has no control characters, and in UTF-16 a list of numbers is mostly ASCII.
bool is_text_in(std::string_view start, Encoding encoding) {
  const std::size_t units = start.size() / (encoding == Encoding::kUtf8 ? 1 : 2);
  std::size_t ascii = 0;
  for (std::size_t index = 0; index < units; ++index) {
    const u32 unit = unit_at(start, index, encoding);
    if (unit < ' ' && (unit < '\t' || unit > '\r')) return false;
    ascii += unit < 0x80 || unit == 0xfeff ? 1 : 0;
  }
  return encoding == Encoding::kUtf8 || 2 * ascii > units;
}

// Surrogates are kept apart, which does no harm: they can only be part of a title.
void append_utf8(u32 unit, std::string& text) {
  if (unit >= 0x800) text += static_cast<char>(0xe0 | unit >> 12);
  if (unit >= 0x80) text += static_cast<char>((unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
  text += static_cast<char>(unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit);
}

}  // namespace

std::optional<Encoding> encoding_of(std::string_view start) {
  start = start.substr(0, 4096);
  for (const Encoding encoding : {Encoding::kUtf16Little, Encoding::kUtf16Big, Encoding::kUtf8}) {
    if (is_text_in(start, encoding)) return encoding;
  }
  return std::nullopt;
}

TextLines::TextLines(Source& source, Encoding encoding) : source_(source), encoding_(encoding) {}

bool TextLines::decode_more() {
  const std::string_view bytes = source_.ahead();
  if (bytes.empty()) return false;
  text_.erase(0, std::exchange(position_, 0));
  if (encoding_ == Encoding::kUtf8) {
    text_ += bytes;
  } else {
    if (bytes.size() % 2 != 0)
      throw RequestError(
          fmt::format("{} ends in the middle of a UTF-16 character", source_.name()));
    for (std::size_t index = 0; index < bytes.size() / 2; ++index)
      append_utf8(unit_at(bytes, index, encoding_), text_);
  }
  source_.skip(bytes.size());
  return true;
}

Line TextLines::cut_long_line() {
  const std::string_view rest = std::string_view(text_).substr(position_);
  const std::size_t cut = rest.find_last_of(",; \t");
  if (cut == std::string_view::npos || rest.find('#') != std::string_view::npos) {
    throw RequestError(fmt::format("{}, line {}: this is too long to be a number or a comment",
                                   source_.name(), line_number_));
  }
  position_ += cut + 1;
  in_long_line_ = true;
  return {rest.substr(0, cut + 1), line_number_, false};
}

std::optional<Line> TextLines::next() {
  if (position_ == text_.size() && !decode_more()) return std::nullopt;
  if (std::exchange(after_return_, false) && text_[position_] == '\n') {
    ++position_;
    return next();
  }
  std::size_t end = 0;
  do {
    for (end = position_; end < text_.size() && text_[end] != '\n' && text_[end] != '\r';) ++end;
    if (end == text_.size() && end - position_ > Source::kBufferBytes / 2) return cut_long_line();
  } while (end == text_.size() && decode_more());

  std::string_view line = std::string_view(text_).substr(position_, end - position_);
  // Files that were joined have a mark in the middle.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  after_return_ = end < text_.size() && text_[end] == '\r';
  position_ = std::min(end + 1, text_.size());
  return Line{line, line_number_++, !std::exchange(in_long_line_, false)};
}

}  // namespace warpsieve::lists
