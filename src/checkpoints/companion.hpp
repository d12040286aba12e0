#pragma once

#include "checkpoints/record.hpp"
#include "files/descriptor.hpp"

namespace warpsieve::checkpoints {

/// Opens a file that belongs with a checkpoint. It is made only if the mark is at its start.
files::Descriptor open_companion(const std::string& path, Mark mark);

}  // namespace warpsieve::checkpoints
