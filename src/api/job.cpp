#include "api/job.hpp"

#include "warpsieve/errors.hpp"

namespace warpsieve {

JobFiles::JobFiles(const Request& request, const std::optional<Destination>& destination,
                   bool is_follower) {
  const files::Target* const target =
      destination ? std::get_if<files::Target>(&*destination) : nullptr;
  if (request.checkpoint && destination && target == nullptr)
    throw RequestError("a pipe or a terminal cannot be resumed; with --checkpoint, give -o FILE");
  if (is_follower) return;

  if (request.checkpoint) {
    checkpoint_.emplace(*request.checkpoint,
                        target != nullptr ? std::optional(*target) : std::nullopt);
    output_ = [this](std::span<const u8> bytes) { checkpoint_->output()->append(bytes); };
  } else if (target != nullptr) {
    output_ = file_.emplace(*target).sink();
  } else if (destination) {
    output_ = std::get<files::ByteSink>(*destination);
  }
}

void JobFiles::finish() {
  if (checkpoint_) checkpoint_->finish();
  if (file_) file_->commit();
}

}  // namespace warpsieve
