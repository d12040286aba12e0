#include "schedule/checkpoints/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/files/output_file.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::checkpoints {
namespace {

// A young job is saved more often, so that even one that keeps being killed gets on.
constexpr double kMostSecondsBetweenSaves = 3;

// The id of a phase with no work, whose indices are those of a job that was later continued.
constexpr const char* kEarlierJob = "finished before";

}  // namespace

Checkpoint::Checkpoint(const std::string& path, std::optional<files::Target> output)
    : file_(path, kMostFileBytes, is_intact), target_(std::move(output)) {
  if (target_ && files::is_stream(target_->path))
    throw RequestError("a pipe or a terminal cannot be resumed; with --checkpoint, give -o FILE");
  if (target_ && weakly_canonical(files::follow_links(target_->path)) ==
                     weakly_canonical(files::follow_links(path))) {
    throw RequestError("the checkpoint and the output are the same file; name two");
  }
  if (const std::optional<files::Bytes> bytes = file_.read()) {
    record_ = decode(*bytes, path);
  } else if (target_) {
    const files::OutputFile trial(*target_);  // an output that is refused leaves no checkpoint
  }
}

Checkpoint::~Checkpoint() {
  saver_ = {};
  try {
    save();
  } catch (const std::exception&) {
    // The job has failed already, and the file still holds an earlier state.
  }
}

void Checkpoint::require_same_job(const std::string& question, Range range) const {
  if (record_->question != question || record_->range != range) {
    const auto [start, stop] = record_->range;
    throw RequestError(fmt::format("{} belongs to another job: '{}'{}\nName another checkpoint.",
                                   name(), record_->question,
                                   stop == 0 ? "" : fmt::format(" from {} to {}", start, stop)));
  }
  if (!record_->fault.empty()) {
    throw DataError(fmt::format(
        "{} holds results from a faulty run: {}\nName another checkpoint to start again.", name(),
        record_->fault));
  }
}

// The file's own range has 64 bits.
std::pair<std::string, Range> Checkpoint::stored_job(std::string question, WideRange range) const {
  if (!range.narrow()) question += fmt::format(" {} {}", range.start, range.stop);
  if (target_) question += " -o " + std::filesystem::path(target_->path).filename().string();
  return {question, range.narrow().value_or(Range{})};
}

void Checkpoint::begin_job(const std::string& job, WideRange wide_range) {
  const std::scoped_lock locks(saving_, noting_);
  if (has_begun_) return;
  const auto [question, range] = stored_job(job, wide_range);

  if (record_) {
    require_same_job(question, range);
  } else {
    const Record first{question, range};
    file_.replace(encode(first));
    record_ = first;
  }
  if (target_) record_->output = partial_.emplace(*target_, *record_).mark();
  saver_ = start_thread([this](const std::stop_token& stop) { keep_saving(stop); });
  has_begun_ = true;
}

std::vector<u64> Checkpoint::begin_additive_job(const std::string& question, Range range) {
  if (!record_ || record_->question != question || record_->range.start != range.start) {
    begin_job(question, range);
    return {};
  }
  const Range latest = record_->range;
  if (range.stop > latest.stop && record_->is_done != 0 && record_->fault.empty()) {
    record_->phases.push_back({kEarlierJob, latest, latest.stop, 1});
    record_->range = range;
    record_->is_done = 0;
  }

  std::vector<u64> stops;
  for (const PhaseRecord& phase : record_->phases) {
    if (phase.id == kEarlierJob) stops.push_back(phase.indices.stop);
  }
  // An earlier job can still be answered.
  const auto own = std::ranges::find(stops, range.stop);
  is_for_earlier_stop_ = own != stops.end();
  begin_job(question, is_for_earlier_stop_ ? record_->range : range);
  stops.erase(own, stops.end());

  const bool ascends = std::ranges::adjacent_find(stops, std::greater_equal()) == stops.end();
  if (!ascends || (!stops.empty() && (stops.front() < range.start || stops.back() >= range.stop)))
    refuse_as_damaged(name(), "is damaged: its earlier stops make no sense");
  return stops;
}

PhaseRecord Checkpoint::begin_phase(PhaseRecord fresh) {
  const std::lock_guard lock(noting_);
  std::vector<PhaseRecord>& phases = record_->phases;
  const auto is_same = [&](const PhaseRecord& phase) {
    return phase.id == fresh.id && phase.indices == fresh.indices;
  };
  latest_phase_ = std::ranges::find_if(phases, is_same) - phases.begin();
  if (latest_phase_ == phases.size()) {
    phases.push_back(std::move(fresh));
    is_saved_ = false;
  }
  return phases[latest_phase_];
}

Journal& Checkpoint::journal() {
  if (journal_) return *journal_;
  const std::scoped_lock locks(saving_, noting_);
  const std::string path = name() + ".rows";
  // The mark of an empty journal has a checksum too, so one that has none was never opened.
  if (record_->journal.checksum == 0) {
    if (std::filesystem::exists(path) && !std::filesystem::is_empty(path)) {
      throw RequestError(fmt::format(
          "{} holds rows that {} does not know\nName another checkpoint.", path, name()));
    }
    record_->journal.checksum = files::checksum_of({});
    file_.replace(encode(*record_));  // so that a later run knows the rows as its own
  }
  return journal_.emplace(path, record_->journal, record_->journal_start);
}

void Checkpoint::migrate(const std::string& earlier, const std::string& question, WideRange range,
                         const std::function<void(Record&)>& change) {
  if (!record_ || record_->version == kFormatVersion ||
      std::pair(record_->question, record_->range) != stored_job(earlier, range))
    return;
  Record changed = *record_;
  changed.question = stored_job(question, range).first;
  change(changed);
  journal_.reset();
  record_ = std::move(changed);
}

std::vector<UnitBookmarks> Checkpoint::bookmarks() {
  const std::lock_guard lock(noting_);
  return record_->bookmarks;
}

void Checkpoint::note(std::optional<Range> rest, files::Bytes total) {
  const std::lock_guard lock(noting_);
  if (failure_) std::rethrow_exception(failure_);
  PhaseRecord& phase = record_->phases[latest_phase_];
  phase.next = rest ? rest->start : phase.indices.stop;
  phase.is_finished = rest ? 0 : 1;
  phase.total = std::move(total);
  std::erase_if(record_->bookmarks,
                [&](const UnitBookmarks& own) { return !rest || own.unit.start < rest->start; });
  if (journal_) record_->journal = journal_->mark();
  if (partial_) record_->output = partial_->mark();
  is_saved_ = false;
  noted_.notify_one();
}

void Checkpoint::note_bookmarks(UnitBookmarks latest) {
  const std::lock_guard lock(noting_);
  std::vector<UnitBookmarks>& all = record_->bookmarks;
  std::erase_if(all, [&](const UnitBookmarks& own) { return own.unit == latest.unit; });
  all.push_back(std::move(latest));
  is_saved_ = false;
  noted_.notify_one();
}

void Checkpoint::note_fault(const std::string& fault) {
  const std::lock_guard lock(noting_);
  record_->fault = fault;
  is_saved_ = false;
}

bool Checkpoint::save() {
  const std::lock_guard saving(saving_);
  std::unique_lock noting(noting_);
  if (failure_) std::rethrow_exception(failure_);
  if (std::exchange(is_saved_, true)) return record_.has_value();
  const Record record = *record_;
  noting.unlock();
  try {
    // The checkpoint must never be ahead of the bytes that it speaks of.
    if (journal_) journal_->file().sync();
    if (partial_) partial_->file().sync();
    file_.replace(encode(record));
  } catch (...) {
    noting.lock();
    failure_ = std::current_exception();  // a second sync could succeed with the bytes lost
    throw;
  }
  return true;
}

void Checkpoint::finish() {
  if (const std::lock_guard lock(noting_);
      has_begun_ && record_->is_done == 0 && !is_for_earlier_stop_) {
    record_->is_done = 1;
    is_saved_ = false;
  }
  save();
  if (partial_) partial_->commit();
}

void Checkpoint::keep_saving(const std::stop_token& stop) {
  const Stopwatch age;
  std::unique_lock lock(noting_);
  while (noted_.wait(lock, stop, [&] { return !is_saved_; })) {
    lock.unlock();
    try {
      save();
    } catch (const std::exception&) {
      return;  // the next note throws it
    }
    lock.lock();
    const std::chrono::duration<double> pause(
        std::min(age.seconds() / 2, kMostSecondsBetweenSaves));
    noted_.wait_for(lock, stop, pause, [] { return false; });
  }
}

}  // namespace warpsieve::checkpoints
