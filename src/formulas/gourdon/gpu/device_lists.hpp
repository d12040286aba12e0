#pragma once

#include <utility>

#include "formulas/gourdon/estimates.hpp"
#include "formulas/gourdon/kernels/kernels.hpp"
#include "kernels/runtime/memory.hpp"

namespace warpsieve::gourdon {

/// Arrays that share one allocation, as each allocation takes as long as a small kernel.
class ArrayLayout {
 public:
  /// Returns the new array's offset.
  template <class T>
  u64 add(u64 size) {
    return std::exchange(bytes_, round_up(bytes_ + size * sizeof(T), 256U));
  }

  u64 bytes() const { return bytes_; }

 private:
  u64 bytes_ = 0;
};

/// Queues a copy of `values` to `memory`, and returns where they will be.
template <class T>
T* queue_upload(u8* memory, const std::vector<T>& values, gpu::StreamHandle stream) {
  gpu::queue_copy(memory, values.data(), values.size() * sizeof(T), stream);
  return reinterpret_cast<T*>(memory);
}

/// The lists of math/tables.hpp, made on the device. They are complete once the stream is.
class DeviceLists {
 public:
  /// Without floors there are only the primes.
  DeviceLists(const Plan& plan, Slab slab, const ListFloors& floors,
              const gpu::DeviceLimits& limits, gpu::StreamHandle stream) {
    gpu::ListSieve sieve{slab, floors};
    const std::vector<TablePrime> primes = plan.table_primes(slab.last);
    const u64 start_count = u64{sieve.tables()} * sieve.blocks() + 1;

    ArrayLayout layout;
    const u64 at_ranks = layout.add<RankWord>(sieve.tables() * sieve.table_words());
    const u64 at_starts = layout.add<u32>(start_count);
    const u64 at_primes = layout.add<TablePrime>(primes.size());
    const u64 at_lists = layout.add<CompositeList>(sieve.tables());
    const u64 at_prime_list = layout.add<u32>(most_primes_in(slab.width()));
    ranks_ = gpu::DeviceBuffer<u8>(layout.bytes());
    sieve.ranks = reinterpret_cast<RankWord*>(ranks_.data() + at_ranks);
    sieve.starts = reinterpret_cast<u32*>(ranks_.data() + at_starts);
    sieve.primes = queue_upload(ranks_.data() + at_primes, primes, stream);
    sieve.prime_count = static_cast<u32>(primes.size());
    gpu::zero_bytes(sieve.starts, start_count * sizeof(u32), stream);
    gpu::find_members(sieve, limits, stream);

    // No close bound on the number of composites is known, so their room waits for the counts.
    std::vector<u32> starts(floors.size == 0 ? 0 : floors.size + 1);
    for (u64 list = 0; list < starts.size(); ++list)
      gpu::copy_bytes(&starts[list], sieve.starts + (list + 1) * sieve.blocks(), sizeof(u32),
                      stream);
    ArrayLayout entries;
    std::vector<std::pair<u64, u64>> offsets;
    for (u32 list = 0; list < floors.size; ++list) {
      const u32 size = starts[list + 1] - starts[list];
      const u64 at_numbers = entries.add<u32>(size);
      offsets.emplace_back(at_numbers, entries.add<Tag>(size));
    }
    entries_ = gpu::DeviceBuffer<u8>(entries.bytes());

    std::vector<CompositeList> lists{
        {{sieve.ranks, reinterpret_cast<u32*>(ranks_.data() + at_prime_list), slab}}};
    for (const auto& [at_numbers, at_tags] : offsets) {
      lists.push_back({{sieve.ranks + lists.size() * sieve.table_words(),
                        reinterpret_cast<u32*>(entries_.data() + at_numbers), slab},
                       reinterpret_cast<Tag*>(entries_.data() + at_tags),
                       floors.indices[lists.size() - 1]});
    }
    const CompositeList* const on_device = queue_upload(ranks_.data() + at_lists, lists, stream);
    gpu::write_members(sieve, on_device, limits, stream);
    tables_ = {lists.front(), on_device + 1};
  }

  const Tables& tables() const { return tables_; }

 private:
  gpu::DeviceBuffer<u8> ranks_;
  gpu::DeviceBuffer<u8> entries_;
  Tables tables_;
};

/// A list of primes, with what keeps it and its running weights.
struct DevicePrimes {
  PrimeList list;
  std::shared_ptr<const DeviceLists> lists;
  std::shared_ptr<gpu::DeviceBuffer<u8>> running;
};

}  // namespace warpsieve::gourdon
