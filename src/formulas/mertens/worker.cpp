#include "formulas/mertens/worker.hpp"

#include <cmath>

#include "formulas/mertens/processor.hpp"

namespace warpsieve::mertens {
namespace {

// In terms: finding the divisors of one y, and filling in one place of a table.
constexpr double kWorkPerQuotient = 16;
constexpr double kTermsPerTablePlace = 1.0 / 32;

double real(u128 number) { return static_cast<double>(number); }

class ChunkWorker {
 public:
  ChunkWorker(const Plan& plan, const Tuning& tuning, const Engine& engine, Range indices)
      : plan_(plan),
        widths_(engine.is_second_route ? Widths{63} : tuning.widths),
        sizes_(engine.gpu ? tuning.gpu : tuning.cpu),
        dividend_(plan.dividend()),
        ks_(plan.multipliers()),
        timely_work_(sizes_.chunk_work * (engine.gpu ? engine.speed : engine.threads)),
        chunk_work_(std::max(timely_work_, kChunkWorkPerQuotient * real(ks_.size()))),
        tasks_at_once_(
            std::clamp<u64>(static_cast<u64>(timely_work_ / sizes_.task_work), 1, kMostTasks)) {
    // Many threads need a larger chunk, to have a few segments each.
    const double places =
        std::max(real(sizes_.chunk_places) * (engine.gpu ? 1 : divide_up(engine.threads, 4U)),
                 kChunkWorkPerQuotient * real(ks_.size()) / kWorkPerPlace);
    const Range sieved = sums_divisors(plan.parameters.function) ? Range{} : indices;
    const Setup setup{sieved,
                      dividend_,
                      ks_,
                      static_cast<u64>(std::min(places, sieved.width())) / kWordPlaces + 1,
                      tuning,
                      widths_,
                      static_cast<u32>(std::lround(chunk_work_ / timely_work_))};
    processor_ = engine.gpu ? start_on_gpu(*engine.gpu, setup) : start_on_cpu(engine, setup);
  }

  double chunk_work() const { return chunk_work_; }

  Part run(const WorkUnit& unit) {
    const PhaseSpec spec{.grain = kWordPlaces,
                         .cost = {[&](Range own) { return plan_.work(own); }}};
    const bool sieves = !sums_divisors(plan_.parameters.function);
    const auto cut = [&](Range rest) {
      if (sieves) rest = rest.first(processor_->most_words() * kWordPlaces);
      return spec.aligned(spec.cost.prefix(rest, chunk_work_), rest);
    };
    Part part;
    for_each_piece(unit.indices, cut, [&](Range own) {
      part += sieves ? add_chunk(own) : add_divisors(own);
      if (unit.progress) unit.progress(own);
    });
    return part;
  }

 private:
  Part add_divisors(Range own) {
    DivisorTerms terms = plan_.divisors;
    terms.first = own.start;
    processor_->add(terms, own.stop - own.start + 1);
    return {processor_->take()};
  }

  Part add_chunk(Range places) {
    const auto [chunk, count] = processor_->sieve(places);
    if (!ks_.empty()) {
      add_coprime_terms(chunk);
      if (const std::optional<Range> rest = add_tables(chunk)) add_sparse_terms(chunk, *rest);
      const u32 first = first_with_b_below(places.stop + 1);
      processor_->add(Corners{chunk, processor_->quotients() + first},
                      first_with_b_below(places.start) - first);
    }
    for (const Hyperbola& curve : plan_.tail) add_tail(chunk, curve);
    return {processor_->take(), count};
  }

  u32 size() const { return static_cast<u32>(ks_.size()); }
  double real_y(u32 index) const { return real_x_ / ks_[index].k; }
  u64 b_at(u32 index) const { return dividend_.b_of(dividend_.x / ks_[index].k); }

  u32 first_without(auto is_met) const {
    const auto y_of = [&](Multiplier own) { return dividend_.x / own.k; };
    return std::ranges::partition_point(ks_, is_met, y_of) - ks_.begin();
  }
  u32 first_below(u128 bound) const {
    return first_without([&](u128 y) { return y >= bound; });
  }
  u32 first_with_b_below(u64 bound) const {
    return first_without([&](u128 y) { return dividend_.b_of(y) >= bound; });
  }

  // About how many terms a y has in some places, for each unit of its size.
  static double terms_per_y(Range places) {
    return 8.0 / 30 * places.width() / (real(places.start) + 1) / (real(places.stop) + 1);
  }

  // Returns the places that are left, whose terms are too sparse for tables.
  std::optional<Range> add_tables(const Chunk& chunk) {
    const u64 crowded = u64{4} * square_root(plan_.parameters.u);
    std::optional<Range> rest = chunk.places;
    while (rest) {
      const Range places = rest->first(processor_->table_places());
      const u32 first = first_below(plan_.least_y_beyond(places.stop));
      const double least =
          sizes_.least_terms_for_table * (size() - first) + kTermsPerTablePlace * places.width();
      if (places.start > crowded && plan_.table_terms(places) < least) break;
      cut_into_tasks(chunk, places, first);
      rest = rest->after(places);
    }
    add_tasks(chunk);
    return rest;
  }

  void add_tasks(const Chunk& chunk) {
    processor_->add(chunk, tasks_);
    tasks_.clear();
  }

  // The y go in steps over which their number of terms hardly changes.
  void cut_into_tasks(const Chunk& chunk, Range places, u32 first) {
    const double rate = terms_per_y(places);
    TableTask task{{places, widths_}, first, first};
    for (double work = 0; task.end < size();) {
      const double each = std::min(rate * real_y(task.end), places.width()) + kWorkPerQuotient;
      const double fitting = (sizes_.task_work - work) / each;
      const u32 step =
          std::min(static_cast<u32>(std::min(fitting, task.end / 4.0)) + 1, size() - task.end);
      task.end += step;
      work += step * each;
      if (work < sizes_.task_work && task.end < size()) continue;
      tasks_.push_back(task);
      if (tasks_.size() == tasks_at_once_) add_tasks(chunk);
      task.first = task.end;
      work = 0;
    }
  }

  // The first y have the most terms, and so each band of them gets fewer items than the last.
  void add_sparse_terms(const Chunk& chunk, Range places) {
    const Places own(places, widths_);
    for (u32 first = first_below(plan_.least_y_beyond(places.stop)), end = 0; first < size();
         first = end) {
      const double terms = std::min(terms_per_y(places) * real_y(first), std::sqrt(real_y(first)));
      const auto pieces = static_cast<u32>(std::min(terms / sizes_.item_terms, 1e9)) + 1;
      end = pieces == 1 ? size() : static_cast<u32>(std::min<u64>(u64{4} * first + 4, size()));
      processor_->add(
          SparseTerms{chunk, own, processor_->quotients() + first, end - first, pieces, widths_},
          u64{end - first} * pieces);
    }
  }

  // The first y have the most n, so they go in bands too.
  void add_coprime_terms(const Chunk& chunk) {
    const u32 all = first_with_b_below(chunk.places.start);
    const u32 whole = first_with_b_below(chunk.places.stop);
    const auto greatest_weight =
        static_cast<u32>(plan_.parameters.function == Function::kPhi ? plan_.last_k() : 1);
    for (u32 first = 0, end = 0; first < all; first = end) {
      end = static_cast<u32>(
          std::min<u64>(u64{2} * std::max(first, whole) + CoprimeTerms::kTile, all));
      const Coprimes ns{chunk.places.start / 30 * 8,
                        coprimes_up_to(std::min(chunk.places.stop, b_at(first)))};
      processor_->add(CoprimeTerms{chunk, ns, processor_->quotients() + first, end - first,
                                   greatest_weight, widths_},
                      ns.size() * divide_up(end - first, CoprimeTerms::kTile));
    }
  }

  void add_tail(const Chunk& chunk, const Hyperbola& curve) {
    const auto [start, stop] = chunk.places;
    const auto js_from = [&](u64 place) {
      return static_cast<u64>(std::min<u128>(curve.bound(std::max<u64>(place, 1)), curve.last_j));
    };
    const u64 first_index = start / 30 * 8;
    const Coprimes ns{first_index,
                      std::max(first_index, coprimes_up_to(std::min(stop, curve.last_n)))};
    const TailTerms terms{chunk, curve, js_from(stop + 1) + 1, js_from(start) - js_from(stop + 1),
                          ns};
    processor_->add(terms, terms.js + ns.size() + (chunk.places.contains(curve.last_n) ? 1 : 0));
  }

  const Plan& plan_;
  Widths widths_;
  const Sizes& sizes_;
  Dividend dividend_;
  double real_x_ = real(dividend_.x);
  std::vector<Multiplier> ks_;
  double timely_work_;
  double chunk_work_;
  u64 tasks_at_once_;
  std::unique_ptr<Processor> processor_;
  std::vector<TableTask> tasks_;
};

}  // namespace

Worker<Part> start_worker(const Plan& plan, const Tuning& tuning, const Engine& engine,
                          Range indices) {
  const auto worker = std::make_shared<ChunkWorker>(plan, tuning, engine, indices);
  return {[worker](const WorkUnit& unit) { return worker->run(unit); }, worker->chunk_work(),
          sums_divisors(plan.parameters.function) ? "Dirichlet's hyperbola"
                                                  : "sieve of mu, coprime to 30"};
}

}  // namespace warpsieve::mertens
