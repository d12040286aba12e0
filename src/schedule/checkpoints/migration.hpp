// Reads the checkpoints of earlier format versions.
#pragma once

#include "schedule/checkpoints/record.hpp"

namespace warpsieve::checkpoints {

/// `body` lies between the version and the checksum. Throws DataError if it makes no sense.
Record migrate(std::span<const u8> body, u64 version);

}  // namespace warpsieve::checkpoints
