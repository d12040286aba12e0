#include "matches/sieve/gpu/far_lister.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <utility>

#include "platform/threads.hpp"

namespace warpsieve::patterns {
namespace {

using namespace gpu;

// For each multiprocessor, a launch takes about 20 ms with so many primes and roots together.
constexpr double kMostLaunchedItems = 1.2e7;

}  // namespace

FarLister::FarLister(Context& context, const Plan& plan)
    : context_(context),
      primes_{plan.far.stored_depth + u64{1}, plan.listed_depth},
      sieve_(context, primes_, Need::kBits, 0, plan.far.sieve_bytes),
      lists_(plan.far.root_bytes) {}

bool FarLister::list(const RootListing& sweep) {
  const u32 most_lists = std::min(FarRoots::kMostLists, most_root_segments(context_.limits));
  const u64 last = std::max<u64>(sweep.offsets, 1) - 1;
  roots_.shift = std::bit_width(last / most_lists);
  roots_.hits = Hits::within(lists_.span(), static_cast<u32>(last >> roots_.shift) + 1, nullptr);
  zero_bytes(roots_.hits.sizes, roots_.hits.lists * sizeof(u32), sieve_.stream());
  count_.zero(sieve_.stream());
  synchronize(sieve_.stream());

  const auto limit = [&](Range rest) {
    // Under a third of a prime's roots pass the filter.
    const auto prime = static_cast<double>(rest.start);
    const double items =
        sweep.size * (1 + static_cast<double>(sweep.offsets) / prime / 3) / std::log(prime);
    return rest.first(static_cast<u64>(kMostLaunchedItems * context_.limits.strength() / items) +
                      kWordWidth);
  };
  const u64 splits = context_.split_chunks;
  const auto use = [&](const ChunkBits& chunk) {
    list_far_roots(sweep, chunk.bits, roots_, count_.data(), context_.limits, chunk.stream);
    return [] { Heartbeat::beat_if_due(); };
  };
  for_each_chunk(sieve_, {primes_}, Need::kBits, limit,
                 [&](Range chunk) { return sieve_.with_bits(chunk, use); });

  // A chunk that was halved has given its primes twice, and some composites, which do no harm.
  const u64 count = count_.read(0, sieve_.stream());
  if (context_.split_chunks == splits &&
      std::exchange(earlier_count_, count).value_or(count) != count)
    throw WrongResult(
        fmt::format("the GPU made other primes up to {} than it did before", primes_.stop));

  std::vector<u32> sizes(roots_.hits.lists);
  copy_bytes(sizes.data(), roots_.hits.sizes, sizes.size() * sizeof(u32), sieve_.stream());
  roots_.longest_list = std::ranges::max(sizes);
  return roots_.longest_list <= roots_.hits.capacity;
}

}  // namespace warpsieve::patterns
