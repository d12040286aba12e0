// The pattern sieve on a GPU. A batch is one launch of the sieve, and one of each test that
// follows.
#include <fmt/format.h>

#include "algorithms/patterns/sieve/wheel_sieve.hpp"
#include "kernels/patterns/pattern_sieve.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::patterns {
namespace {

using namespace gpu;

// The tables stay in the L1 cache that the shared memory leaves over.
constexpr u32 kTableLimitPerMember = 32;
constexpr u32 kMostTableLimit = 200;
constexpr u32 kLongestPeriod = 700;

u32 longest_segment(const DeviceLimits& limits) {
  return round_down(8 * (limits.dynamic_shared_bytes() - kSpareBytes), kRowLength);
}

template <class T>
DeviceBuffer<T> uploaded(const std::vector<T>& values, const Stream& stream) {
  if (values.empty()) return {};
  DeviceBuffer<T> buffer(values.size());
  buffer.upload(values, stream.handle());
  return buffer;
}

class GpuBatches {
 public:
  GpuBatches(Context& context, const SieveTables& tables, const Plan& plan)
      : context_(context), tables_(tables) {
    // A single segment must fit, however many survive it.
    capacity_ = std::max<u64>(plan.batch_survivors * 5 / 4, plan.longest_segment);
    make_room(2 * capacity_ * sizeof(u64) + tables.wheel.residues.size() * sizeof(u64) +
              tables.primes.size() * sizeof(SievingPrime) + tables.phases.size() * sizeof(u32));
    residues_ = uploaded(tables.wheel.residues, stream_);
    upload_roots();
    upload_small_roots();
    sizes_ = DeviceBuffer<u64>(kFirstSize + 1 + 2 * tables.members.size());
  }

  u64 sieve(const Batch& batch, std::vector<u64>* found) {
    context_.select();
    const bool collects = batch.needs_tests || found != nullptr;
    if (collects && lists_.size() == 0) lists_ = DeviceBuffer<u64>(2 * capacity_);
    const u32 last_pass = queue(batch, collects);

    std::vector<u64> sizes(sizes_.size());
    copy_bytes(sizes.data(), sizes_.data(), sizes_.bytes(), stream_.handle());
    const auto [first, last] = batch.segments;
    if (sizes[kSegmentsDone] != last - first + 1) {
      throw WrongResult(
          fmt::format("the GPU sieved {} of {} segments", sizes[kSegmentsDone], last - first + 1));
    }
    if (collects && sizes[kFirstSize] > capacity_) return sieve_halves(batch, found);

    const u64 count = sizes[kFirstSize + last_pass];
    if (found != nullptr && count != 0) {
      found->resize(found->size() + count);
      copy_bytes(&(*found)[found->size() - count], list_after(last_pass).indices,
                 count * sizeof(u64), stream_.handle());
    }
    return count;
  }

 private:
  // Places in sizes_. The size of each pass's list follows the first.
  static constexpr u32 kSegmentsDone = 0;
  static constexpr u32 kFirstSize = 1;

  void make_room(u64 bytes) {
    if (bytes + context_.kept_bytes() > context_.usable_bytes(bytes, context_.kept_bytes()))
      context_.free_kept_memory();
  }

  // The tiers end at whole batches of roots, so the last prime is repeated to fill one.
  void upload_roots() {
    if (tables_.primes.empty()) return;
    std::vector<SievingPrime> primes = tables_.primes;
    std::vector<u32> phases = tables_.phases;
    primes.resize(primes.size() + kPrimeBatch, tables_.primes.back());
    phases.resize(primes.size() * tables_.members.size(), tables_.phases.back());
    primes_ = uploaded(primes, stream_);
    phases_ = uploaded(phases, stream_);
  }

  void upload_small_roots() {
    std::vector<WordTable> word_tables;
    std::vector<u32> words;
    for (const auto& [period, multiples] : tables_.small_roots) {
      word_tables.push_back({SievingPrime(period, tables_.wheel.modulus % period),
                             static_cast<u32>(words.size()), kRowLength % period});
      std::vector<u8> is_root(period + kRowLength + kWarpSize);
      for (const auto [prime, first] : multiples) {
        for (u32 position = first; position < is_root.size(); position += prime)
          is_root[position] = 1;
      }
      for (u32 position = 0; position < period + kWarpSize; ++position) {
        u32& word = words.emplace_back();
        for (u32 bit = 0; bit < 32; ++bit) word |= u32{is_root[position + kWarpSize * bit]} << bit;
      }
    }
    word_tables_ = uploaded(word_tables, stream_);
    words_ = uploaded(words, stream_);
  }

  IndexList list_after(u32 pass) const {
    return {lists_.data() + pass % 2 * capacity_, capacity_, sizes_.data() + kFirstSize + pass};
  }

  RootTiers tiers_for(const Batch& batch) const {
    const auto end_at = [&](u32 limit) {
      const RootSpan roots = tables_.roots_up_to(std::min(limit, batch.depth));
      return static_cast<u32>(round_up(roots.primes.size() * roots.members, kPrimeBatch));
    };
    return {{primes_.data(), phases_.data(), static_cast<u32>(tables_.members.size())},
            end_at(batch.grid.length / context_.tuning.dense_hits_in_bits),
            end_at(batch.grid.length / context_.tuning.medium_hits),
            end_at(batch.depth)};
  }

  // Returns the number of passes of tests.
  u32 queue(const Batch& batch, bool collects) {
    const DeviceLimits& limits = context_.limits;
    const u32 warps = limits.threads_per_block / kWarpSize;
    const PatternLaunch launch{
        .grid = batch.grid,
        .segments = batch.segments,
        .residues = residues_.data(),
        .tables = {word_tables_.data(), static_cast<u32>(word_tables_.size()), words_.data()},
        .tiers = tiers_for(batch),
        .segments_done = sizes_.data() + kSegmentsDone,
        .blocks =
            static_cast<u32>(std::min<double>(limits.multiprocessors, batch.segments.width())),
        .threads = limits.threads_per_block,
        .dense_warps = std::max(static_cast<u32>(context_.tuning.dense_share * warps), 1U)};

    sizes_.zero(stream_.handle());
    if (collects) {
      collect_pattern_survivors(launch, list_after(0), stream_.handle());
    } else {
      count_pattern_survivors(launch, sizes_.data() + kFirstSize, stream_.handle());
    }
    u32 pass = 0;
    if (!batch.needs_tests) return pass;
    for (const MemberTest test : {MemberTest::kFermat, MemberTest::kProof}) {
      for (const Member member : tables_.members) {
        keep_passers(test, member, list_after(pass), list_after(pass + 1), limits,
                     stream_.handle());
        ++pass;
      }
    }
    return pass;
  }

  u64 sieve_halves(Batch batch, std::vector<u64>* found) {
    const Range all = batch.segments;
    batch.segments = all.first((all.stop - all.start + 1) / 2);
    const u64 count = sieve(batch, found);
    batch.segments = all.after(batch.segments).value();
    return count + sieve(batch, found);
  }

  Context& context_;
  const SieveTables& tables_;
  u64 capacity_ = 0;
  Stream stream_;
  DeviceBuffer<u64> residues_;
  DeviceBuffer<SievingPrime> primes_;
  DeviceBuffer<u32> phases_;
  DeviceBuffer<WordTable> word_tables_;
  DeviceBuffer<u32> words_;
  DeviceBuffer<u64> lists_;  // two, which the passes read and write in turn
  DeviceBuffer<u64> sizes_;
};

}  // namespace

Machine gpu_machine(const Engine& engine) {
  const Context& context = *engine.gpu;
  const u32 longest = longest_segment(context.limits);
  return {.workers = context.limits.multiprocessors,
          .host_threads = engine.threads,
          .longest_segment = longest,
          .dense_limit = longest / context.tuning.medium_hits,
          .costs = kGpuCosts,
          .batch_seconds = kGpuBatchSeconds,
          .table_limit_per_member = kTableLimitPerMember,
          .most_table_limit = kMostTableLimit,
          .longest_period = kLongestPeriod,
          .least_bytes = u64{2} * longest * sizeof(u64),
          .memory_cap = engine.memory_cap};
}

BatchSieve start_on_gpu(const Engine& engine, const SieveTables& tables, const Plan& plan) {
  engine.gpu->select();  // before the stream is made
  return std::bind_front(&GpuBatches::sieve,
                         std::make_shared<GpuBatches>(*engine.gpu, tables, plan));
}

}  // namespace warpsieve::patterns
