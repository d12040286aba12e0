#include "sieve/gpu/downloader.hpp"

#include <algorithm>
#include <vector>

#include "sieve/wrong_result.hpp"

namespace warpsieve::gpu {

// Pinning takes milliseconds, which a job with only short results would never win back.
u8* Downloader::StagingBuffer::on_host(u64 bytes) {
  if (!pinned && bytes > room.bytes() / 32) pinned.emplace(room.bytes());
  if (pinned) return pinned->data();
  unpinned.resize(bytes);
  return unpinned.data();
}

void Downloader::download(u64 pieces, const Pack& pack, const Receive& receive) {
  const auto send = [&](u64 piece) {
    if (piece >= pieces) return;
    StagingBuffer& buffer = buffers_[piece % buffers_.size()];
    const DeviceSpan<const u8> packed = pack(piece, buffer.room.data(), buffer.stream.handle());
    buffer.under_way = {buffer.on_host(packed.size), packed.size};
    queue_copy(buffer.under_way.data(), packed.data, packed.size, buffer.stream.handle());
  };
  try {
    send(0);
    for (u64 piece = 0; piece < pieces; ++piece) {
      send(piece + 1);
      const StagingBuffer& buffer = buffers_[piece % buffers_.size()];
      buffer.stream.synchronize();
      receive(piece, buffer.under_way);
    }
  } catch (...) {
    for (const StagingBuffer& buffer : buffers_)
      buffer.stream.synchronize();  // it reads the caller's memory
    throw;
  }
}

void Downloader::download_slices(DeviceSpan<const u32> starts, u32 item_bytes,
                                 const WriteSlices& write, const Receive& receive) {
  std::vector<u32> known(starts.size);
  copy_bytes(known.data(), starts.data, starts.size * sizeof(u32), buffers_[0].stream.handle());
  std::vector<u32> cuts{0};
  while (known[cuts.back()] != known.back()) {
    const u64 reach = known[cuts.back()] + staging_bytes() / item_bytes;
    cuts.push_back(static_cast<u32>(std::ranges::upper_bound(known, reach) - known.begin()) - 1);
    if (cuts.back() >= known.size() || cuts.back() <= cuts[cuts.size() - 2])
      throw WrongResult("the GPU gave a list whose slices are out of order");
  }
  const auto pack = [&](u64 piece, void* room, StreamHandle stream) {
    write(cuts[piece], cuts[piece + 1], room, stream);
    const u64 items = known[cuts[piece + 1]] - known[cuts[piece]];
    return DeviceSpan<const u8>{static_cast<const u8*>(room), items * item_bytes};
  };
  download(cuts.size() - 1, pack, receive);
}

void download_bits(const PrimeBits& bits, Downloader& downloader, const BitSink& sink) {
  const u64 words = downloader.staging_bytes() / sizeof(u64);
  const auto pack = [&](u64 piece, void* /*room*/, StreamHandle /*stream*/) {
    const PrimeBits own = words_of(bits, piece * words, words);
    return DeviceSpan<const u8>{reinterpret_cast<const u8*>(own.words), own.size() * sizeof(u64)};
  };
  downloader.download(divide_up(bits.size(), words), pack,
                      [&](u64 piece, std::span<const u8> bytes) {
                        sink({words_of(bits, piece * words, words).range,
                              reinterpret_cast<const u64*>(bytes.data())});
                      });
}

}  // namespace warpsieve::gpu
