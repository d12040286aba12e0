// A module of its own, which the program loads only under a launcher. MPI's default handler ends
// the whole job if a call fails, so none is checked.
#include <mpi.h>

#include <algorithm>
#include <list>

#include "platform/affinity.hpp"
#include "schedule/cluster.hpp"

namespace warpsieve {
namespace {

u32 ask(int (*query)(MPI_Comm, int*), MPI_Comm group) {
  int answer = 0;
  query(group, &answer);
  return answer;
}

u32 count_sharing_processors(MPI_Comm machine) {
  const ProcessorSet own = own_processors();
  std::vector<ProcessorSet> all(ask(MPI_Comm_size, machine));
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, machine);
  return std::ranges::count_if(all, [&](const ProcessorSet& other) { return (other & own).any(); });
}

// The analyzer cannot follow a request from the call that starts it to a later one that tests it.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    place_ = {ask(MPI_Comm_rank, MPI_COMM_WORLD), ask(MPI_Comm_size, MPI_COMM_WORLD),
              ask(MPI_Comm_rank, machine), std::max(count_sharing_processors(machine), 1U)};
    MPI_Comm_free(&machine);
  }

  Place place() const override { return place_; }

  void send(u32 rank, std::vector<u8> bytes) override {
    Transfer& transfer = sends_.emplace_back(Transfer{{rank, std::move(bytes)}});
    MPI_Isend(transfer.message.bytes.data(), static_cast<int>(transfer.message.bytes.size()),
              MPI_BYTE, static_cast<int>(rank), 0, MPI_COMM_WORLD, &transfer.request);
    if (!is_root()) MPI_Wait(&transfer.request, MPI_STATUS_IGNORE);
  }

  std::optional<Message> receive() override {
    sends_.remove_if([](Transfer& transfer) { return transfer.completes_within(0); });
    start_receiving();
    // A rank's messages are taken in order, so one that is under way holds back its later ones.
    std::set<u32> held_back;
    for (auto transfer = receives_.begin(); transfer != receives_.end(); ++transfer) {
      if (held_back.insert(transfer->message.sender).second && transfer->completes_within(0)) {
        Message message = std::move(transfer->message);
        receives_.erase(transfer);
        return message;
      }
    }
    return std::nullopt;
  }

  void finish() override {
    for (Transfer& transfer : sends_) MPI_Wait(&transfer.request, MPI_STATUS_IGNORE);
    // Open MPI's launcher can hang if one rank aborts while another is finalizing.
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }

  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  struct Transfer {
    bool completes_within(double seconds) {
      int is_complete = 0;
      const double end = MPI_Wtime() + seconds;
      do {
        MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
      } while (is_complete == 0 && MPI_Wtime() < end);
      return is_complete != 0;
    }

    Message message;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  // A long message moves only while MPI is being called. It gets a second, in case its sender
  // stops.
  void start_receiving() {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return;

    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Transfer& transfer = receives_.emplace_back(
        Transfer{{static_cast<u32>(status.MPI_SOURCE), std::vector<u8>(size)}});
    MPI_Irecv(transfer.message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
              &transfer.request);
    transfer.completes_within(1);
  }

  Place place_;
  std::list<Transfer> sends_;
  std::list<Transfer> receives_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace
}  // namespace warpsieve

extern "C" [[gnu::visibility("default")]] warpsieve::Cluster* warpsieve_join_cluster() {
  static warpsieve::MpiCluster cluster;
  return &cluster;
}
