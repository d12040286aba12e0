#include <fmt/format.h>

#include "kernels/runtime/memory.hpp"
#include "questions/list/list.hpp"

namespace warpsieve {

u64 append_on_device(const Window& window, const MatchUnit& unit, DeviceList& list) {
  const MemberTable table(window);
  const u64 first = list.size;
  gpu::DeviceBuffer<u64> indices;
  const auto append = [&](u64 count, const ListSink::Write& write) {
    const u64 size = count * table.size();
    if (size > list.room.size - list.size) {
      throw RequestError(fmt::format("the array holds {} primes, and the range has at least {}",
                                     list.room.size, list.size + size));
    }
    u64* const members = list.room.data + std::exchange(list.size, list.size + size);
    if (window.has_members_as_indices()) {
      write(members, list.stream);
    } else if (count != 0) {
      if (indices.size() < count) indices = gpu::DeviceBuffer<u64>(count + count / 8);
      write(indices.data(), list.stream);
      gpu::write_members(table, {indices.data(), count}, members, list.stream);
    }
    gpu::synchronize(list.stream);
  };
  const auto upload = [&](std::span<const u64> found) {
    append(found.size(), [&](u64* to, gpu::StreamHandle stream) {
      gpu::copy_bytes(to, found.data(), found.size_bytes(), stream);
    });
  };
  unit.matches.list(unit.stretch, {upload, append});

  std::vector<u64> piece;
  for (u64 done = first; unit.output && done < list.size; done += piece.size()) {
    piece.resize(std::min(kMiB, list.size - done));
    gpu::copy_bytes(piece.data(), list.room.data + done, piece.size() * sizeof(u64), list.stream);
    unit.output(files::bytes_of(piece));
  }
  return (list.size - first) / table.size();
}

}  // namespace warpsieve
