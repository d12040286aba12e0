#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "platform/files/locked_file.hpp"
#include "schedule/checkpoints/sidecars.hpp"

namespace warpsieve::checkpoints {

/// The progress of one job, on disk. The scheduler notes it, and a thread of its own saves it every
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

  /// Throws RequestError, and changes nothing, if the file belongs to another job. Only the first
  /// call counts.
  void begin_job(const std::string& job, WideRange wide_range);

  /// The same for a job whose results add up. Once it is finished, it may be asked for again with a
  /// larger stop. Returns the stops below this one that it was finished for, in order.
  std::vector<u64> begin_additive_job(const std::string& question, Range range);

  /// Returns how far the phase with this id and these indices had come, or `fresh` if it is new.
  /// Phases that the job no longer asks for are kept.
  PhaseRecord begin_phase(PhaseRecord fresh);

  /// If the file has an earlier format, and holds the job that was then called `earlier`, gives it
  /// that job's name and lets `change` rewrite it. The job has not begun.
  void migrate(const std::string& earlier, const std::string& question, WideRange range,
               const std::function<void(Record&)>& change);

  /// The job's rows. Throws RequestError if their file is another job's.
  Journal& journal();
  /// Null unless the job makes a file.
  PartialOutput* output() { return partial_ ? &*partial_ : nullptr; }

  /// Notes that only `rest` is left of the latest phase. Throws what an earlier save threw.
  void note(std::optional<Range> rest, files::Bytes total);

  std::vector<UnitBookmarks> bookmarks();
  void note_bookmarks(UnitBookmarks latest);

  /// Bars all later runs from the results so far.
  void note_fault(const std::string& fault);

  /// Saves the latest note, on any thread. Returns false if the job has not begun.
  bool save();

  /// Saves the finished job, and gives its output the target's name.
  void finish();

 private:
  std::pair<std::string, Range> stored_job(std::string question, WideRange range) const;
  void require_same_job(const std::string& question, Range range) const;
  void keep_saving(const std::stop_token& stop);

  files::LockedFile file_;
  std::optional<files::Target> target_;
  std::optional<Journal> journal_;
  std::optional<PartialOutput> partial_;

  std::mutex saving_;  // taken before noting_
  std::mutex noting_;
  std::condition_variable_any noted_;
  std::optional<Record> record_;
  std::size_t latest_phase_ = 0;
  bool has_begun_ = false;
  bool is_for_earlier_stop_ = false;
  bool is_saved_ = true;
  std::exception_ptr failure_;
  std::jthread saver_;
};

}  // namespace warpsieve::checkpoints
