#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "platform/files/locked_file.hpp"
#include "platform/stopwatch.hpp"
#include "schedule/checkpoints/journal.hpp"
#include "schedule/checkpoints/partial_output.hpp"

namespace warpsieve::checkpoints {

/// The progress of one job, on disk. The driver notes it, and a thread of its own saves it every
/// few seconds, so the job never waits for the disk.
class Checkpoint {
 public:
  /// Locks and reads the file, if it exists. `output` is the file that the job makes, if any.
  Checkpoint(const std::string& path, std::optional<files::Target> output);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// Saves what is still unsaved, if it can.
  ~Checkpoint();

  const std::string& name() const { return file_.name(); }

  /// Returns how far this job had come. A new one starts with `first_total`. Throws RequestError,
  /// and changes nothing, if the file belongs to another job.
  Record begin(std::string question, Range range, files::Bytes first_total, bool has_journal);

  /// After begin(), if they were asked for.
  Journal* journal() { return journal_ ? &*journal_ : nullptr; }
  PartialOutput* draft() { return draft_ ? &*draft_ : nullptr; }

  /// Notes that only `rest` is left. Throws what an earlier save threw.
  void note(std::optional<Range> rest, files::Bytes total);

  /// Bars all later runs from the results so far.
  void note_fault(const std::string& fault);

  /// Saves the latest note, on any thread. Returns false if there has been none.
  bool save();

 private:
  void require_same_job(const std::string& question, Range range) const;
  void keep_saving(const std::stop_token& stop);

  files::LockedFile file_;
  std::optional<files::Target> output_;
  std::optional<Journal> journal_;
  std::optional<PartialOutput> draft_;

  std::mutex saving_;  // taken before noting_
  std::mutex noting_;
  std::condition_variable_any noted_;
  std::optional<Record> record_;
  bool is_saved_ = true;
  std::exception_ptr failure_;
  std::jthread saver_;
};

}  // namespace warpsieve::checkpoints
