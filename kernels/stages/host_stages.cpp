// The host versions of the stages. They say what each stage means, and are not tuned.
#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/stages/shapes.hpp"

namespace warpsieve {
namespace {

// Calls answer(index, keys below the query, whether it is among them) for each query.
template <class Answer>
void search(std::span<const u64> keys, KeyOrder order, std::span<const u64> queries,
            u64 answer_count, Answer answer) {
  stages::check_search(keys.size(), queries.size(), answer_count);
  std::vector<u64> sorted;
  if (order == KeyOrder::kGroupsOf32) {
    sorted.assign(keys.begin(), keys.end());
    std::sort(sorted.begin(), sorted.end());
    keys = sorted;
  }
  for (std::size_t index = 0; index < queries.size(); ++index) {
    const auto bound = std::lower_bound(keys.begin(), keys.end(), queries[index]);
    answer(index, static_cast<u32>(bound - keys.begin()),
           bound != keys.end() && *bound == queries[index]);
  }
}

}  // namespace

u64 scatter_bits(std::span<const u32> indices, std::span<u32> words, u64 bit_count) {
  stages::check_bitset(words.size(), bit_count);
  u64 out_of_range = 0;
  for (const u32 index : indices) {
    if (index < bit_count) {
      words[index / 32] |= 1U << index % 32;
    } else {
      ++out_of_range;
    }
  }
  return out_of_range;
}

void group_by_band(std::span<const u32> keys, Banding banding, std::span<u32> grouped,
                   std::span<u16> run_ends) {
  stages::check_grouping(keys.size(), banding, grouped.size(), run_ends.size());
  for (std::size_t tile = 0; tile < banding.tiles(keys.size()); ++tile) {
    const std::size_t first = tile * banding.tile_size;
    const auto own = keys.subspan(first, std::min<u64>(banding.tile_size, keys.size() - first));
    const auto cursors = run_ends.subspan(tile * banding.bands, banding.bands);
    std::fill(cursors.begin(), cursors.end(), 0);
    for (const u32 key : own) {
      if (const u32 band = key >> banding.shift; band < banding.bands) ++cursors[band];
    }
    std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), u16{0});
    for (const u32 key : own) {
      if (const u32 band = key >> banding.shift; band < banding.bands) {
        grouped[first + cursors[band]++] = key;
      }
    }
  }
}

void lower_bounds(std::span<const u64> keys, KeyOrder order, std::span<const u64> queries,
                  std::span<u32> bounds) {
  search(keys, order, queries, bounds.size(),
         [&](u64 index, u32 below, bool /*found*/) { bounds[index] = below; });
}

void find_members(std::span<const u64> keys, KeyOrder order, std::span<const u64> queries,
                  std::span<u8> found) {
  search(keys, order, queries, found.size(),
         [&](u64 index, u32 /*below*/, bool is_member) { found[index] = is_member ? 1 : 0; });
}

void replace_found(std::span<const u64> keys, KeyOrder order, std::span<u64> queries) {
  search(keys, order, queries, queries.size(), [&](u64 index, u32 /*below*/, bool found) {
    if (found) queries[index] = kMaxU64;
  });
}

void sort_columns(std::span<u32> matrix, std::size_t rows, std::size_t columns) {
  stages::check_matrix(matrix.size(), rows, columns);
  if (matrix.empty()) return;
  std::vector<u32> keys(rows);
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) keys[row] = matrix[row * columns + column];
    std::sort(keys.begin(), keys.end());
    for (std::size_t row = 0; row < rows; ++row) matrix[row * columns + column] = keys[row];
  }
}

}  // namespace warpsieve
