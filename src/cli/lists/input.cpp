#include "cli/lists/input.hpp"

namespace warpsieve::lists {
namespace {

// Null if the bytes have control characters, and so are no text. A u64 list can pass for UTF-16,
// which therefore must be mostly ASCII, or have a byte-order mark and a line end.
const char* encoding_of(std::string_view bytes) {
  bytes = bytes.substr(0, 4 * kKiB);
  const auto is_control = [](u32 unit) { return unit < '\t' || (unit > '\r' && unit < ' '); };
  for (const std::size_t high : {1, 0}) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
      units += static_cast<char16_t>(static_cast<u8>(bytes[at + high]) << 8 |
                                     static_cast<u8>(bytes[at + 1 - high]));
    const u64 ascii = std::ranges::count_if(units, [](u32 u) { return u < 0x80 || u == 0xfeff; });
    const bool is_marked = units.starts_with(0xfeff) && std::ranges::count(units, '\n') != 0;
    if (std::ranges::none_of(units, is_control) && (is_marked || 2 * ascii > units.size()))
      return high == 1 ? "UTF-16LE" : "UTF-16BE";
  }
  return std::ranges::none_of(bytes, is_control) ? "UTF-8" : nullptr;
}

}  // namespace

Input::Input(const std::string& path) : file(files::Descriptor::for_reading(path)) {
  // A slow pipe is judged by its first line, or by its first number if it is binary.
  while (!has_ended_ && buffer_.size() < 8 && buffer_.find('\n') == std::string::npos) read_more();
  const char* encoding = encoding_of(buffer_);
  is_text = encoding != nullptr && !path.ends_with(".u64") && !starts_with("\x93NUMPY");
  if (is_text && encoding != std::string_view("UTF-8")) {
    decoder_.reset(iconv_open("UTF-8", encoding));
    undecoded_.swap(buffer_);
    decode();
  }
  if (is_text && starts_with("\ufeff")) skip(3);
}

void Input::read_more() {
  if (!file.is_readable_within({})) on_idle();
  buffer_.erase(0, std::exchange(position_, 0));
  has_ended_ = !file.append_some(decoder_ ? undecoded_ : buffer_);
  if (decoder_) decode();
}

void Input::decode() {
  std::size_t left = undecoded_.size();
  std::size_t room = 2 * left;
  std::string text(room, '\0');
  char* from = undecoded_.data();
  char* to = text.data();
  if (iconv(decoder_.get(), &from, &left, &to, &room) != 0 && (errno != EINVAL || has_ended_))
    throw Fault(0, "breaks off in the middle of a UTF-16 character");
  buffer_.append(text.data(), to);
  undecoded_.erase(0, undecoded_.size() - left);
}

}  // namespace warpsieve::lists
