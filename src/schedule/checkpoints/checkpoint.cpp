#include "schedule/checkpoints/checkpoint.hpp"

#include <fmt/core.h>

#include <utility>

#include "platform/files/output_file.hpp"

namespace warpsieve::checkpoints {
namespace {

// A young job is saved more often, so that even one that keeps being killed gets on.
constexpr double kMostSecondsBetweenSaves = 3;

}  // namespace

Checkpoint::Checkpoint(const std::string& path, std::optional<files::Target> output)
    : file_(path), output_(std::move(output)) {
  if (output_ && files::is_stream(output_->path))
    throw RequestError("a pipe or a terminal cannot be resumed; with --checkpoint, give -o FILE");
  if (output_ && weakly_canonical(files::follow_links(output_->path)) ==
                     weakly_canonical(files::follow_links(path))) {
    throw RequestError("the checkpoint and the output are the same file; name two");
  }
  if (const std::optional<files::Bytes> bytes = file_.read(kMostFileBytes)) {
    record_ = decode(*bytes, path);
  } else if (output_) {
    const files::OutputFile trial(*output_);  // an output that is refused leaves no checkpoint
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
    throw RequestError(
        fmt::format("{} belongs to another job: '{}' from {} to {}\nName another checkpoint.",
                    name(), record_->question, record_->range.start, record_->range.stop));
  }
  if (!record_->fault.empty()) {
    throw DataError(fmt::format("{} holds results from a faulty run: {}\nDelete it to start again.",
                                name(), record_->fault));
  }
}

Record Checkpoint::begin(std::string question, Range range, files::Bytes first_total,
                         bool has_journal) {
  const std::scoped_lock locks(saving_, noting_);
  if (output_) question += " -o " + std::filesystem::path(output_->path).filename().string();
  const std::string journal_path = name() + ".rows";
  if (record_) {
    require_same_job(question, range);
  } else {
    if (has_journal && std::filesystem::exists(journal_path))
      throw RequestError(journal_path + " is left from another checkpoint; delete it first");
    const Record first{std::move(question), range, range.start, false, std::move(first_total)};
    file_.replace(encode(first));
    record_ = first;
  }
  if (has_journal) journal_.emplace(journal_path, record_->journal);
  if (output_) draft_.emplace(*output_, *record_);
  saver_ = std::jthread([this](const std::stop_token& stop) { keep_saving(stop); });
  return *record_;
}

void Checkpoint::note(std::optional<Range> rest, files::Bytes total) {
  const Mark draft = draft_ ? draft_->mark() : Mark{};
  const std::lock_guard lock(noting_);
  if (failure_) std::rethrow_exception(failure_);
  record_->next = rest ? rest->start : record_->range.stop;
  record_->is_finished = !rest;
  record_->total = std::move(total);
  record_->journal = journal_ ? journal_->mark() : Mark{};
  record_->draft = draft;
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
  Record record = *record_;
  noting.unlock();
  try {
    // The checkpoint must never be ahead of the bytes that it speaks of.
    if (journal_) journal_->file().sync();
    if (draft_) draft_->file().sync();
    file_.replace(encode(std::move(record)));
  } catch (...) {
    noting.lock();
    failure_ = std::current_exception();  // a second sync could succeed with the bytes lost
    throw;
  }
  return true;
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
