// Every question about a range that can be shared out and resumed.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve::test {

struct LongQuestion {
  std::string name;
  std::string command;  // the same on the command line, but for the range and the files

  /// Writes its whole answer to the sink, or returns it.
  std::function<std::string(const Scheduler&, Range, const files::ByteSink&)> ask;

  bool writes_file() const {
    return command.starts_with("list") || command.starts_with("export") || command == "factors";
  }

  std::string answer(const Scheduler& scheduler, Range range) const;
  std::string answer(const Resources& resources, Range range) const {
    return answer(Scheduler(resources), range);
  }

  /// With a checkpoint and any output in `folder`, named after the question.
  std::string answer_resumably(Resources resources, Range range, const std::string& folder) const;
};

const std::vector<LongQuestion>& long_questions();

}  // namespace warpsieve::test
