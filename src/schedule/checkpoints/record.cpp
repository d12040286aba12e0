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

struct EarlierPhase : PhaseRecord {
  void serialize(auto& archive) { archive(id, indices, next, is_finished, total); }
};

// It had one phase, whose id was the question.
struct Version1 : Record {
  EarlierPhase phase;

  void serialize(auto& archive) { archive(phase, journal, output, fault); }
};

struct Version2 : Record {
  std::vector<EarlierPhase> earlier_phases;

  void serialize(auto& archive) {
    archive(question, range, earlier_phases, journal, output, fault);
  }
};

// Its checksum of an output covered only the last 64 KiB. A table is checked by its own index, and
// any other output is worked out again.
Record from_version_1(Version1 stored) {
  Record record = stored;
  record.question = stored.phase.id;
  record.range = stored.phase.indices;
  record.is_done = stored.phase.is_finished;
  stored.phase.id.resize(std::min(stored.phase.id.find(" -o "), stored.phase.id.size()));
  const bool is_table =
      stored.phase.id.starts_with("export") && !stored.phase.id.ends_with(" --raw");
  if (stored.phase.id == record.question || is_table) {
    record.phases = {stored.phase};
  } else {
    record.output = {};
  }
  return record;
}

Record from_version_2(const Version2& stored) {
  Record record = stored;
  record.phases.assign(stored.earlier_phases.begin(), stored.earlier_phases.end());
  // A count of the least numbers by formula has no phase, but any output has.
  const bool has_begun = !record.phases.empty() || record.question == "count";
  record.is_done =
      has_begun && std::ranges::count(record.phases, 0, &PhaseRecord::is_finished) == 0 ? 1 : 0;
  return record;
}

Record read_body(std::span<const u8> body, u64 version) {
  if (version == kFormatVersion) return unpack<Record>(body);
  if (version == 1) return from_version_1(unpack<Version1>(body));
  if (version != 2) serialization::refuse();
  return from_version_2(unpack<Version2>(body));
}

std::optional<Record> parse(std::span<const u8> body, u64 version) try {
  Record record = read_body(body, version);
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
