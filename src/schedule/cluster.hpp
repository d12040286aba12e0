#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve {

/// The processes that were launched together on one job. Rank 0 leads. Only the thread that made
/// it may call it.
class Cluster {
 public:
  /// A rank looks for letters this often. MPI's own waiting would keep a core busy.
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
  bool is_leader() const { return place().rank == 0; }

  virtual void send(u32 rank, std::span<const u8> bytes) = 0;

  /// It does not wait for one to come.
  virtual std::optional<Message> receive() = 0;

  /// Waits until all ranks have called it.
  virtual void finish() = 0;

  /// Ends all ranks with this exit status.
  virtual void abort(int status) = 0;
};

/// Thrown on a rank other than the leader, once its part in a job is done.
struct Dismissed {};

}  // namespace warpsieve
