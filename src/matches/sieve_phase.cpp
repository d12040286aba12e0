#include "matches/sieve_phase.hpp"

#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {

PhaseSpec sieve_spec(const SieveJob& job) {
  PhaseSpec spec{.id = job.id, .indices = job.range, .grain = kWordWidth, .output = job.output};
  spec.cost.cpu_seconds = [need = job.need](Range range, const Engine& cpu) {
    const double visiting = need == Need::kBits ? 1e-9 * kNanosecondsToVisit * range.width() : 0;
    return cpu::sieving_seconds(range, need, cpu.threads, cpu.memory_cap) + visiting / cpu.threads;
  };
  return spec;
}

double usual_chunk_width(const PreparedSieve& sieve, Range range) {
  const Range chunk = sieve.next_chunk({std::max(range.start, range.stop / 2), range.stop});
  return std::max<double>(chunk.width(), kWordWidth);
}

}  // namespace warpsieve
