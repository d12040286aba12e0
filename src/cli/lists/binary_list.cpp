#include "cli/lists/binary_list.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

u64 integer_at(std::string_view bytes, u64 offset, u32 size) {
  u64 value = 0;
  std::memcpy(&value, &bytes[offset], size);
  return value;
}

[[noreturn]] void refuse(const Source& source, std::string_view cause) {
  throw RequestError(fmt::format("{} {}", source.name(), cause));
}

// Returns how many there were.
u64 read_integers(Source& source, u32 size, bool is_signed, const NumberSink& sink) {
  std::vector<u64> numbers;
  u64 count = 0;
  for (; !source.ahead().empty(); source.skip(source.ahead().size())) {
    if (source.ahead().size() % size != 0) refuse(source, "ends in the middle of a number");
    numbers.resize(source.ahead().size() / size);
    for (u64 i = 0; i < numbers.size(); ++i) {
      numbers[i] = integer_at(source.ahead(), i * size, size);
      if (is_signed && numbers[i] >> (8 * size - 1) != 0)
        refuse(source, fmt::format("has a negative number as entry {}", count + i + 1));
    }
    sink(numbers);
    count += numbers.size();
  }
  return count;
}

// What stands between `open`, after the key, and `close`.
std::string_view value_of(std::string_view dictionary, std::string_view key, char open,
                          char close) {
  const std::size_t at = dictionary.find(key);
  const std::size_t start =
      at == std::string_view::npos ? at : dictionary.find(open, at + key.size());
  if (start == std::string_view::npos) return {};
  return dictionary.substr(start + 1, dictionary.find(close, start + 1) - start - 1);
}

u64 entries_of(std::string_view shape) {
  u64 entries = 1;
  for (const char* at = shape.begin(); at != shape.end();) {
    u64 length = 1;
    at = std::max(at + 1, std::from_chars(at, shape.end(), length).ptr);
    entries *= length;
  }
  return entries;
}

}  // namespace

bool is_npy(const Source& source) { return source.ahead().starts_with("\x93NUMPY"); }

void read_npy(Source& source, const NumberSink& sink) {
  const std::string_view start = source.ahead();
  if (start.size() < 12) refuse(source, "is truncated within its header");
  const u32 length_bytes = start[6] == 1 ? 2 : 4;
  const u64 header_bytes = 8 + length_bytes + integer_at(start, 8, length_bytes);
  if (header_bytes > start.size()) refuse(source, "is truncated within its header");
  const std::string_view dictionary = start.substr(0, header_bytes);
  const std::string type(value_of(dictionary, "'descr'", '\'', '\''));
  const std::string_view shape = value_of(dictionary, "'shape'", '(', ')');
  const bool is_integer = type.size() == 3 && (type[0] == '<' || type[0] == '|') &&
                          (type[1] == 'u' || type[1] == 'i') &&
                          std::string_view("1248").find(type[2]) != std::string_view::npos;
  if (!is_integer) refuse(source, "does not hold little-endian integers; save it as uint64");
  const u64 promised = entries_of(shape);

  source.skip(header_bytes);
  if (const u64 count = read_integers(source, type[2] - '0', type[1] == 'i', sink);
      count != promised) {
    refuse(source, fmt::format("has {} numbers, but its header says {}", count, promised));
  }
}

void read_u64(Source& source, const NumberSink& sink) {
  const std::string_view start = source.ahead();
  bool plausible = start.size() % sizeof(u64) == 0;
  for (u64 offset = sizeof(u64); plausible && offset < start.size(); offset += sizeof(u64)) {
    const auto [low, high] =
        std::minmax({integer_at(start, offset - sizeof(u64), 8), integer_at(start, offset, 8)});
    plausible = high - low <= kMaxU32;
  }
  if (!plausible && !source.name().ends_with(".u64")) {
    refuse(source,
           "is not text, npy, or a list of 64-bit integers\nUnpack it, or save it as text; if it "
           "does hold such integers, name it *.u64.");
  }
  read_integers(source, sizeof(u64), false, sink);
}

}  // namespace warpsieve::lists
