// The formula's kernels. This header needs no CUDA.
#pragma once

#include "formulas/mertens/items.hpp"
#include "math/limb_total.hpp"
#include "sieve/functions/device_sieve.hpp"
#include "warpsieve/device.hpp"

namespace warpsieve::mertens {

struct DeviceTerms {
  LimbTotal sum;
  LimbTotal weight;
};

void launch_quotients(const Dividend& dividend, DeviceSpan<const Multiplier> multipliers,
                      Quotient* ys, const gpu::DeviceLimits& limits, gpu::StreamHandle stream);

/// Sieves the rows of some whole words.
void launch_sieve(const functions::SieveLaunch& sieve, Word* words, gpu::StreamHandle stream);

/// Fills in `within_group`, and leaves the sum of m in each group in `before_group`.
void launch_group_sums(const Chunk& chunk, const gpu::DeviceLimits& limits,
                       gpu::StreamHandle stream);

struct TableLaunch {
  Chunk chunk;
  const TableTask* tasks;
  u32 count;
  u32 table_places;
  const Quotient* ys;
  Widths widths;
};

void launch_tables(const TableLaunch& tables, DeviceTerms* total, const gpu::DeviceLimits& limits,
                   gpu::StreamHandle stream);

/// One of several equal parts of some work.
struct Share {
  u32 index;
  u32 count;

  u64 first_of(u64 all) const { return static_cast<u64>(u128{all} * index / count); }
  u64 end_of(u64 all) const { return Share{index + 1, count}.first_of(all); }
};

void launch_coprime_terms(const CoprimeTerms& terms, Share share, DeviceTerms* total,
                          const gpu::DeviceLimits& limits, gpu::StreamHandle stream);

void launch_items(const Items& items, u64 count, Share share, DeviceTerms* total,
                  const gpu::DeviceLimits& limits, gpu::StreamHandle stream);

}  // namespace warpsieve::mertens
