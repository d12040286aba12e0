#include "schedule/work_queue.hpp"

#include <fmt/core.h>

#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {
namespace {

// A worker may get this far ahead of the slowest.
constexpr u64 kOpenSharesPerWorker = 4;

// For the output of all open shares together.
constexpr double kMostHeldBytes = kGiB;

// A large total is noted less often, so that this takes a small share of the time.
constexpr double kWorkPerNote = 300;
constexpr double kMostSecondsBetweenNotes = 3;

}  // namespace

Ledger::Ledger(Range job, const Task& task, const Steps& steps, u32 workers,
               checkpoints::Checkpoint* checkpoint)
    : job_(job), task_(task), steps_(steps), workers_(workers), checkpoint_(checkpoint) {
  unmerged_ = job;
  if (checkpoint_ != nullptr) resume();
  unassigned_ = unmerged_;
}

void Ledger::resume() {
  const checkpoints::Record record =
      checkpoint_->begin(task_.question, job_, steps_.save(), task_.repeats_output);
  try {
    steps_.restore(record.total);
  } catch (const DataError&) {
    checkpoints::refuse_as_damaged(checkpoint_->name(), "is damaged: its total makes no sense");
  }
  if (!record.is_finished && record.next != job_.start && record.next % task_.grain != 0)
    checkpoints::refuse_as_damaged(checkpoint_->name(), "is damaged: no share ends where it does");
  if (task_.repeats_output) checkpoint_->journal()->replay(task_.output);
  unmerged_ = record.is_finished ? std::nullopt : std::optional(Range{record.next, job_.stop});
}

u64 Ledger::width_for(Appetite appetite) const {
  if (workers_ == 1) return appetite.wanted;
  // Shares shrink towards the end, so that all workers finish together.
  const u64 fair = (unassigned_->stop - unassigned_->start) / (u64{2} * workers_);
  const u64 least = std::min(appetite.least, (job_.stop - job_.start) / workers_ + 1);
  const u64 width = std::max(least, std::min(appetite.wanted, round_down(fair, least)));
  const double most_bytes = kMostHeldBytes / static_cast<double>(kOpenSharesPerWorker * workers_);
  if (task_.output_bytes_per_number * static_cast<double>(width) <= most_bytes) return width;
  return static_cast<u64>(most_bytes / task_.output_bytes_per_number) + 1;
}

std::optional<Range> Ledger::assign(Appetite appetite) {
  if (!unassigned_ || open_.size() >= kOpenSharesPerWorker * workers_) return std::nullopt;
  const u128 start = unassigned_->start;
  u128 end = start + width_for(appetite);
  if (end <= job_.stop)
    end = std::max(round_down(end, task_.grain), round_up(start + 1, task_.grain));
  const Range share{unassigned_->start, static_cast<u64>(std::min<u128>(end - 1, job_.stop))};
  unassigned_ = unassigned_->after(share);
  open_.push_back({share});
  return share;
}

std::optional<Range> Ledger::accept(Result result) {
  const auto own = std::ranges::find(open_, result.share, &Open::share);
  if (own == open_.end() || own->result) {
    throw WrongResult(fmt::format("a worker answered for {} to {}, which was not asked of it",
                                  result.share.start, result.share.stop));
  }
  own->result = std::move(result);
  std::optional<Range> merged;
  for (; !open_.empty() && open_.front().result; open_.pop_front()) {
    const Result& next = *open_.front().result;
    if (!next.output.empty()) take_output(next.output);
    steps_.merge(next.part);
    merged = Range{merged.value_or(next.share).start, next.share.stop};
    unmerged_ = unmerged_->after(next.share);
  }
  if (merged && unmerged_) note_progress();
  return merged;
}

void Ledger::take_output(std::span<const u8> bytes) {
  if (checkpoint_ != nullptr && task_.repeats_output) checkpoint_->journal()->append(bytes);
  task_.output(bytes);
}

void Ledger::note_progress() {
  const double start = age_.seconds();
  if (checkpoint_ == nullptr || start < next_note_) return;
  checkpoint_->note(unmerged_, steps_.save());
  const double end = age_.seconds();
  next_note_ = end + std::min({kWorkPerNote * (end - start), end / 2, kMostSecondsBetweenNotes});
}

void Ledger::note_fault(const WrongResult& fault) {
  if (checkpoint_ == nullptr) return;
  checkpoint_->note_fault(WrongResult::cause_in(fault.what()));
  checkpoint_->save();
}

void Ledger::close() {
  if (checkpoint_ == nullptr) return;
  checkpoint_->note(std::nullopt, steps_.save());
  checkpoint_->save();
}

}  // namespace warpsieve
