#pragma once

#include <fmt/format.h>

#include "platform/files/checksum.hpp"
#include "schedule/phase_spec.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {

/// What a unit gave, in a form that is small enough to keep.
struct Fingerprint {
  /// Runs the unit, whose own output still gets its bytes.
  Fingerprint(const Worker<files::Bytes>& worker, const WorkUnit& unit) : indices(unit.indices) {
    files::RunningChecksum output;
    const auto take = [&](std::span<const u8> bytes) {
      output.add(bytes);
      output_bytes += bytes.size();
      if (unit.output) unit.output(bytes);
    };
    part = worker.run({unit.indices, unit.progress, take, unit.bookmarker, unit.is_check});
    output_checksum = output.value();
  }

  /// Runs some indices for a check.
  Fingerprint(const Worker<files::Bytes>& worker, Range own, const ProgressCallback& progress = {})
      : Fingerprint(worker, WorkUnit{.indices = own, .progress = progress, .is_check = true}) {}

  /// Throws WrongResult unless `found` is the same. The names say who gave each.
  void require_same(const Fingerprint& found, const PackedPhase& phase, std::string_view name,
                    std::string_view other_name) const {
    if (part != found.part || output_checksum != found.output_checksum)
      refuse(name, describe(phase), other_name, found.describe(phase));
  }

  [[noreturn]] void refuse(std::string_view name, const std::string& claim,
                           std::string_view other_name, const std::string& found) const {
    throw WrongResult(fmt::format("a self-check failed from {} to {}: {} gave {}, and {} {}",
                                  indices.start, indices.stop, name, claim, other_name, found));
  }

  std::string describe(const PackedPhase& phase) const {
    if (output_bytes != 0) return fmt::format("output with checksum {:016x}", output_checksum);
    const std::string number = phase.describe(part);
    return !number.empty() ? number : fmt::format("checksum {:016x}", files::checksum_of(part));
  }

  Range indices;
  files::Bytes part;
  u64 output_bytes = 0;
  u64 output_checksum = 0;
};

}  // namespace warpsieve
