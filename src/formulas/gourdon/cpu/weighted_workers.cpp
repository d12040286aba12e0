// The CPU's workers for the easy leaves, the hard leaves and P2, with weights.
#include "formulas/gourdon/cpu/host_tiles.hpp"
#include "formulas/gourdon/cpu/tasks.hpp"
#include "formulas/gourdon/cpu/terms.hpp"
#include "formulas/gourdon/cpu/weighted_loops.hpp"
#include "formulas/gourdon/math/weighted_terms.hpp"
#include "sieve/cpu/interleave.hpp"

namespace warpsieve::gourdon {
namespace {

WeightedInput input_for(const TermWork& work, u32 rows, u32 width) {
  const WeightTables& tables = work.weighted->tables();
  const SegmentShape shape = with_weighting(
      work.weight(), [&]<class W>() { return SegmentShape::within<W>(rows, width, tables); });
  return {work.plan, *work.weighted, tables, shape, work.tuning.most_narrow_divisor};
}

// Gives the primes of a task in order, a byte for every 30 numbers.
class ByteSieve {
 public:
  /// One thread's memory.
  struct Room {
    cpu::Segment segment;
    std::vector<u8> planes;
    std::vector<u8> bytes;
  };

  ByteSieve(u64 limit, const Engine& engine, u32 threads)
      : settings_(*engine.cpu), sieve_(kByteWidth, limit, settings_, threads) {
    settings_.tuning.segment_bytes = kMostPrimeWidth / 15;
    // The sieving primes repay their visits once a plane has eight bits for each number up to them.
    widest_ = kWordWidth * std::clamp<u64>(square_root(limit), 4 * kKiB, kMostPrimeWidth / 16);
  }

  u64 widest() const { return widest_; }

  std::shared_ptr<Room> make_room() const {
    return std::make_shared<Room>(Room{{settings_.path, settings_.tuning}});
  }

  PrimeBytes sieve(Room& room, u64 low, u64 high) const {
    const u64 size = (high - low) / kWordWidth;
    room.planes.resize(8 * size);
    room.bytes.resize(8 * size);
    std::array<u8*, 8> planes{};
    for (u32 bit = 0; bit < 8; ++bit) {
      const auto* const crossed_off = reinterpret_cast<const u8*>(
          sieve_.sieve(room.segment, offset_of_bit(bit), low, high).data());
      planes[bit] = &room.planes[bit * size];
      std::transform(crossed_off, crossed_off + size, planes[bit], std::bit_not());
    }
    cpu::interleave_planes(planes, size, room.bytes.data());
    return {low, high, room.bytes.data()};
  }

 private:
  cpu::Settings settings_;
  ClassSieve sieve_;
  u64 widest_;
};

class WeightedEasyTerm {
 public:
  WeightedEasyTerm(const TermWork& work, const Engine& engine, u32 threads)
      : work_(work),
        loops_(weighted_loops_for(work.weight(), engine.cpu->path.instructions)),
        lists_(work, threads),
        sieve_(work.plan.easy_indices.stop + 1, engine, threads),
        input_(input_for(work, work.tuning.cpu_easy_rows, work.tuning.cpu_easy_width)) {
    input_.easy = &lists_;
  }

  u64 furthest_end(u64 low) const { return low + sieve_.widest(); }

  Task<WeightedSum> make_task() const {
    return [this, room = sieve_.make_room()](u64 low, u64 high) {
      WeightedSum total = loops_.sum_easy_leaves(input_, sieve_.sieve(*room, low, high));
      if (work_.plan.slab.after == 0) add_constants(work_, lists_.tile(), low, high, total);
      return total;
    };
  }

 private:
  TermWork work_;
  WeightedLoops loops_;
  EasyLists lists_;
  ByteSieve sieve_;
  WeightedInput input_;
};

class WeightedHardTerm {
 public:
  WeightedHardTerm(const TermWork& work, const Engine& engine, u32 threads)
      : weight_(work.weight()),
        loops_(weighted_loops_for(weight_, engine.cpu->path.instructions)),
        lists_(work, engine, threads),
        input_(input_for(work, work.tuning.cpu_hard_rows, work.tuning.hard_width)) {
    input_.lists = lists_.tables();
    input_.cofactors = lists_.cofactors.list;
    input_.hard_primes = lists_.primes;
  }

  static u64 furthest_end(u64 /*low*/) { return kMaxU64; }

  Task<WeightedSum> make_task() const {
    return [this](u64 low, u64 high) {
      WeightedSum total = loops_.sum_hard_leaves(input_, low, high);
      with_weighting(weight_, [&]<class W>() { add_ordinary<W>(low, high, total); });
      return total;
    };
  }

 private:
  template <class W>
  void add_ordinary(u64 low, u64 high, WeightedSum& total) const {
    const Parameters& parameters = input_.plan.parameters;
    for (u32 own = 0; own < total.sum.size(); ++own) {
      total.sum[own] += resized<WideSum>(sum_ordinary_in_pieces<typename W::Total>(
          parameters, input_.lists, low, high,
          [&](u64 n) { return weighted_ordinary_leaf<W>(input_.tables, parameters.x, n, own); }));
    }
  }

  Weight weight_;
  WeightedLoops loops_;
  HardLists lists_;
  WeightedInput input_;
};

class WeightedP2Term {
 public:
  WeightedP2Term(const TermWork& work, const Engine& engine, u32 threads)
      : loops_(weighted_loops_for(work.weight(), engine.cpu->path.instructions)),
        prime_width_(std::min(kMostPrimeWidth, work.tuning.p2_window)),
        prime_sieve_(2, work.plan.root + 1, *engine.cpu, threads),
        place_sieve_(work.plan.p2_indices.stop + 1, engine, threads),
        input_(input_for(work, work.tuning.cpu_easy_rows,
                         work.plan.p2_width(work.tuning.cpu_easy_width))) {}

  u64 furthest_end(u64 low) const {
    return std::min(input_.plan.p2_reach(low, prime_width_), low + place_sieve_.widest());
  }

  Task<WeightedSum> make_task() const {
    return [this, room = place_sieve_.make_room(), primes = std::vector<u64>()](u64 low,
                                                                                u64 high) mutable {
      primes.clear();
      for_each_p2_prime(input_.plan, prime_sieve_, room->segment, low, high,
                        [&](u64 p) { primes.push_back(p); });
      return loops_.sum_p2(input_, place_sieve_.sieve(*room, low, high), primes);
    };
  }

 private:
  WeightedLoops loops_;
  u64 prime_width_;
  ClassSieve prime_sieve_;
  ByteSieve place_sieve_;
  WeightedInput input_;
};

}  // namespace

template <>
Worker<WeightedSum> start_on_cpu(const TermWork& work, const Engine& engine) {
  if (work.term == Term::kEasy) return task_worker<WeightedSum, WeightedEasyTerm>(work, engine);
  if (work.term == Term::kTiles) return tile_worker<WeightedSum>(work, engine);
  if (work.term == Term::kHard) return task_worker<WeightedSum, WeightedHardTerm>(work, engine);
  return task_worker<WeightedSum, WeightedP2Term>(work, engine);
}

}  // namespace warpsieve::gourdon
