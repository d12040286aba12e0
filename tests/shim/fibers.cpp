#include "shim/fibers.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "shim/device_api.hpp"

// NOLINTNEXTLINE(modernize-avoid-c-arrays): as the kernels declare it
alignas(128) thread_local uint4 dynamic_shared_memory[(shim::kSharedBytes + 4096) / sizeof(uint4)];

namespace shim {
namespace {

using boost::context::fiber;

constexpr unsigned char kPoison = 0xa5;
constexpr std::size_t kGuardBytes = 4096;
constexpr std::size_t kStackBytes = std::size_t{64} * 1024;

enum class Stop { kAtWarpMeeting, kAtBlockMeeting, kFinished };

struct Thread {
  fiber body;
  Stop stop = Stop::kFinished;
};

// Each warp runs alone until it needs the whole block, and the order of warps and lanes flips from
// block to block. A missing barrier then gives a wrong result instead of a lucky one.
class Block {
 public:
  Block(unsigned threads, const std::function<void()>& kernel) : threads_(threads) {
    thread_local boost::context::pooled_fixedsize_stack stacks(kStackBytes);
    for (Thread& thread : threads_) {
      thread.body = fiber(std::allocator_arg, stacks, [this, &kernel](fiber&& scheduler) {
        scheduler_ = std::move(scheduler);
        while (!closing_) {
          kernel();
          pause(Stop::kFinished);
        }
        return std::move(scheduler_);
      });
    }
  }

  void run(bool reversed) {
    reversed_ = reversed;
    const unsigned warps = threads_.size() / 32;
    for (unsigned waiting = 1; waiting != 0;) {
      waiting = 0;
      for (unsigned turn = 0; turn < warps; ++turn) {
        waiting += run_warp(in_order(turn, warps)) == Stop::kAtBlockMeeting ? 1 : 0;
      }
      if (waiting != 0 && waiting != warps) throw std::logic_error("a warp skipped a barrier");
      block_vote_ = std::exchange(next_block_vote_, false);
    }
  }

  // Lets the fibers return, which is far cheaper than unwinding them.
  void close() {
    closing_ = true;
    for (Thread& thread : threads_) thread.body = std::move(thread.body).resume();
  }

  const WarpValues& meet_warp(std::uint64_t value) {
    brought_[threadIdx.x % 32] = value;
    pause(Stop::kAtWarpMeeting);
    return shared_;
  }

  bool meet_block(bool value) {
    next_block_vote_ |= value;
    pause(Stop::kAtBlockMeeting);
    return block_vote_;
  }

 private:
  unsigned in_order(unsigned turn, unsigned count) const {
    return reversed_ ? count - 1 - turn : turn;
  }

  Stop run_warp(unsigned warp) {
    const auto lanes = threads_.begin() + std::ptrdiff_t{32} * warp;
    do {
      for (unsigned turn = 0; turn < 32; ++turn) {
        threadIdx.x = 32 * warp + in_order(turn, 32);
        Thread& thread = threads_[threadIdx.x];
        thread.body = std::move(thread.body).resume();
      }
      if (!std::all_of(lanes, lanes + 32, [&](const Thread& t) { return t.stop == lanes->stop; })) {
        throw std::logic_error("the lanes of a warp wait at different places");
      }
      shared_ = brought_;
    } while (lanes->stop == Stop::kAtWarpMeeting);
    return lanes->stop;
  }

  void pause(Stop stop) {
    threads_[threadIdx.x].stop = stop;
    scheduler_ = std::move(scheduler_).resume();
  }

  fiber scheduler_;
  std::vector<Thread> threads_;
  WarpValues brought_{};
  WarpValues shared_{};
  bool next_block_vote_ = false;
  bool block_vote_ = false;
  bool reversed_ = false;
  bool closing_ = false;
};

thread_local Block* running = nullptr;

}  // namespace

void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes,
              const std::function<void()>& kernel) {
  thread_local bool reversed = false;
  auto* shared = reinterpret_cast<unsigned char*>(dynamic_shared_memory);
  gridDim = blocks;
  blockDim = threads;
  Block block(threads, kernel);
  running = &block;
  std::memset(shared + shared_bytes, kPoison, kGuardBytes);
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    std::memset(shared, kPoison, shared_bytes);
    reversed = !reversed;
    block.run(reversed);
  }
  block.close();
  running = nullptr;
  const unsigned char* guard = shared + shared_bytes;
  if (std::count(guard, guard + kGuardBytes, kPoison) != kGuardBytes) {
    throw std::logic_error("a kernel wrote past its shared memory");
  }
}

const WarpValues& meet_warp(std::uint64_t value) { return running->meet_warp(value); }
bool meet_block(bool value) { return running->meet_block(value); }

}  // namespace shim
