// Engines that cut their work small, or get it wrong on purpose.
#pragma once

#include "sieve/engine.hpp"

namespace warpsieve::test {

enum class Fault { kNone, kFlippedBit, kLostChunk, kChunkTwice, kFailedLaunch, kNoMemory };

/// Another engine in chunks of at most this width, with a fault in the chunk that holds `number`.
Engine wrap(const Engine& inner, u64 chunk_width, Fault fault = Fault::kNone, u64 number = 0);

/// The reference, in chunks of a chosen width, and wrong about one number if one is given.
Engine wrapped_engine(u64 chunk_width, std::optional<u64> flipped = std::nullopt);

}  // namespace warpsieve::test
