// The u64 and npy files that `list` writes.
#include <cstring>

#include "cli/lists/cells.hpp"

namespace warpsieve::lists {
namespace {

u64 take_integer(Input& input, u32 bytes) {
  if (input.peek(bytes - 1) == EOF) throw Fault(0, "is truncated in the middle of a number");
  u64 value = 0;
  std::memcpy(&value, input.ahead().data(), bytes);
  input.skip(bytes);
  return value;
}

void read_npy(Input& input, const Entries& entries) {
  static const std::regex keys(R"((?=.*'descr': *'[<|]([ui])([1248])').*'shape': *\(([\dL, ]*)\))");
  const u8 version = take_integer(input, 8) >> 48;
  const u64 size = take_integer(input, version == 1 ? 2 : 4);
  if (size - 1 > kMiB || input.peek(size - 1) == EOF) throw Fault(0, "has a truncated header");
  const std::string header(input.ahead().substr(0, std::min(size, kMatchBytes)));
  input.skip(size);
  std::smatch match;
  if (!std::regex_search(header, match, keys))
    throw Fault(0, "does not hold little-endian integers; save it as uint64");
  std::vector<u64> shape;
  u64 promised = 1;
  for (const std::string_view length : split_words({match[3].first, match[3].second}))
    promised = std::min<u128>(u128{promised} * shape.emplace_back(parse_cell(length, 0)), kMaxU64);
  const bool is_fortran = shape.size() > 1 && has(header, "True");
  std::vector<u64> stored;
  u64 count = 0;
  for (const u32 bytes = std::stoi(match[2]); input.peek() != EOF; ++count) {
    const u64 value = take_integer(input, bytes);
    if (*match[1].first == 'i' && value >> (8 * bytes - 1) != 0)
      throw Fault(0, "has a negative number as entry {}", count + 1);
    is_fortran ? stored.push_back(value) : entries.add(value);
  }
  if (count != promised) throw Fault(0, "has {} numbers, but its header says {}", count, promised);
  // In Fortran order the first index varies fastest. In the logical order the last one does.
  for (u64 entry = 0; entry < stored.size(); ++entry) {
    u64 position = 0;
    for (u64 axis = shape.size(), rest = entry; axis-- > 0; rest /= shape[axis])
      position = position * shape[axis] + rest % shape[axis];
    entries.add(stored[position]);
  }
}

}  // namespace

// A u64 file has no mark, so unless it is named *.u64, its first numbers must lie close together.
void read_binary(Input& input, const Entries& entries) {
  if (input.starts_with("\x93NUMPY")) return read_npy(input, entries);
  const u64 tested = input.file.name().ends_with(".u64") ? 0 : kMiB / sizeof(u64);
  for (u64 count = 0, last = 0; input.peek() != EOF; ++count) {
    const bool is_cut = count < tested && input.peek(7) == EOF;
    const u64 value = is_cut ? 0 : take_integer(input, 8);
    if (is_cut || (count != 0 && count < tested && std::min(value - last, last - value) > kMaxU32))
      throw Fault(0, "is not text, npy or u64\nUnpack it; if it is u64, name it *.u64.");
    entries.add(last = value);
  }
}

}  // namespace warpsieve::lists
