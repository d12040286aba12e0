#include "schedule/work_queue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {
namespace {

// A worker may get this far ahead of the slowest.
constexpr u64 kOpenUnitsPerWorker = 4;
// For the output of all open units together.
constexpr double kMostHeldBytes = kGiB;
// A large total is noted less often, so that noting takes a small share of the time.
constexpr double kWorkPerNote = 300;
constexpr double kMostSecondsBetweenNotes = 3;

}  // namespace

WorkQueue::WorkQueue(const PackedPhase& phase, u32 workers, checkpoints::Checkpoint* checkpoint)
    : phase_(phase),
      spec_(phase.spec),
      workers_(workers),
      checkpoint_(checkpoint),
      unmerged_(spec_.indices) {
  if (checkpoint_ != nullptr) resume();
  unassigned_ = unmerged_;
}

void WorkQueue::resume() {
  const Range all = spec_.indices;
  const checkpoints::PhaseRecord record =
      checkpoint_->begin_phase({spec_.id, all, all.start, 0, total_to_save()});
  if (spec_.output.is_replayed) checkpoint_->journal();
  try {
    phase_.restore_total(record.total);
  } catch (const DataError&) {
    checkpoints::refuse_as_damaged(checkpoint_->name(), "is damaged: its total makes no sense");
  }
  resumed_bookmarks_ = checkpoint_->bookmarks();
  if (record.is_finished != 0) {
    resumed_ = all;
  } else if (record.next != all.start) {
    if (record.next % spec_.grain != 0)
      checkpoints::refuse_as_damaged(checkpoint_->name(), "is damaged: no unit ends where it does");
    resumed_ = Range{all.start, record.next - 1};
  }
  if (!resumed_) return;

  if (spec_.check_resumed) spec_.check_resumed(*resumed_);
  if (spec_.output.is_replayed) checkpoint_->journal().replay(spec_.output.sink);
  unmerged_ = all.after(*resumed_);
}

double WorkQueue::weight_for(SizeHint hint) const {
  if (workers_ == 1) return hint.wanted;
  // Units shrink towards the end, so that all workers finish together.
  const double fair = spec_.cost.weight(*unassigned_) / (2.0 * workers_);
  const double least =
      std::min({hint.least, hint.wanted, std::ceil(spec_.cost.weight(spec_.indices) / workers_)});
  return std::max(least, std::min(hint.wanted, std::floor(fair / least) * least));
}

std::optional<Range> WorkQueue::assign(SizeHint hint) {
  if (!unassigned_ || open_.size() >= kOpenUnitsPerWorker * workers_) return std::nullopt;

  Range unit = spec_.cost.prefix(*unassigned_, weight_for(hint));
  const double most_bytes = kMostHeldBytes / static_cast<double>(kOpenUnitsPerWorker * workers_);
  if (holds_output_ && spec_.output.bytes_per_index * unit.width() > most_bytes)
    unit = unit.first(static_cast<u64>(most_bytes / spec_.output.bytes_per_index) + 1);
  unit = spec_.aligned(unit, *unassigned_);

  unassigned_ = unassigned_->after(unit);
  open_.push_back({unit});
  return unit;
}

std::optional<Bookmarks> WorkQueue::bookmarks_of(Range unit) const {
  if (checkpoint_ == nullptr) return std::nullopt;
  const auto own = std::ranges::find(resumed_bookmarks_, unit, &checkpoints::UnitBookmarks::unit);
  return own != resumed_bookmarks_.end() ? own->marks : Bookmarks();
}

void WorkQueue::keep_bookmarks(Range unit, const Bookmarks& marks) {
  if (checkpoint_ != nullptr && awaits(unit)) checkpoint_->note_bookmarks({unit, marks});
}

bool WorkQueue::awaits(Range unit) const {
  const auto own = std::ranges::find(open_, unit, &OpenUnit::indices);
  return own != open_.end() && !own->result;
}

std::optional<Range> WorkQueue::accept(UnitResult result) {
  if (!awaits(result.indices)) {
    throw WrongResult(fmt::format("a worker answered for {} to {}, which was not asked of it",
                                  result.indices.start, result.indices.stop));
  }
  OpenUnit& own = *std::ranges::find(open_, result.indices, &OpenUnit::indices);
  own.result = std::move(result);

  std::optional<Range> merged;
  for (; !open_.empty() && open_.front().result; open_.pop_front()) {
    const UnitResult& next = *open_.front().result;
    if (!next.output.empty()) take_output(next.output);
    phase_.merge(next.part);
    merged = Range{merged.value_or(next.indices).start, next.indices.stop};
    unmerged_ = unmerged_->after(next.indices);
  }
  // The last unit waits for close(), since a spot check may still fail.
  if (merged && unmerged_) note_progress();
  return merged;
}

void WorkQueue::take_output(std::span<const u8> bytes) {
  if (checkpoint_ != nullptr && spec_.output.is_replayed) checkpoint_->journal().append(bytes);
  spec_.output.sink(bytes);
}

files::Bytes WorkQueue::total_to_save() const {
  if (spec_.before_saving) spec_.before_saving();
  return phase_.pack_total();
}

void WorkQueue::note_progress() {
  const double start = age_.seconds();
  if (checkpoint_ == nullptr || start < next_note_) return;
  checkpoint_->note(unmerged_, total_to_save());
  const double end = age_.seconds();
  next_note_ = end + std::min({kWorkPerNote * (end - start), end / 2, kMostSecondsBetweenNotes});
}

void WorkQueue::note_fault(const WrongResult& fault) {
  if (checkpoint_ == nullptr) return;
  checkpoint_->note_fault(WrongResult::cause_in(fault.what()));
  checkpoint_->save();
}

void WorkQueue::close() {
  if (checkpoint_ != nullptr && resumed_ != spec_.indices)
    checkpoint_->note(std::nullopt, total_to_save());
}

}  // namespace warpsieve
