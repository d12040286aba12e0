#include "schedule/checkpoints/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "platform/files/checksum.hpp"
#include "platform/serialization.hpp"

namespace warpsieve::checkpoints {
namespace {

using serialization::pack;
using serialization::unpack;

constexpr std::array<u8, 8> kMagic{0x89, 'W', 'S', 'C', '\r', '\n', 0x1a, '\n'};

// Every version starts with the magic and the version, and ends with the checksum.
constexpr u64 kHeadBytes = 16;
constexpr u64 kTailBytes = 8;

// Version 1 had one phase, whose id was the question without the name of any output.
struct Version1 {
  PhaseRecord phase;
  Record rest;

  void serialize(auto& archive) { archive(phase, rest.journal, rest.output, rest.fault); }

  Record upgraded() const {
    Record record = rest;
    record.question = phase.id;
    record.range = phase.indices;
    record.phases = {phase};
    record.phases.front().id = phase.id.substr(0, phase.id.find(" -o "));
    return record;
  }
};

std::optional<Record> parse(std::span<const u8> body, u64 version) try {
  if (version == 0) return std::nullopt;
  Record record = version == 1 ? unpack<Version1>(body).upgraded() : unpack<Record>(body);
  record.version = version;
  for (const PhaseRecord& phase : record.phases) {
    if (!phase.indices.contains(phase.next)) return std::nullopt;
  }
  return record;
} catch (const DataError&) {
  return std::nullopt;
}

}  // namespace

bool Record::is_finished() const {
  return !phases.empty() && std::ranges::count(phases, 0, &PhaseRecord::is_finished) == 0;
}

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
      fmt::format("{} {}\nRestore it, or delete the checkpoint to start again.", name, fault));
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
