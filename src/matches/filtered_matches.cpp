#include "matches/filtered_matches.hpp"

#include "conditions/bounds.hpp"
#include "conditions/host_filter.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {
namespace {

using namespace conditions;

// An H100 takes about as many matches as this many threads.
constexpr double kThreadsInGpu = 1500;
constexpr double kGpuSecondsToList = 1e-11;
// The trial primes, the program, the counters and the shortest lists, on a GPU.
constexpr u64 kLeastFilterBytes = 512 * kKiB;

// A dear condition shortens the chunks, so that units stay short enough to save and to check.
constexpr double kMostCpuChunkSeconds = 1;
constexpr double kMostGpuChunkSeconds = 0.05;

constexpr double kTaskNanoseconds = 1e6;
constexpr u64 kMostTaskMatches = 2048;
constexpr u64 kTasksPerThread = 32;

Task task_for(const Engine& engine, const Window& window) {
  const Selection& selection = window.selection;
  const std::optional<WideRange> members = window.members();
  return {.where = selection.where,
          .consecutive = selection.where ? Pattern() : selection.patterns.front(),
          .starts = window.starts_at(window.starts.value()),
          .greatest_member = members ? members->stop : 0,
          .is_n_prime = selection.has_n_as_member(),
          .origin = window.start_at(0),
          .stride = window.stride,
          .instructions =
              (engine.cpu ? engine.cpu->path : cpu::available_paths().front()).instructions};
}

Bounds bounds_of(const Selection& selection, WideRange starts) {
  return bounds_within(*selection.where, starts, selection.has_n_as_member()).back();
}

// As keep_passing(), with the engine's own judge of the condition.
std::optional<u64> keep_judged(const Filtering& filtering, std::span<const u64> indices,
                               std::vector<u64>& kept) {
  const Window& window = filtering.window;
  for (const u64 index : indices) {
    const std::optional<bool> passes =
        filtering.engine.judge(*window.selection.where, window.start_at(index));
    if (!passes) return index;
    if (*passes) kept.push_back(index);
  }
  return std::nullopt;
}

MatchPlan plan_over(const Filtering& filtering, const Window& listed, const Usage& usage,
                    bool is_on_gpu) {
  Usage own{.lists = true, .widest_stretch = usage.widest_stretch};
  if (filtering.list_bytes) {
    own.reserved_bytes = *filtering.list_bytes + kLeastFilterBytes + usage.reserved_bytes +
                         usage.cell_bytes + usage.table.size();
  }
  const MatchPlan inner = plan_matches(filtering.engine, listed, own);
  const auto start = [=]() -> std::unique_ptr<Matches> {
    if (is_on_gpu) return start_filter_on_gpu(filtering, inner.start(), usage);
    return std::make_unique<FilteredMatches>(filtering, inner.start());
  };
  const double seconds =
      filtering.seconds_per_match * filtering.matches_per_index * listed.starts->width();
  return {
      inner.name + (filtering.engine.gpu && !is_on_gpu ? ", filtered on the CPU" : ", filtered"),
      [=] { return inner.seconds() + seconds; }, start, inner.require_room};
}

}  // namespace

bool is_never_met(const Selection& selection, WideRange starts) {
  return selection.where && bounds_of(selection, starts).is_never_true();
}

bool can_fail(const Selection& selection, WideRange starts) {
  return selection.where && bounds_of(selection, starts).can_fail;
}

MatchPlan filtering_plan(const Engine& engine, const Window& window, const Window& listed,
                         const Usage& usage) {
  const Task task = task_for(engine, window);
  Program program(task, false);
  const bool is_on_gpu = engine.gpu && !program.needs_host;
  if (is_on_gpu) program = Program(task, true);

  const double each =
      is_on_gpu ? (kGpuSecondsToList + 1e-9 * program.nanoseconds / kThreadsInGpu) / engine.speed
                : 1e-9 * (program.nanoseconds + 2) / engine.threads;
  const double matches = expected_matches(listed);
  Filtering filtering{engine, window, std::move(program), each, matches / window.starts->width()};
  if (!is_on_gpu || !engine.memory_cap) return plan_over(filtering, listed, usage, is_on_gpu);

  // The lists get a quarter of a cap, unless the sieve cannot spare that.
  Filtering frugal = filtering;
  frugal.list_bytes = 0;
  filtering.list_bytes = *engine.memory_cap / 4;
  MatchPlan plan = plan_over(frugal, listed, usage, true);
  plan.start = [=, start_frugally = plan.start] {
    try {
      return plan_over(filtering, listed, usage, true).start();
    } catch (const MachineError&) {
      return start_frugally();
    }
  };
  return plan;
}

FilteredMatches::FilteredMatches(Filtering filtering, std::unique_ptr<Matches> listed)
    : Matches(filtering.window), filtering_(std::move(filtering)), listed_(std::move(listed)) {}

double FilteredMatches::chunk_width() const {
  const double seconds = filtering_.engine.gpu ? kMostGpuChunkSeconds : kMostCpuChunkSeconds;
  const double timely = seconds / filtering_.seconds_per_match / filtering_.matches_per_index;
  return std::min(listed_->chunk_width(), std::max<double>(timely, kWordWidth));
}

void FilteredMatches::filter(std::span<const u64> list, const NumberSink& sink) {
  const Program& program = filtering_.program;
  const bool is_judged = filtering_.engine.judge && program.task.where;
  const auto share = static_cast<u64>(
      std::clamp<double>(kTaskNanoseconds / (program.nanoseconds + 1), 1, kMostTaskMatches));
  struct Part {
    std::vector<u64> kept;
    std::optional<u64> fault;
  };
  std::vector<Part> parts(divide_up(list.size(), share));
  parallel_for(parts.size(), filtering_.engine.threads, [&](u64 task) {
    const std::span own = list.subspan(task * share, std::min(share, list.size() - task * share));
    Part part;
    part.fault =
        is_judged ? keep_judged(filtering_, own, part.kept) : keep_passing(program, own, part.kept);
    parts[task] = std::move(part);
  });

  kept_.clear();
  std::optional<u64> fault;
  for (auto part = parts.begin(); part != parts.end() && !fault; ++part) {
    kept_.insert(kept_.end(), part->kept.begin(), part->kept.end());
    fault = part->fault;
  }
  if (!kept_.empty()) sink(kept_);
  if (fault) refuse_at(program.task, *fault);
}

void FilteredMatches::list_starts(const Stretch& starts, const ListSink& sink) {
  const u64 most = kMostTaskMatches * kTasksPerThread * filtering_.engine.threads;
  const auto take = [&](std::span<const u64> list) {
    for (u64 first = 0; first < list.size(); first += most) {
      const std::span some = list.subspan(first, std::min(most, list.size() - first));
      filter(some, sink.on_host);
      if (starts.progress) starts.progress({some.front(), some.back()});
    }
  };
  listed_->list({starts.range, starts.progress}, {take});
}

u64 FilteredMatches::count_piece(const Stretch& piece) {
  u64 count = 0;
  list_starts(piece, {[&](std::span<const u64> list) { count += list.size(); }});
  return count;
}

void FilteredMatches::reduce_piece(const Stretch& piece, const AnyReducer& reducer,
                                   files::Bytes& cells) {
  HostReduction reduction(reducer, piece.range, filtering_.engine.threads);
  list_starts(piece, {[&](std::span<const u64> list) { reduction.add(list); }});
  reduction.merge_into(cells);
}

void FilteredMatches::count_starts(const Stretch& starts, const Limit& limit,
                                   const CountSink& sink) {
  for_each_piece(starts.range, within(limit), [&](Range piece) {
    sink(piece, count_piece({piece, starts.progress}));
  });
}

void FilteredMatches::reduce_starts(const Stretch& starts, const AnyReducer& reducer) {
  if (reducer.needs_order) return reduce_lists(starts, reducer, filtering_.engine.threads);
  for_each_piece(starts.range, within(reducer.limit), [&](Range piece) {
    files::Bytes cells(reducer.needs(piece).bytes);
    reduce_piece({piece, starts.progress}, reducer, cells);
    reducer.take({piece}, cells.data());
  });
}

}  // namespace warpsieve
