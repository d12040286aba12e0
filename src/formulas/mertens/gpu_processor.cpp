#include "formulas/mertens/kernels.hpp"
#include "formulas/mertens/processor.hpp"
#include "sieve/functions/gpu_marks.hpp"

namespace warpsieve::mertens {
namespace {

// A launch takes at most so many tasks with tables.
constexpr u64 kTasksAtOnce = 1 << 14;

class DeviceProcessor final : public Processor {
 public:
  DeviceProcessor(gpu::Context& context, const Setup& setup)
      : limits_(context.limits),
        widths_(setup.tuning.widths),
        table_places_(std::min(setup.tuning.table_places,
                               round_down(limits_.dynamic_shared_bytes() / 2, kWordPlaces))),
        // The sieve leaves room for the words of one of its own chunks.
        marks_(context, Function::kMu, setup.sieve_job(),
               {setup.quotients.size_bytes() + kTasksAtOnce * sizeof(TableTask),
                kBytesPerWord / 256.0}),
        most_words_(std::min(setup.wanted_words,
                             marks_.most_rows() / 32 + marks_.spare_bytes() / kBytesPerWord)),
        ys_(setup.quotients, stream()),
        words_(most_words_),
        within_group_(most_words_),
        groups_(divide_up(most_words_, kGroupWords)),
        tasks_(kTasksAtOnce),
        total_(1) {
    total_.zero(stream());
  }

  u64 most_words() const override { return most_words_; }
  u32 table_places() const override { return table_places_; }
  const Quotient* quotients() const override { return ys_.data(); }

  std::pair<Chunk, i64> sieve(Range places) override {
    const Chunk chunk{places, words_.data(), within_group_.data(), groups_.data()};
    const u64 rows = 32 * chunk.size();
    for (u64 done = 0; done < rows; done += marks_.most_rows()) {
      launch_sieve(marks_.start_chunk(places.start / 30 + done,
                                      std::min<u64>(marks_.most_rows(), rows - done)),
                   chunk.words + done / 32, stream());
    }
    launch_group_sums(chunk, limits_, stream());
    std::vector<i64> groups(divide_up(chunk.size(), kGroupWords));
    gpu::copy_bytes(groups.data(), groups_.data(), groups.size() * sizeof(i64), stream());
    const i64 sum = scan_groups(groups);
    groups_.upload(groups, stream());
    return {chunk, sum};
  }

  void add(const Items& items, u64 count) override {
    launch_items(items, count, total_.data(), limits_, stream());
  }

  void add(const Chunk& chunk, std::span<const TableTask> tasks) override {
    while (!tasks.empty()) {
      const auto count = static_cast<u32>(std::min<u64>(kTasksAtOnce, tasks.size()));
      tasks_.upload(tasks.first(count), stream());
      launch_tables({chunk, tasks_.data(), count, table_places_, ys_.data(), widths_},
                    total_.data(), limits_, stream());
      tasks = tasks.subspan(count);
    }
  }

  Terms take() override {
    const DeviceTerms total = total_.read(0, stream());
    total_.zero(stream());
    return {total.sum.value(), total.weight.value()};
  }

 private:
  gpu::StreamHandle stream() const { return marks_.stream(); }

  gpu::DeviceLimits limits_;
  Widths widths_;
  u32 table_places_;
  functions::DeviceMarks marks_;
  u64 most_words_;
  gpu::DeviceBuffer<Quotient> ys_;
  gpu::DeviceBuffer<Word> words_;
  gpu::DeviceBuffer<i32> within_group_;
  gpu::DeviceBuffer<i64> groups_;
  gpu::DeviceBuffer<TableTask> tasks_;
  gpu::DeviceBuffer<DeviceTerms> total_;
};

}  // namespace

std::unique_ptr<Processor> start_on_gpu(gpu::Context& context, const Setup& setup) {
  return std::make_unique<DeviceProcessor>(context, setup);
}

u64 room_on_gpu(const gpu::Context& context) {
  context.select();
  return context.usable_bytes(0, context.kept_bytes());
}

}  // namespace warpsieve::mertens
