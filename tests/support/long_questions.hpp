// Every question that can be shared out and resumed.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve::test {

struct LongQuestion {
  std::string name;
  std::string command;  // the same on the command line, but for the range and the files

  /// Writes its whole answer to the sink, or returns it.
  std::function<std::string(const Crew&, const Job&, const files::ByteSink&)> ask;

  bool writes_file() const { return command.starts_with("list") || command.starts_with("export"); }

  std::string answer(const Crew& crew, const Job& job) const;

  /// With a checkpoint and any output in `folder`, named after the question.
  std::string answer_resumably(Crew crew, const Job& job, const std::string& folder) const;
};

const std::vector<LongQuestion>& long_questions();

}  // namespace warpsieve::test
