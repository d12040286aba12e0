#include "support/platform.hpp"

namespace warpsieve::test {

std::optional<std::string> reason_to_skip() { return std::nullopt; }
bool on_whole_gpu() { return false; }

}  // namespace warpsieve::test
