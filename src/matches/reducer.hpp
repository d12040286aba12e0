// A reducer is a question's own part of the work. It is made for one piece of a window, and adds
// that piece's matches to an array of cells that start as zeros, on either processor.
//
//   Cell                          the state: a number, or any type with += whose zeros are nothing
//   size()                        how many cells it needs
//   add(index, cells)             the step, which calls cells.add(place, value) in any order
//   add(index, next, cells)       in its place, a step for each match that has a successor
//
// It may also have quicker ways, and other needs:
//
//   add_words(bits, begin, end, cells)   takes whole words on the host
//   Scratch, finish(scratch, cells)      what a thread keeps between those, as a last argument
//   merge(into, more)                    replaces the += of each cell, and needs a kernel
//   kNeedsOrder                          a piece's matches lie together, and in order
//   takes_planes()                       its kernel reads the sieve's planes, in no order
//   takes_survivors()                    its kernel runs within the pattern sieve
//
// A reducer's .cu file makes it known to the GPU's driver, as matches/reducer.cuh shows.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "kernels/runtime/device.hpp"
#include "matches/indexing.hpp"
#include "math/bits.hpp"
#include "sieve/chunks.hpp"
#include "sieve/gpu/chunk_bits.hpp"

namespace warpsieve {

template <class R>
concept Reducer = std::is_trivially_copyable_v<typename R::Cell> && requires(const R reducer) {
  { reducer.size() } -> std::convertible_to<u64>;
};

/// The cells of one thread of the host.
template <class Cell>
struct HostCells {
  Cell* cells;

  /// Returns what the cell held before.
  constexpr Cell add(u64 place, const Cell& value) const {
    const Cell before = cells[place];
    cells[place] += value;
    return before;
  }
};

template <class R>
concept StepsThroughPairs = requires(const R reducer, HostCells<typename R::Cell> cells) {
  reducer.add(u64{}, u64{}, cells);
};

/// Takes a reducer's step for the matches of one word.
template <class R, class Cells>
WARPSIEVE_PORTABLE void add_word(const R& reducer, const PrimeBits& bits, u32 word, Cells& cells) {
  const u64 start = bits.number_at(word, 0) - 1;
  if constexpr (StepsThroughPairs<R>) {
    for_each_gap(bits, word, [&](u32 bit, u64 gap) {
      reducer.add(start + offset_of_bit(bit), start + offset_of_bit(bit) + gap, cells);
    });
  } else {
    for_each_one(bits.words[word],
                 [&](u32 bit) { reducer.add(start + offset_of_bit(bit), cells); });
  }
}

/// What a question is told of a piece, beside its cells.
struct Piece {
  Range range;
  /// For a reducer that needs order: the first and the last match, if there is one.
  std::optional<Range> ends;
  /// If those matches are bits, this brings a part of them to the host until the next call.
  std::function<PrimeBits(Range part)> bits_of;
};

namespace gpu {
struct PatternLaunch;
}

/// Some of a piece's matches on the device: bits, a list, or the survivors of a launch to come.
struct DevicePiece {
  Range range;
  gpu::DeviceLimits limits;
  void* cells = nullptr;
  const void* table = nullptr;  // the device's copy of Usage::table
  gpu::ChunkBits chunk;         // its stream serves all three forms
  DeviceSpan<const u64> list;
  patterns::Numbering numbering;  // of the list
  const gpu::PatternLaunch* sieve = nullptr;
  DeviceSpan<const patterns::Member> members;  // of that sieve
};

/// Queues a reducer's work. It is null in a build without CUDA.
template <class R>
inline void (*queue_on_device)(const R& reducer, const DevicePiece& piece) = nullptr;

/// A reducer as the drivers see it. Its cells are bytes, and it can be made for any piece.
class AnyReducer {
 public:
  /// What one thread of the host has added.
  struct Share {
    virtual ~Share() = default;
    virtual void add(const PrimeBits& bits, u32 begin, u32 end) = 0;
    virtual void add(std::span<const u64> list) = 0;
    virtual void merge_into(u8* cells) = 0;
  };

  struct Needs {
    u64 bytes;
    bool takes_planes;
    bool takes_survivors;
  };

  AnyReducer(Limit own_limit, bool order) : limit(std::move(own_limit)), needs_order(order) {}
  virtual ~AnyReducer() = default;

  virtual Needs needs(Range piece) const = 0;
  virtual std::unique_ptr<Share> start(Range piece) const = 0;
  virtual void queue(const DevicePiece& piece) const = 0;
  virtual void merge(Range piece, u8* into, const u8* more) const = 0;
  virtual void take(const Piece& piece, const u8* cells) const = 0;

  const Limit limit;
  const bool needs_order;
};

template <Reducer R>
class ReducerOf final : public AnyReducer {
 public:
  using Cell = typename R::Cell;
  using Make = std::function<R(Range piece)>;
  using Take = std::function<void(const Piece&, const R&, const Cell* cells)>;

  ReducerOf(Make make, Take take, Limit own_limit)
      : AnyReducer(
            std::move(own_limit), StepsThroughPairs<R> || requires { R::kNeedsOrder; }),
        make_(std::move(make)),
        take_(std::move(take)) {}

  Needs needs(Range piece) const override {
    const R reducer = make_(piece);
    Needs own{reducer.size() * sizeof(Cell), false, false};
    if constexpr (requires { reducer.takes_planes(); }) own.takes_planes = reducer.takes_planes();
    if constexpr (requires { reducer.takes_survivors(); })
      own.takes_survivors = reducer.takes_survivors();
    return own;
  }

  std::unique_ptr<Share> start(Range piece) const override {
    return std::make_unique<OwnShare>(make_(piece));
  }

  void queue(const DevicePiece& piece) const override {
    if (queue_on_device<R> == nullptr) throw std::logic_error("a reducer has no kernel");
    queue_on_device<R>(make_(piece.range), piece);
  }

  void merge(Range piece, u8* into, const u8* more) const override {
    merge_cells(make_(piece), reinterpret_cast<Cell*>(into), reinterpret_cast<const Cell*>(more));
  }

  void take(const Piece& piece, const u8* cells) const override {
    take_(piece, make_(piece.range), reinterpret_cast<const Cell*>(cells));
  }

 private:
  static void merge_cells(const R& reducer, Cell* into, const Cell* more) {
    if constexpr (requires { reducer.merge(into, more); }) {
      reducer.merge(into, more);
    } else {
      for (u64 place = 0, size = reducer.size(); place < size; ++place) into[place] += more[place];
    }
  }

  static auto scratch_of() {
    if constexpr (requires { typename R::Scratch; }) {
      return typename R::Scratch{};
    } else {
      return nullptr;
    }
  }

  struct OwnShare final : Share {
    explicit OwnShare(const R& own) : reducer(own), cells(own.size()) {}

    void add(const PrimeBits& bits, u32 begin, u32 end) override {
      if constexpr (requires { typename R::Scratch; }) {
        reducer.add_words(bits, begin, end, cells.data(), scratch);
      } else if constexpr (requires { &R::add_words; }) {
        reducer.add_words(bits, begin, end, cells.data());
      } else {
        const HostCells<Cell> to{cells.data()};
        for (u32 word = begin; word < end; ++word) add_word(reducer, bits, word, to);
      }
    }

    void add(std::span<const u64> list) override {
      const HostCells<Cell> to{cells.data()};
      if constexpr (StepsThroughPairs<R>) {
        for (std::size_t i = 1; i < list.size(); ++i) reducer.add(list[i - 1], list[i], to);
      } else if constexpr (requires { reducer.add(u64{}, to); }) {
        for (const u64 index : list) reducer.add(index, to);
      } else {
        throw std::logic_error("a reducer of bits was given a list");
      }
    }

    void merge_into(u8* all) override {
      if constexpr (requires { typename R::Scratch; }) reducer.finish(scratch, cells.data());
      merge_cells(reducer, reinterpret_cast<Cell*>(all), cells.data());
    }

    const R reducer;
    std::vector<Cell> cells;
    decltype(scratch_of()) scratch = scratch_of();
  };

  Make make_;
  Take take_;
};

/// The host's driver. It shares a piece's matches among threads, each with cells of its own.
class HostReduction {
 public:
  /// A task has this many words, and starts at a multiple of that among the words of all numbers.
  static constexpr u32 kTaskWords = 4096;

  HostReduction(const AnyReducer& reducer, Range piece, u32 threads)
      : reducer_(reducer), piece_(piece), shares_(threads) {}

  void add(const PrimeBits& bits);
  void add(std::span<const u64> list);

  /// For a caller that shares the work out itself.
  AnyReducer::Share& share_of(u32 thread);

  /// Moves all that has been added so far into the piece's cells.
  void merge_into(files::Bytes& cells);

  /// Gives the question the piece, whose matches have all been added.
  void finish(std::optional<Range> ends = {}, std::function<PrimeBits(Range)> bits_of = {});

 private:
  const AnyReducer& reducer_;
  Range piece_;
  std::vector<std::unique_ptr<AnyReducer::Share>> shares_;
};

}  // namespace warpsieve
