#include "schedule/checkpoints/migration.hpp"

#include <algorithm>

#include "platform/serialization.hpp"

namespace warpsieve::checkpoints {
namespace {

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

}  // namespace

Record migrate(std::span<const u8> body, u64 version) {
  if (version == 1) return from_version_1(serialization::unpack<Version1>(body));
  if (version != 2) serialization::refuse();
  return from_version_2(serialization::unpack<Version2>(body));
}

}  // namespace warpsieve::checkpoints
