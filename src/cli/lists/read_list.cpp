// Opens a list and finds its format. The u64 and npy files that `list` writes are read here.
#include "cli/lists/read_list.hpp"

#include "cli/lists/reader.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

// Null if the bytes have control characters, and so are no text. A u64 list can pass for UTF-16,
// which therefore must be mostly ASCII, or have a byte-order mark and a line end.
const char* encoding_of(Text bytes) {
  bytes = bytes.substr(0, 4 * kKiB);
  const auto is_control = [](u32 unit) { return unit < '\t' || (unit > '\r' && unit < ' '); };
  for (const u64 high : {1, 0}) {
    std::u16string units;
    for (u64 at = 0; at + 1 < bytes.size(); at += 2)
      units.push_back(u8(bytes[at + high]) << 8 | u8(bytes[at + 1 - high]));
    const u64 ascii = count_if(units, [](u32 u) { return u < 0x80 || u == 0xfeff; });
    const bool is_marked = units.starts_with(0xfeff) && units.find('\n') != kNone;
    if (!any_of(units, is_control) && (is_marked || 2 * ascii > units.size()))
      return high == 1 ? "UTF-16LE" : "UTF-16BE";
  }
  return any_of(bytes, is_control) ? nullptr : "UTF-8";
}

u64 take_integer(Input& input, u32 bytes) {
  if (input.peek(bytes - 1) == EOF) throw Fault(0, "is truncated in the middle of a number");
  u64 value = 0;
  input.ahead().copy(reinterpret_cast<char*>(&value), bytes);
  input.skip(bytes);
  return value;
}

void read_npy(Input& input) {
  static const Pattern keys(R"((?=.*descr:[<|=]?([ui])([1248])\b).*shape:\(([\dL,]*)\))");
  const u8 version = take_integer(input, 8) >> 48;
  const u64 size = take_integer(input, version == 1 ? 2 : 4);
  if (size - 1 > kMiB || input.peek(size - 1) == EOF) throw Fault(0, "has a truncated header");
  std::string header(input.ahead().substr(0, size));
  std::erase_if(header, [](char byte) { return has(" \t\r\n'\"", byte); });
  header.resize(kMatchBytes);
  input.skip(size);
  std::smatch match;
  if (!regex_search(header, match, keys))
    throw Fault(0, "does not hold little-endian integers; save it as uint64");
  std::vector<u64> shape;
  u64 promised = 1;
  for (const Text length : split_words({match[3].first, match[3].second}))
    promised = std::min<u128>(u128{promised} * shape.emplace_back(get<u128>(parse_cell(length, 0))),
                              kMaxU64);
  const bool is_fortran = has(header, "True");
  std::vector<u64> stored;
  u64 count = 0;
  for (const u32 bytes = std::stoi(match[2]); input.peek() != EOF; ++count) {
    const u64 value = take_integer(input, bytes);
    if (*match[1].first == 'i' && value >> (8 * bytes - 1) != 0)
      throw Fault(0, "has a negative number as entry {}", count + 1);
    is_fortran ? stored.push_back(value) : input.add(u128{value});
  }
  if (count != promised) throw Fault(0, "has {} numbers, but its header says {}", count, promised);
  // In Fortran order the first index varies fastest. In the logical order the last one does.
  for (u64 entry = 0; entry < stored.size(); ++entry) {
    u64 position = 0;
    for (u64 axis = shape.size(), rest = entry; axis-- > 0; rest /= shape[axis])
      position = position * shape[axis] + rest % shape[axis];
    input.add(u128{stored[position]});
  }
}

// A u64 file has no mark, so unless it is named *.u64, its first numbers must lie close together.
void read_binary(Input& input) {
  if (input.starts_with("\x93NUMPY")) return read_npy(input);
  const u64 tested = input.file.name().ends_with(".u64") ? 0 : kMiB / sizeof(u64);
  for (u64 count = 0, last = 0; input.peek() != EOF; ++count) {
    const bool is_cut = count < tested && input.peek(7) == EOF;
    const u64 value = is_cut ? 0 : take_integer(input, 8);
    if (is_cut || (count != 0 && count < tested && std::min(value - last, last - value) > kMaxU32))
      throw Fault(0, "is not text, npy or u64\nUnpack it; if it is u64, name it *.u64.");
    input.add(u128{last = value});
  }
}

}  // namespace

Input::Input(const std::string& path) : file(files::Descriptor::for_reading(path)) {
  // A slow pipe is judged by its first line, or by its first number if it is binary.
  while (!has_ended_ && buffer_.size() < 8 && buffer_.find('\n') == kNone) read_more();
  const char* encoding = encoding_of(buffer_);
  is_text = encoding && !path.ends_with(".u64") && !starts_with("\x93NUMPY");
  if (is_text && encoding != Text("UTF-8")) {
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

void read_list(const ListFile& file, const std::function<void(std::span<const u128>)>& sink,
               const std::function<void(std::span<const Big>)>& big_sink) {
  constexpr u64 kBatchSize = 1U << 18, kBigBatchSize = 1U << 10;
  const std::string name = file.path == "-" ? "standard input" : file.path;
  std::vector<u128> batch;
  std::vector<Big> big_batch;  // which comes after the other
  const auto flush = [&] {
    sink(batch);
    batch.clear();
    if (!big_batch.empty()) big_sink(std::exchange(big_batch, {}));
  };
  try {
    Input input(file.path);
    bool is_empty = true;
    input.choice = file.column;
    if (big_sink) input.bits = kMostBits;
    input.add = [&](const Entry& entry) {
      is_empty = false;
      const u128* const wide = get_if<u128>(&entry);
      wide&& big_batch.empty() ? batch.push_back(*wide)
                               : big_batch.push_back(wide ? to_big(*wide) : get<Big>(entry));
      if (batch.size() == kBatchSize || big_batch.size() == kBigBatchSize) flush();
    };
    input.note = [&](const Message& note) { file.note(name + note); };
    input.on_idle = flush;
    if (!input.is_text && (picks_one(file.column) || file.skip != 0))
      throw Fault(0, "is not text, so it has no columns or lines");
    while (input.line <= file.skip && input.peek() != EOF) input.get();
    const Pattern json(R"([\s\[]*\{\s*"(?!([^"\\]|\\.)*"\s*[^:\s]))");  // C's braces hold no keys
    (!input.is_text ? read_binary : json(input.ahead()) ? read_json : read_text)(input);
    is_empty ? input.note({0, "holds no numbers"}) : flush();
  } catch (const Fault& fault) {
    throw RequestError(name + fault);
  }
}

}  // namespace warpsieve::lists
