#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "cli/output.hpp"
#include "cli/signals.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

ExitStatus run_and_report_errors(int argc, char** argv) {
  try {
    return run_command_line({argv + 1, argv + argc});
  } catch (const RequestError& error) {
    print_error(error.what());
    return ExitStatus::kWrongRequest;
  } catch (const DataError& error) {
    print_error(error.what());
    return ExitStatus::kWrongData;
  } catch (const std::bad_alloc&) {
    print_error("out of memory\nCap what the job may use with --memory.");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return ExitStatus::kMachineFailed;
}

}  // namespace
}  // namespace warpsieve::cli

int main(int argc, char** argv) {
  warpsieve::cli::install_signal_handlers();
  return static_cast<int>(warpsieve::cli::run_and_report_errors(argc, argv));
}
