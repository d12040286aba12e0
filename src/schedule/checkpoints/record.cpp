#include "schedule/checkpoints/record.hpp"

#include <fmt/core.h>

#include <array>

#include "platform/files/checksum.hpp"

namespace warpsieve::checkpoints {
namespace {

using files::Archive;

constexpr std::array<u8, 8> kMagic{0x89, 'W', 'S', 'C', '\r', '\n', 0x1a, '\n'};

// Every version starts with the magic and the version, and ends with the checksum.
constexpr u64 kHeadBytes = 16;
constexpr u64 kTailBytes = 8;

}  // namespace

files::Bytes encode(Record record) {
  files::Bytes bytes(kMagic.begin(), kMagic.end());
  const auto append = [&](auto& value) {
    const files::Bytes more = Archive::pack(value);
    bytes.insert(bytes.end(), more.begin(), more.end());
  };
  u64 version = kFormatVersion;
  append(version);
  append(record);
  u64 checksum = files::checksum_of(bytes);
  append(checksum);
  return bytes;
}

void refuse_as_damaged(const std::string& name, const std::string& fault) {
  throw DataError(
      fmt::format("{} {}\nRestore it, or delete the checkpoint to start again.", name, fault));
}

Record decode(std::span<const u8> bytes, const std::string& name) {
  if (bytes.size() < kMagic.size() || !std::ranges::equal(bytes.first(kMagic.size()), kMagic)) {
    throw DataError(fmt::format(
        "{} is not a warpsieve checkpoint\nName a file that does not exist yet.", name));
  }
  if (bytes.size() < kHeadBytes + kTailBytes)
    refuse_as_damaged(name, "is damaged: it is too short");
  const auto checked = bytes.first(bytes.size() - kTailBytes);
  if (files::checksum_of(checked) != Archive::unpack<u64>(bytes.last(kTailBytes)))
    refuse_as_damaged(name, "is damaged: it does not match its checksum");
  const auto version = Archive::unpack<u64>(checked.first(kHeadBytes).last(sizeof(u64)));
  if (version > kFormatVersion) {
    throw DataError(fmt::format(
        "{} is newer than this program: it has format version {}, not {}\nUpgrade warpsieve.", name,
        version, kFormatVersion));
  }
  std::optional<Record> record;
  try {
    record = Archive::unpack<Record>(checked.subspan(kHeadBytes));
  } catch (const DataError&) {
    record.reset();
  }
  if (!record || version == 0 || !record->range.contains(record->next))
    refuse_as_damaged(name, "is damaged: its contents make no sense");
  return *record;
}

}  // namespace warpsieve::checkpoints
