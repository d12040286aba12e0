#include "platform/files/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <random>

#include "platform/system.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::files {
namespace {

std::atomic<const char*> unfinished_name = nullptr;

}  // namespace

OutputFile::OutputFile(Target target) : target_(std::move(target)) {
  const std::string& path = target_.path;
  if (const std::optional<int> number = descriptor_named(path)) {
    file_.emplace(dup(*number), path == "-" ? "standard output" : path);
  } else if (files::is_stream(path)) {
    file_.emplace(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path);
  } else {
    require_vacant(target_);
    open_temporary();
    inherit_mode(*file_, path);
    try {
      require_free_space(*file_, target_.least_bytes);
    } catch (const MachineError&) {
      remove_hidden_name();
      throw;
    }
  }
}

void OutputFile::remove_hidden_name() noexcept {
  if (!has_hidden_name_) return;
  unlink(hidden_name_.c_str());
  unfinished_name = nullptr;
}

void OutputFile::open_temporary() {
  const std::filesystem::path folder = follow_links(target_.path).parent_path();
  hidden_name_ = folder / fmt::format(".warpsieve-{:08x}.partial", std::random_device()());
  const int nameless = system_calls::open_nameless(folder.c_str());
  if (nameless < 0) return open_hidden();
  file_.emplace(nameless, target_.path);
}

void OutputFile::open_hidden() {
  file_.emplace(open(hidden_name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666),
                target_.path);
  has_hidden_name_ = true;
  unfinished_name = hidden_name_.c_str();
}

void OutputFile::name_temporary() {
  if (has_hidden_name_) return;
  unfinished_name = hidden_name_.c_str();
  has_hidden_name_ = true;
  if (system_calls::give_name(file_->number(), hidden_name_.c_str())) return;
  // On a mount without hard links, only a copy can have a name.
  const Descriptor nameless = std::move(*file_);
  open_hidden();
  nameless.copy_to([this](std::span<const u8> bytes) { file_->write(bytes); }, 0, written_);
  inherit_mode(*file_, target_.path);
  file_->sync();
}

void OutputFile::write(std::span<const u8> bytes) {
  file_->write(bytes);
  if (!is_stream()) file_->start_syncing(written_, bytes.size());
  written_ += bytes.size();
}

void OutputFile::commit() {
  if (is_stream()) return;
  file_->sync();
  name_temporary();
  has_hidden_name_ = false;  // the file is whole, and is kept even if it cannot take its name
  unfinished_name = nullptr;
  const std::string kept = "\nThe finished file is kept as " + hidden_name_ + ".";
  try {
    if (!move_into_place(hidden_name_, target_))
      throw RequestError(target_.path + " already exists" + kept);
  } catch (const MachineError& error) {
    throw MachineError(error.what() + kept);
  }
}

void remove_unfinished_output() {
  if (const char* name = unfinished_name.exchange(nullptr)) unlink(name);
}

}  // namespace warpsieve::files
