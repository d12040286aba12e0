// The members of a range's matches: for a callback, in device memory, or as the bytes of a file.
#pragma once

#include "matches/phases.hpp"
#include "questions/big/walk.hpp"
#include "questions/row_formats.hpp"
#include "warpsieve/device.hpp"

namespace warpsieve {

using WideNumberSink = std::function<void(std::span<const u128>)>;

/// Ends a list after so many matches.
struct First {
  u64 matches;
  /// Is told how far the members of each stretch reach, since the range's stop does not say.
  std::function<void(u128 greatest_member)> note_reach = [](u128 /*greatest_member*/) {};
};

/// A batch has whole matches. The first needs members that fit 64 bits.
void list_matches(const Scheduler& scheduler, const Selection& selection, Range range,
                  const NumberSink& sink, const std::optional<First>& first = {});
void list_matches(const Scheduler& scheduler, const Selection& selection, WideRange range,
                  const WideNumberSink& sink, const std::optional<First>& first = {});

/// All primes in order as bits, which are far fewer bytes.
void list_bits(const Scheduler& scheduler, Range range, const BitSink& sink);

/// The caller's array, which is filled from its start on the caller's stream.
struct DeviceList {
  DeviceSpan<u64> room;
  CudaStream stream = nullptr;
  u64 size = 0;
};

/// The scheduler has one engine, on the GPU that holds the array. Throws RequestError if the
/// members do not fit.
void fill_device_list(const Scheduler& scheduler, const Selection& selection, Range range,
                      DeviceList& list);

struct ListShape {
  RowFormat format = RowFormat::kText;
  bool has_header = false;  // of a text; CSV always has one
  std::optional<First> first;
};

/// A lower bound on the size of the file, for refusing one that cannot fit. Throws RequestError if
/// the format cannot hold the members.
u64 least_list_bytes(const Selection& selection, WideRange range, const ListShape& shape);

/// Returns the number of matches.
u64 write_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
               const ListShape& shape, const files::ByteSink& sink);

/// The same for the primes of a window past 2^128.
u64 write_big_list(const Scheduler& scheduler, const big::Walk& walk, Range offsets,
                   const ListShape& shape, const files::ByteSink& sink);

// The rest is for this folder alone.

/// Calls `list` with windows in order, until the matches that it returns make up `first`. Returns
/// their number, without those that the last window has too many.
u64 list_windows(const Scheduler& scheduler, const Selection& selection, WideRange range,
                 const std::optional<First>& first, const std::function<u64(const Window&)>& list);

/// Gives a unit's output the members of its matches as Numbers, and returns how many matches.
template <class Number>
u64 write_members(const Window& window, const MatchUnit& unit);

/// Appends them to the list instead, and gives the output what was written there.
u64 append_on_device(const Window& window, const MatchUnit& unit, DeviceList& list);

/// Runs a phase whose output has about so many bytes for each member.
u64 run_list_phase(const Scheduler& scheduler, const std::string& id, const Window& window,
                   double member_bytes, const files::ByteSink& sink,
                   const std::function<u64(const MatchUnit&)>& work);

}  // namespace warpsieve
