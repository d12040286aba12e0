#pragma once

#include <memory>

#include "engines/engine.hpp"
#include "engines/options.hpp"

namespace warpsieve {

struct SelectedEngine {
  std::unique_ptr<Engine> engine;
  double startup_seconds = 0;  // spent on creating the CUDA context
};

/// The engine that the options name. Left to choose, it takes the one that should finish `job`
/// first, and does not touch CUDA unless that is the GPU.
SelectedEngine select_engine(const EngineOptions& options, Range job);

}  // namespace warpsieve
