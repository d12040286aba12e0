#include "matches/sieve/host_sieve.hpp"

#include <numeric>

#include "math/seed_primes.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::patterns {

HostSieve::HostSieve(const Engine& engine, const SieveTables& tables, const Plan& plan)
    : tables_(tables), plan_(plan) {
  const auto& [path, tuning] = *engine.cpu;
  const PatternWheel& wheel = tables.wheel;
  make_roots(engine.threads);
  const bool is_worth_sharing = 1e9 * plan.seconds * plan.workers > tuning.thread_cost;
  while (segments_.size() < (is_worth_sharing ? plan.workers : 1))
    segments_.emplace_back(path, tuning);
  for (const SmallRoots& roots : tables.small_roots)
    small_tables_.emplace_back(roots.period, roots.multiples, wheel.modulus);
  if (plan.listed_depth == 0) return;

  step_ = wheel.modulus;
  for (const u64 residue : wheel.residues) step_ = std::gcd(step_, residue - wheel.residues[0]);
  plane_bits_ = round_up(divide_up(plan.sweep_width, wheel.modulus), 64U);
  std::vector<u32> strides;
  for (const Member member : tables.members)
    strides.push_back(static_cast<u32>(member.stride * step_));
  large_primes_.emplace(strides, wheel.residues.size() * plane_bits_ / 8, threads(), path, tuning);
}

void HostSieve::make_roots(u32 threads) {
  const Members& members = tables_.members;
  const u128 common = members.common_stride();
  std::vector<u32> values = sieve_small_primes(plan_.depth);
  std::erase_if(values, [&](u32 prime) {
    return prime <= plan_.table_limit || (prime <= common && common % prime == 0);
  });

  primes_.resize(values.size());
  phases_.resize(values.size() * members.size());
  parallel_for(values.size(), 10'000, threads, [&](u64 i) {
    primes_[i] = SievingPrime(values[i], tables_.wheel.modulus % values[i]);
    write_phases(primes_[i], members, &phases_[i * members.size()]);
  });
}

// An offset is a number of steps from the first index that is on the wheel modulo the step.
void HostSieve::mark_listed_roots(u64 first_index) {
  const PatternWheel& wheel = tables_.wheel;
  const Range indices = Range{first_index, kMaxU64}.first(plan_.sweep_width);
  const auto distance_to = [&](u64 residue) {
    return (residue + wheel.modulus - first_index % wheel.modulus) % wheel.modulus;
  };
  const u64 skipped = distance_to(wheel.residues[0]) % step_;

  cpu::BitmapLayout layout{
      .plane_starts = std::vector(wheel.modulus / step_, cpu::BitmapLayout::kNoPlane),
      .offsets = (indices.stop - indices.start + step_ - skipped) / step_,
      .bits = wheel.residues.size() * plane_bits_};
  for (const Member member : tables_.members)
    layout.members.push_back(
        {member.at(first_index) + member.stride * skipped, member.stride * step_});
  for (u64 plane = 0; plane < wheel.residues.size(); ++plane)
    layout.plane_starts[distance_to(wheel.residues[plane]) / step_] =
        static_cast<u32>(plane * plane_bits_);

  const u64 root = wide_square_root(tables_.members.greatest_at(indices.stop));
  listed_.reset();  // in case the marking is cancelled
  large_primes_->mark(layout, {plan_.depth + u64{1}, std::min(root, plan_.listed_depth)},
                      segments_);
  listed_ = indices;
}

u64 HostSieve::listed_bit_of(u64 index, u64 wheel_class) const {
  return wheel_class * plane_bits_ + (index - listed_->start) / tables_.wheel.modulus;
}

void HostSieve::sieve(const Batch& batch, const Use& use) {
  const ClassGrid& grid = batch.grid;
  const bool has_listed = batch.depth > plan_.depth;
  if (has_listed && !(listed_ && listed_->overlap(grid.chunk) == grid.chunk))
    mark_listed_roots(grid.chunk.start);

  const RootSpan roots{
      {primes_.begin(), std::ranges::upper_bound(primes_, batch.depth, {}, &SievingPrime::value)},
      phases_.data(),
      static_cast<u32>(tables_.members.size())};
  const u64 count = batch.segments.stop - batch.segments.start + 1;
  parallel_for_each(count, threads(), [&](u64 task, u32 thread) {
    cpu::Segment& segment = segments_[thread];
    const u64 number = batch.segments.start + task;
    const auto [first, size] = grid.segment(number, tables_.wheel.residues.data());
    segment.sieve({first, 0, size}, grid.modulus, small_tables_, roots);
    if (has_listed && size != 0)
      segment.absorb(large_primes_->bitmap(), listed_bit_of(first, number % grid.classes));
    use(segment, number, thread);
  });
}

}  // namespace warpsieve::patterns
