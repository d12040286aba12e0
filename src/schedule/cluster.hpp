#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve {

/// The processes that were launched together on one job. Rank 0 coordinates. Only the thread that
/// made it may call it.
class Cluster {
 public:
  /// A rank looks for messages this often. MPI's own waiting would keep a core busy.
  static constexpr std::chrono::microseconds kPollInterval{500};

  struct Place {
    u32 rank = 0;
    u32 ranks = 1;
    u32 rank_on_machine = 0;
    u32 sharing_processors = 1;  // ranks that may run where this one may, itself included
  };

  struct Message {
    u32 sender;
    std::vector<u8> bytes;
  };

  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  virtual ~Cluster() = default;

  virtual Place place() const = 0;
  bool is_root() const { return place().rank == 0; }

  /// On rank 0 it does not wait, so that a stopped rank cannot stall the others.
  virtual void send(u32 rank, std::vector<u8> bytes) = 0;

  /// Gives nothing if no message has come.
  virtual std::optional<Message> receive() = 0;

  /// Waits until all ranks have called it.
  virtual void finish() = 0;

  /// Ends all ranks with this exit status.
  virtual void abort(int status) = 0;

  /// A rank may be silent for this long, at least, before its work is given to another.
  double patience_seconds = 10;
  /// The ranks that a phase has ended without. finish() would wait for them for ever.
  std::set<u32> silent_ranks;
};

}  // namespace warpsieve
