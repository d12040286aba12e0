#include "conditions/device_filter.hpp"
#include "conditions/host_filter.hpp"
#include "kernels/bits/bits.hpp"
#include "matches/filtered_matches.hpp"
#include "platform/threads.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve {
namespace {

using namespace conditions;
using namespace gpu;

// A batch has a list, its verdicts and those that pass.
constexpr u64 kBytesPerListed = 2 * sizeof(u64) + 1;
constexpr u64 kMostListed = u64{1} << 26;
constexpr u64 kLeastListed = u64{64} * kSliceWords;

// A launch is short enough for Ctrl-C and for a display's watchdog, but fills the device.
constexpr double kLaunchSeconds = 0.03;
constexpr u64 kLeastMatchesPerMultiprocessor = 1024;

class GpuFiltered final : public FilteredMatches {
 public:
  GpuFiltered(const Filtering& filtering, std::unique_ptr<Matches> listed, const Usage& usage)
      : FilteredMatches(filtering, std::move(listed)),
        context_(*filtering.engine.gpu),
        program_(filtering_.program),
        tests_(program_.tests, stream()),
        steps_(program_.steps, stream()),
        constants_(program_.is_narrow ? files::bytes_of(std::get<0>(program_.constants))
                                      : files::bytes_of(std::get<1>(program_.constants)),
                   stream()),
        starts_(DeviceFilter::kMostSlices + 1) {
    const std::vector<LinearForm>& members = program_.task.consecutive;
    if (!members.empty()) members_ = {members, stream()};
    if (program_.has_trials) groups_ = {trial_groups(), stream()};
    if (!usage.table.empty()) table_ = {usage.table, stream()};

    const u64 bytes = filtering.list_bytes ? *filtering.list_bytes : free_device_bytes() / 4;
    most_listed_ = std::clamp(bytes / kBytesPerListed, kLeastListed, kMostListed);
    const u32 multiprocessors = context_.limits.multiprocessors;
    const double timely = kLaunchSeconds / filtering.seconds_per_match;
    most_launched_ = std::max(static_cast<u64>(std::min<double>(timely, kMostListed)),
                              kLeastMatchesPerMultiprocessor * multiprocessors);
  }

 private:
  // Takes how many of a batch have passed, and a function that puts them in a list on the device.
  using Gather = std::function<DeviceSpan<const u64>()>;
  using Take = std::function<void(u64 count, const Gather& gather)>;

  StreamHandle stream() const { return stream_.handle(); }

  template <class T>
  T* room_in(DeviceBuffer<T>& buffer, u64 size) const {
    if (buffer.size() < size) {
      buffer = {};
      buffer = DeviceBuffer<T>(std::max(size, std::min(2 * size, most_listed_)));
    }
    return buffer.data();
  }

  template <class Value, bool IsLight = false>
  void queue(const DeviceFilter& filter) const {
    Code<Value> code = program_.code<Value>();
    code.tests = tests_.data();
    code.steps = steps_.data();
    code.constants = reinterpret_cast<const Value*>(constants_.data());
    code.members = members_.data();
    code.tools = {groups_.data(), nullptr, context_.limits.has_quick_doubles};
    queue_tests<Value, IsLight>(filter, code, static_cast<u32>(tests_.size()));
  }

  void filter_batch(DeviceSpan<const u64> batch, bool keeps, const Take& take) {
    const DeviceFilter filter{batch, keeps ? room_in(verdicts_, batch.size) : nullptr,
                              outcome_.data(), context_.limits, stream()};
    if (keeps) zero_bytes(filter.verdicts, batch.size, stream());
    outcome_.zero(stream());
    !program_.is_narrow ? queue<Wide>(filter)
    : program_.is_light ? queue<i64, true>(filter)
                        : queue<i64>(filter);
    const DeviceFilter::Outcome outcome = outcome_.read(0, stream());
    context_.checksum += outcome.checksum;
    if (outcome.fault_complement != 0) {
      const u32 place = ~outcome.fault_complement;
      if (keeps && place != 0) filter_batch({batch.data, place}, keeps, take);
      refuse_at(program_.task, list_.read(batch.data - list_.data() + place, stream()));
    }
    if (outcome.passed == 0) return;
    take(outcome.passed, [&] {
      queue_passers(filter, starts_.data(), room_in(passers_, outcome.passed));
      return DeviceSpan<const u64>{passers_.data(), outcome.passed};
    });
  }

  void find(const Stretch& starts, bool keeps, const Take& take) {
    context_.select();
    const auto on_device = [&](u64 count, const ListSink::Write& write) {
      if (count == 0) return;
      write(room_in(list_, count), stream());
      const u64 size = divide_up(count, divide_up(count, most_launched_));
      for (u64 first = 0; first < count; first += size) {
        filter_batch({list_.data() + first, std::min(size, count - first)}, keeps, take);
        Heartbeat::beat_if_due();
      }
    };
    const auto upload = [&](std::span<const u64> list) {
      give_in_parts({list.data(), list.size()},
                    {.on_device = on_device, .most_on_device = most_listed_});
    };
    listed_->list({starts.range, starts.progress}, {upload, on_device, nullptr, most_listed_});
  }

  u64 count_piece(const Stretch& piece) override {
    u64 total = 0;
    find(piece, false, [&](u64 count, const Gather& /*gather*/) { total += count; });
    return total;
  }

  void list_starts(const Stretch& starts, const ListSink& sink) override {
    find(starts, true, [&](u64 count, const Gather& gather) {
      const DeviceSpan<const u64> list = gather();
      if (sink.reducer != nullptr) {
        const Range ends{passers_.read(0, stream()), passers_.read(count - 1, stream())};
        clear_cells(sink.reducer->needs(ends).bytes);
        sink.reducer->queue(piece_for(ends, list));
        sink.reducer->take({ends, ends}, downloaded_cells());
      } else if (sink.on_device) {
        stream_.synchronize();
        give_in_parts(list, sink);
      } else {
        download(list, sink.on_host);
      }
    });
  }

  void reduce_piece(const Stretch& piece, const AnyReducer& reducer, files::Bytes& cells) override {
    context_.select();
    clear_cells(cells.size());
    find(piece, true, [&](u64 /*count*/, const Gather& gather) {
      reducer.queue(piece_for(piece.range, gather()));
    });
    reducer.merge(piece.range, cells.data(), downloaded_cells());
  }

  DevicePiece piece_for(Range range, DeviceSpan<const u64> list) const {
    return {range, context_.limits, cells_.data(), table_.data(), {.stream = stream()}, list};
  }

  void clear_cells(u64 bytes) {
    if (cells_.size() < bytes) cells_ = DeviceBuffer<u8>(bytes);
    zero_bytes(cells_.data(), bytes, stream());
    host_cells_.resize(bytes);
  }

  const u8* downloaded_cells() {
    copy_bytes(host_cells_.data(), cells_.data(), host_cells_.size(), stream());
    return host_cells_.data();
  }

  // A long list comes through pinned memory, which is slow to get.
  void download(DeviceSpan<const u64> list, const NumberSink& sink) {
    const u64 most = context_.tuning.staging_bytes / sizeof(u64);
    if (list.size > most && !pinned_) pinned_.emplace(most * sizeof(u64));
    if (!pinned_) unpinned_.resize(list.size);
    u64* const room = pinned_ ? reinterpret_cast<u64*>(pinned_->data()) : unpinned_.data();
    for (u64 first = 0; first < list.size; first += most) {
      const u64 size = std::min(most, list.size - first);
      copy_bytes(room, list.data + first, size * sizeof(u64), stream());
      sink({room, size});
    }
  }

  Context& context_;
  const Program& program_;
  Stream stream_;
  u64 most_listed_ = 0;
  u64 most_launched_ = 0;

  DeviceBuffer<Test> tests_;
  DeviceBuffer<Step> steps_;
  DeviceBuffer<u8> constants_;
  DeviceBuffer<LinearForm> members_;
  DeviceBuffer<TrialGroup> groups_;
  DeviceBuffer<u8> table_;

  DeviceBuffer<u64> list_;
  DeviceBuffer<u8> verdicts_;
  DeviceBuffer<u32> starts_;
  DeviceBuffer<u64> passers_;
  DeviceBuffer<DeviceFilter::Outcome> outcome_{1};
  DeviceBuffer<u8> cells_;
  files::Bytes host_cells_;
  std::optional<PinnedBuffer> pinned_;
  std::vector<u64> unpinned_;
};

}  // namespace

void give_in_parts(DeviceSpan<const u64> list, const ListSink& sink) {
  for (u64 first = 0, size = 0; first < list.size; first += size) {
    size = std::min(sink.most_on_device, list.size - first);
    sink.on_device(size, [&](u64* to, StreamHandle stream) {
      queue_copy(to, list.data + first, size * sizeof(u64), stream);
    });
  }
}

std::unique_ptr<Matches> start_filter_on_gpu(const Filtering& filtering,
                                             std::unique_ptr<Matches>&& listed,
                                             const Usage& usage) {
  filtering.engine.gpu->select();  // before the stream is made
  return std::make_unique<GpuFiltered>(filtering, std::move(listed), usage);
}

}  // namespace warpsieve
