// The members of a range's matches: for a callback, in device memory, or as the bytes of a file.
#pragma once

#include "matches/phases.hpp"
#include "warpsieve/device.hpp"

namespace warpsieve {

using WideNumberSink = std::function<void(std::span<const u128>)>;

/// A batch has whole matches. The first needs members that fit 64 bits.
void list_matches(const Scheduler& scheduler, const Selection& selection, Range range,
                  const NumberSink& sink);
void list_matches(const Scheduler& scheduler, const Selection& selection, WideRange range,
                  const WideNumberSink& sink);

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

enum class ListFormat { kText, kU64, kNpy };

struct ListShape {
  ListFormat format = ListFormat::kText;
  std::string heading;  // a line above a text
};

/// The first bytes of an npy file, which depend on all that follows them.
inline constexpr u64 kNpyHeaderBytes = 128;

/// A lower bound on the size of the file, for refusing one that cannot fit. Throws RequestError if
/// the format cannot hold the members.
u64 least_list_bytes(const Selection& selection, WideRange range, const ListShape& shape);

/// Returns the number of matches.
u64 write_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
               const ListShape& shape, const files::ByteSink& sink);

// The rest is for this folder alone.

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
