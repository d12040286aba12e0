#pragma once

#include "formulas/mertens/formula.hpp"
#include "sieve/functions/tuning.hpp"

namespace warpsieve::mertens {

/// The sizes for one kind of processor. A term's time is the unit of work.
struct Sizes {
  /// The work of a task with a table, and the least of a chunk.
  double task_work;
  double chunk_work;
  /// A chunk's places, unless it has so many y that they ask for more.
  u64 chunk_places;
  /// A table is made if it has this many terms for each y.
  double least_terms_for_table;
  /// The most terms of an item that reads a chunk.
  u32 item_terms;
  /// On the CPU, it is that of one thread.
  double term_seconds;
};

/// The numbers that shape the formula's work. None can change a sum.
struct Tuning {
  functions::Tuning sieve;
  Sizes cpu{8e6, 1e9, 128'000'000, 1, 4096, 0.3e-9};
  Sizes gpu{4e6, 3e10, 16'000'000'000, 0.5, 16, 0.7e-12};
  u32 table_places = kMostTablePlaces;
  Widths widths;
};

/// The work of sieving one low place.
inline constexpr double kWorkPerPlace = 0.75;

/// A chunk has this much work for each y, since it looks at them all.
inline constexpr double kChunkWorkPerQuotient = 400;

}  // namespace warpsieve::mertens
