// A module of its own, which the program loads only under a launcher. MPI's default handler ends
// the whole job if a call fails, so none is checked.
#include <mpi.h>
#include <sched.h>

#include <algorithm>

#include "schedule/cluster.hpp"

namespace warpsieve {
namespace {

u32 ask(int (*query)(MPI_Comm, int*), MPI_Comm group) {
  int answer = 0;
  query(group, &answer);
  return answer;
}

u32 count_sharing_processors(MPI_Comm machine) {
  cpu_set_t own{};
  sched_getaffinity(0, sizeof(own), &own);
  std::vector<cpu_set_t> all(ask(MPI_Comm_size, machine));
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, machine);
  return std::ranges::count_if(all, [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return CPU_COUNT(&other) != 0;
  });
}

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

  void send(u32 rank, std::span<const u8> bytes) override {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(rank), 0,
             MPI_COMM_WORLD);
  }

  std::optional<Message> receive() override {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (has_come == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{static_cast<u32>(status.MPI_SOURCE), std::vector<u8>(size)};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return message;
  }

  void finish() override { MPI_Finalize(); }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  Place place_;
};

}  // namespace
}  // namespace warpsieve

extern "C" [[gnu::visibility("default")]] warpsieve::Cluster* warpsieve_join_cluster() {
  static warpsieve::MpiCluster cluster;
  return &cluster;
}
