#pragma once

#include "platform/files/descriptor.hpp"
#include "schedule/checkpoints/record.hpp"

namespace warpsieve::checkpoints {

/// Opens a file that belongs with a checkpoint. It is made only if the mark is at its start.
files::Descriptor open_sidecar(const std::string& path, Mark mark);

}  // namespace warpsieve::checkpoints
