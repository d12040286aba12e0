// The paths of an x86-64 processor. Only these functions use its newer instructions.
#include "engines/cpu/vector_loops.hpp"

namespace warpsieve::cpu {
namespace {

[[gnu::target("avx2")]] void presieve_avx2(std::span<const PatternTable> tables, u64 first,
                                           std::span<u8> bytes) {
  presieve_loop<32>(tables, first, bytes);
}

[[gnu::target("avx512f")]] void presieve_avx512(std::span<const PatternTable> tables, u64 first,
                                                std::span<u8> bytes) {
  presieve_loop<64>(tables, first, bytes);
}

[[gnu::target("bmi2")]] void mark_sparse_bmi2(std::span<const SievingPrime> primes, u64 first,
                                              u8* bytes, u32 length) {
  mark_sparse_loop(primes, first, bytes, length);
}

[[gnu::target("popcnt")]] u64 count_bits_popcnt(std::span<const u64> words) {
  return count_bits_loop(words);
}

[[gnu::target("avx512f,avx512vpopcntdq")]] u64 count_bits_avx512(std::span<const u64> words) {
  return count_bits_loop(words);
}

}  // namespace

std::vector<VectorPath> available_paths() {
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("popcnt");
  std::vector<VectorPath> paths;
  if (avx2 && __builtin_cpu_supports("avx512f")) {
    const bool vector_popcount = __builtin_cpu_supports("avx512vpopcntdq");
    paths.push_back({"avx512", 401, presieve_avx512, mark_sparse_bmi2,
                     vector_popcount ? count_bits_avx512 : count_bits_popcnt});
  }
  if (avx2) paths.push_back({"avx2", 251, presieve_avx2, mark_sparse_bmi2, count_bits_popcnt});
  paths.push_back(kPortablePath);
  return paths;
}

}  // namespace warpsieve::cpu
