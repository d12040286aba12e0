#include "matches/sieve/gpu/root_lister.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "matches/density.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::patterns {

using namespace gpu;

RootLister::RootLister(Context& context, const PrimeStore& store, const SieveTables& tables,
                       const Plan& plan, const Stream& stream)
    : context_(context),
      limits_(context.limits),
      store_(store),
      // The last batch may be visited only in part. Listing all of it does no harm.
      first_listed_(store.count_up_to(plan.depth) - kPrimeBatch),
      step_(tables.wheel.modulus),
      hit_lists_(plan.hit_bytes),
      sweep_width_(plan.sweep_width),
      far_plan_(plan.far) {
  if (plan.far.stored_depth != 0) far_.emplace(context, plan);
  for (const u64 residue : tables.wheel.residues)
    step_ = std::gcd(step_, residue - tables.wheel.residues.front());
  origin_ = tables.wheel.residues.front() % step_;
  for (const Member member : tables.members)
    members_.push_back({member.at(origin_), member.stride * step_});
  listing_.size = static_cast<u32>(members_.size());

  upload_classes(tables.wheel, stream);
  upload_filter(stream);
  upload_inverses(stream);
}

void RootLister::upload_classes(const PatternWheel& wheel, const Stream& stream) {
  std::vector<u16> classes(wheel.modulus / step_);
  for (const u64 residue : wheel.residues)
    classes[residue / step_] = static_cast<u16>(listing_.classes++);
  classes_ = {classes, stream.handle()};
  listing_.turn = SmallModulus(static_cast<u32>(classes.size()));
  listing_.class_of_step = classes_.data();
}

// A member that has no root of its own for a prime repeats that of another.
void RootLister::upload_filter(const Stream& stream) {
  u64 primes = 0;
  for (const u32 prime : seed_primes({3, RootFilter::kLargestPrime})) {
    const std::vector<u32> roots = roots_modulo(prime, members_);
    if (roots.empty()) continue;
    primes |= u64{1} << prime;
    for (u32 i = 0; i < RootFilter::periods().size(); ++i) {
      const u32 period = RootFilter::periods()[i];
      if (period % prime != 0) continue;
      // This is 1 modulo the prime, and 0 modulo the rest of the period.
      const u32 unit = period / prime * modular_inverse(period / prime, prime);
      u32 weight = modular_inverse(static_cast<u32>(members_.front().stride % prime), prime);
      for (RootFilter::Residues& weights : listing_.weights) {
        weights[i] = (weights[i] + weight * unit) % period;
        weight = (weight << RootFilter::kDigitBits) % prime;
      }
      for (u32 member = 0; member < listing_.size; ++member) {
        u32& negated = listing_.members[member].negated_roots[i];
        negated = (negated + (prime - roots[member % roots.size()]) * unit) % period;
      }
    }
  }
  filter_ = {std::array{RootFilter(primes)}, stream.handle()};
  listing_.filter = filter_.data();
}

void RootLister::upload_inverses(const Stream& stream) {
  const RootFilter::Residues periods = RootFilter::periods();
  inverses_ = DeviceBuffer<u16>(
      std::accumulate(periods.begin(), periods.end(), kMostListedMembers * kMostListedStride));
  u16* unused = inverses_.data();
  const auto inverses_modulo = [&](u32 modulus) {
    fill_inverses(modulus, unused, limits_, stream.handle());
    return std::exchange(unused, unused + modulus);
  };
  std::ranges::transform(periods, listing_.inverses.begin(), inverses_modulo);
  for (u32 i = 0; i < listing_.size; ++i) {
    const auto stride = static_cast<u32>(members_[i].stride);
    ListedMember& member = listing_.members[i];
    member.stride = SmallModulus(stride);
    member.inverses = inverses_modulo(stride);
    member.stride_twos = std::countr_zero(stride);
    member.odd_inverse = word_inverse<u64>(stride >> member.stride_twos);
  }
}

RootListing RootLister::listing_for(Range indices) const {
  const u64 first = step_from(indices.start);
  RootListing listing = listing_;
  listing.offsets = indices.stop / step_ + (indices.stop % step_ >= origin_ ? 1 : 0) - first;
  listing.first_step = static_cast<u32>(first % listing.turn.value());
  for (u32 i = 0; i < listing.size; ++i) {
    listing.members[i].first = static_cast<u64>(members_[i].at(first));
    listing.members[i].rounded_first = static_cast<float>(members_[i].at(first));
    RootFilter::Residues& negated = listing.members[i].negated_roots;
    std::ranges::transform(negated, RootFilter::periods(), negated.begin(),
                           [&](u32 at_zero, u32 period) {
                             return static_cast<u32>((first % period + at_zero) % period);
                           });
  }
  return listing;
}

// A sweep reaches a little further than is wanted, so that the short units of the checks which
// follow it are sieved too.
bool RootLister::reach(Range chunk, Range wanted, const Stream& stream) {
  if (!far_ || (sweep_ && sweep_->overlap(chunk) == chunk)) return true;
  context_.drop_checksum();
  const Range rest{chunk.start, std::max(wanted.stop, chunk.stop)};
  if (rest.width() < static_cast<double>(far_plan_.least_width)) return false;

  stream.synchronize();
  sweep_.reset();
  for (Range sweep = rest.first(sweep_width_);; sweep = sweep.first(sweep_width_)) {
    sweep.stop = std::max(sweep.stop, chunk.stop);
    sweep.stop +=
        std::min((sweep.stop - sweep.start) / FarPlan::kMarginParts, kMaxU64 - sweep.stop);
    if (far_->list(listing_for(sweep))) {
      sweep_ = sweep;
      return true;
    }
    ++context_.split_chunks;
    if (sweep_width_ <= chunk.stop - chunk.start + 1) return false;
    sweep_width_ = divide_up(sweep_width_, 2U);
  }
}

Hits RootLister::list(const Batch& batch, u32* have_overflowed, const Stream& stream) const {
  const Range chunk = batch.grid.chunk;
  RootListing listing = listing_for(chunk);
  listing.length = batch.grid.length;
  const u64 near_depth = far_ ? std::min<u64>(batch.depth, far_plan_.stored_depth) : batch.depth;
  const LargePrimes primes{store_.packed(), first_listed_, store_.count_up_to(near_depth)};
  const Hits hits =
      Hits::within(hit_lists_.span(), static_cast<u32>(batch.grid.segments()), have_overflowed);
  list_roots(listing, primes, hits, limits_, stream.handle());
  if (far_) {
    take_far_roots(listing, step_from(chunk.start) - step_from(sweep_.value().start), far_->roots(),
                   hits, limits_, stream.handle());
  }
  return hits;
}

}  // namespace warpsieve::patterns
