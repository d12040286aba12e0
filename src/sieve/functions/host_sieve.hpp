// The sieve of a function on the CPU. A thread takes a segment, copies the pattern into it, and
// marks the dense primes block by block. The other primes, the powers and the hits follow.
#pragma once

#include "platform/threads.hpp"
#include "sieve/engine.hpp"
#include "sieve/functions/marks.hpp"

namespace warpsieve::functions {

/// All of the sieve that is the same for each function.
class HostMarks {
 public:
  /// Throws MachineError if the engine lacks the memory.
  HostMarks(const Engine& engine, const SieveJob& job, Range needed_powers, u32 cell_bytes);

  /// The most rows of a chunk. It is a multiple of 32.
  u32 most_rows() const { return most_rows_; }
  u32 threads() const { return threads_; }

 protected:
  /// Cuts some rows into segments, and lists their hits.
  Grid start_chunk(u64 first_row, u32 rows);

  SieveJob job_;
  u32 length_;
  Marks marks_;
  u32 threads_;
  u32 most_rows_ = 0;
  std::vector<std::vector<std::vector<Hit>>> hits_;  // by the thread that listed them, and segment
};

template <class F>
class HostSieve : public HostMarks {
 public:
  using Cell = typename F::Cell;

  HostSieve(const Engine& engine, const SieveJob& job)
      : HostMarks(engine, job, F::kPowers, sizeof(Cell)),
        pattern_(marks_.pattern<F>()),
        cells_(threads_) {}

  /// Calls `read(segment, cells, thread)` for each segment of a chunk, on any thread. All segments
  /// but those of the last layer have a multiple of 32 rows.
  void run(u64 first_row, u32 rows, const auto& read) {
    const Grid grid = start_chunk(first_row, rows);
    const u32 primes = marks_.primes_up_to(grid.root());
    parallel_for_each(grid.segments(), threads_, [&](u64 index, u32 thread) {
      const Segment segment = grid.segment(index);
      std::vector<Cell>& cells = cells_[thread];
      cells.resize(std::max<u64>(cells.size(), segment.size + 1));
      mark_segment(segment, primes, cells.data());
      for (const auto& lists : hits_) {
        for (const Hit& hit : lists[index]) mark_hit<F>(cells[hit.cell], hit);
      }
      read(segment, cells.data(), thread);
    });
  }

 private:
  // The loop's length hardly changes from one modulus to the next, so it is well predicted. One
  // more mark may fall in the segment, and otherwise goes to the spare cell.
  template <bool IsPrime>
  static void mark_multiples(const Segment& segment, Modulus modulus, Cell effect, Cell* cells,
                             Cell* spare) {
    const u64 step = modulus.value;
    u64 at = modulus.first_multiple(segment);
    u64 sure = multiply_high(u64{segment.size}, modulus.reciprocal);
    for (; sure >= 4; sure -= 4, at += 4 * step) {
      for (u32 i = 0; i < 4; ++i) F::template mark<PlainOps, IsPrime>(cells[at + i * step], effect);
    }
    for (; sure != 0; --sure, at += step) F::template mark<PlainOps, IsPrime>(cells[at], effect);
    const auto beyond = static_cast<u64>(spare - cells);
    F::template mark<PlainOps, IsPrime>(cells[at < segment.size ? at : beyond], effect);
  }

  static void mark_all(Segment segment, std::span<const Modulus> primes,
                       std::span<const Power> powers, Cell* cells, Cell* spare) {
    for (const Modulus& prime : primes)
      mark_multiples<true>(segment, prime, F::effect(prime.value, 1), cells, spare);
    for (const auto& [modulus, prime, power] : powers)
      mark_multiples<false>(segment, modulus, F::effect(prime, power), cells, spare);
  }

  void mark_segment(const Segment& segment, u32 prime_count, Cell* cells) const {
    const u32 length = std::max<u32>(job_.tuning.block_bytes / sizeof(Cell), 1);
    const u32 dense_limit = length / job_.tuning.least_marks_in_block;
    const std::span primes(marks_.primes.data(), prime_count);
    const std::span powers(marks_.powers);
    const u64 dense_primes = std::min(marks_.primes_up_to(dense_limit), prime_count);
    const u64 dense_powers =
        std::ranges::partition_point(
            powers, [&](const Power& power) { return power.modulus.value <= dense_limit; }) -
        powers.begin();
    Cell* const spare = cells + segment.size;

    u32 phase = marks_.period.phase(segment);
    for (u32 first = 0; first < segment.size; first += length) {
      const Segment block{segment.first_row + first, std::min(length, segment.size - first),
                          segment.residue};
      for (u32 done = 0; done < block.size;) {
        const u32 size = std::min(block.size - done, marks_.period.value - phase);
        std::copy_n(&pattern_[phase], size, cells + first + done);
        done += size;
        phase = (phase + size) % marks_.period.value;
      }
      mark_all(block, primes.first(dense_primes), powers.first(dense_powers), cells + first, spare);
    }
    mark_all(segment, primes.subspan(dense_primes), powers.subspan(dense_powers), cells, spare);
  }

  std::vector<Cell> pattern_;
  std::vector<std::vector<Cell>> cells_;  // by thread
};

/// The values of some cells of a stride of 1, the first of which is that of `start`.
template <class F, class Value>
void read_cells(const typename F::Cell* __restrict cells, u64 start, u64 size,
                Value* __restrict values) {
  for (u64 done = 0; done < size;) {
    const u64 end = done + std::min(size - done, start + done);
    const u8 least = least_whole_sum(start + done);
    for (; done < end; ++done) values[done] = +F::value(cells[done], start + done, least);
  }
}

}  // namespace warpsieve::functions
