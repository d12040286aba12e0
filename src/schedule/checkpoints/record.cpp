#include "schedule/checkpoints/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "platform/files/checksum.hpp"
#include "platform/serialization.hpp"
#include "schedule/checkpoints/migration.hpp"

namespace warpsieve::checkpoints {
namespace {

using serialization::pack;
using serialization::unpack;

constexpr std::array<u8, 8> kMagic{0x89, 'W', 'S', 'C', '\r', '\n', 0x1a, '\n'};

// Every version starts with the magic and the version, and ends with the checksum.
constexpr u64 kHeadBytes = 16;
constexpr u64 kTailBytes = 8;

std::optional<Record> parse(std::span<const u8> body, u64 version) try {
  Record record = version == kFormatVersion ? unpack<Record>(body) : migrate(body, version);
  record.version = version;
  if (record.journal_start > record.journal.bytes) return std::nullopt;
  for (const PhaseRecord& phase : record.phases) {
    if (!phase.indices.contains(phase.next)) return std::nullopt;
  }
  return record;
} catch (const DataError&) {
  return std::nullopt;
}

}  // namespace

files::Bytes encode(const Record& record) {
  files::Bytes bytes(kMagic.begin(), kMagic.end());
  const auto append = [&](const auto& value) {
    const files::Bytes more = pack(value);
    bytes.insert(bytes.end(), more.begin(), more.end());
  };
  append(kFormatVersion);
  append(record);
  append(files::checksum_of(bytes));
  return bytes;
}

void refuse_as_damaged(const std::string& name, const std::string& fault) {
  throw DataError(
      fmt::format("{} {}\nRestore it, or name another checkpoint to start again.", name, fault));
}

bool is_intact(std::span<const u8> bytes) {
  return bytes.size() >= kHeadBytes + kTailBytes &&
         files::checksum_of(bytes.first(bytes.size() - kTailBytes)) ==
             unpack<u64>(bytes.last(kTailBytes));
}

Record decode(std::span<const u8> bytes, const std::string& name) {
  if (bytes.size() < kMagic.size() || !std::ranges::equal(bytes.first(kMagic.size()), kMagic)) {
    throw DataError(fmt::format(
        "{} is not a warpsieve checkpoint\nName a file that does not exist yet.", name));
  }
  if (bytes.size() < kHeadBytes + kTailBytes)
    refuse_as_damaged(name, "is damaged: it is too short");
  if (!is_intact(bytes)) refuse_as_damaged(name, "is damaged: it does not match its checksum");

  const auto version = unpack<u64>(bytes.subspan(kMagic.size(), sizeof(u64)));
  if (version > kFormatVersion) {
    throw DataError(fmt::format(
        "{} is newer than this program: it has format version {}, not {}\nUpgrade warpsieve.", name,
        version, kFormatVersion));
  }
  const std::optional<Record> record =
      parse(bytes.subspan(kHeadBytes, bytes.size() - kHeadBytes - kTailBytes), version);
  if (!record) refuse_as_damaged(name, "is damaged: its contents make no sense");
  return *record;
}

}  // namespace warpsieve::checkpoints
