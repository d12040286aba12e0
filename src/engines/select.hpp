#pragma once

#include <memory>

#include "engines/engine.hpp"
#include "engines/options.hpp"

namespace warpsieve {

struct SelectedEngine {
  std::unique_ptr<Engine> engine;
  double startup_seconds = 0;  // spent on creating the CUDA context
};

/// What the choice of an engine rests on.
struct Workload {
  Range range;
  Need need = Need::kCount;

  /// What one CPU thread needs beside sieving, and a GPU does not.
  double nanoseconds_per_number = 0;
};

/// The engine that the options name. Left to choose, it takes the one that should finish the work
/// first, and does not touch CUDA unless that is the GPU.
SelectedEngine select_engine(EngineOptions options, const Workload& work);

}  // namespace warpsieve
