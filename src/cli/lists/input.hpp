// A file or a pipe, with lookahead. UTF-16 is converted to UTF-8, and other bytes are unchanged.
#pragma once

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "platform/files/descriptor.hpp"

namespace warpsieve::lists {

/// A note or a refusal. Line 0 stands for the whole file, whose name then starts the sentence.
struct Message {
  template <class... Values>
  Message(u64 line_number, fmt::format_string<Values...> format, Values&&... values)
      : line(line_number), text(fmt::format(format, std::forward<Values>(values)...)) {}

  u64 line;
  std::string text;
};
using Fault = Message;

class Input {
 public:
  const files::Descriptor file;
  std::function<void()> on_idle = [] {};  // called whenever a read would wait
  bool is_text = false;
  u64 line = 1;

  explicit Input(const std::string& path);

  /// The bytes that have arrived and are not yet consumed.
  std::string_view ahead() const { return {&buffer_[position_], buffer_.size() - position_}; }
  void skip(std::size_t bytes) { position_ += bytes; }

  /// Waits for the byte at this offset in ahead(). Returns EOF if there is none.
  int peek(std::size_t offset = 0) {
    while (offset >= ahead().size() && !has_ended_) read_more();
    return offset < ahead().size() ? static_cast<u8>(ahead()[offset]) : EOF;
  }

  bool starts_with(std::string_view text) {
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

  std::unique_ptr<void, int (*)(iconv_t)> decoder_{nullptr, iconv_close};
  std::string undecoded_;
  std::string buffer_;
  std::size_t position_ = 0;
  char last_ = 0;
  bool has_ended_ = false;
};

using Choice = std::optional<std::string>;  // of a column: a name, a number from 1, or "all"

struct Entries {
  std::function<void(u128)> add;
  std::function<void(const Message&)> note;
};

/// The reader of each format reads to the end of the input, or throws Fault.
void read_json(Input& input, const Choice& choice, const Entries& entries);
void read_text(Input& input, const Choice& choice, const Entries& entries);
void read_binary(Input& input, const Entries& entries);

}  // namespace warpsieve::lists
