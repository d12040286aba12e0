#include "kernels/stages/shapes.hpp"

#include <fmt/format.h>

namespace warpsieve::stages {
namespace {

void check_between(const char* name, u64 value, u64 least, u64 most) {
  if (least <= value && value <= most) return;
  throw RequestError(fmt::format("{} is {}, but must be {} to {}", name, value, least, most));
}

void check_room(const char* name, u64 size, u64 needed) {
  if (size >= needed) return;
  throw RequestError(fmt::format("{} has {} elements, but needs {}", name, size, needed));
}

}  // namespace

void check_bitset(u64 words, u64 bit_count) {
  check_between("the number of bits", bit_count, 0, u64{1} << 32);
  check_room("the array of words", words, divide_up(bit_count, 32U));
}

void check_grouping(u64 keys, Banding banding, u64 grouped, u64 run_ends) {
  check_between("the number of bands", banding.bands, 1, 4096);
  check_between("the shift", banding.shift, 0, 31);
  check_between("the tile size", banding.tile_size, 1024, 32768);
  if (banding.tile_size % 1024 != 0) throw RequestError("the tile size must be a multiple of 1024");
  check_room("the array of grouped keys", grouped, banding.tiles(keys) * banding.tile_size);
  check_room("the array of run ends", run_ends, banding.tiles(keys) * banding.bands);
}

void check_search(u64 keys, u64 queries, u64 answers) {
  check_between("the number of keys", keys, 0, kMaxU32);
  if (answers == queries) return;
  throw RequestError(fmt::format("there are {} queries, but {} answers", queries, answers));
}

void check_matrix(u64 keys, u64 rows, u64 columns) {
  if (u128{rows} * columns != keys) {
    throw RequestError(
        fmt::format("{} keys are not a matrix of {} rows and {} columns", keys, rows, columns));
  }
  check_between("the number of rows", rows, 0, 65535);
}

}  // namespace warpsieve::stages
