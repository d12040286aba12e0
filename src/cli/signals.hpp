#pragma once

namespace warpsieve::cli {

/// Ctrl-C and SIGTERM then end the program at once with status 128 + signal, and a closed pipe
/// ends it in silence.
void install_signal_handlers();

}  // namespace warpsieve::cli
