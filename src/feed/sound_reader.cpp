#include "feed/sound_mailbox.hpp"
#include "feed/waiting.hpp"
#include "framewire/sound.hpp"

namespace framewire {

struct SoundReader::Impl {
  explicit Impl(const Feed& feed) : hub(hub_of(feed)), mailbox(hub) {}

  std::shared_ptr<Hub> hub;
  SoundMailbox mailbox;
};

SoundReader::SoundReader(const Feed& feed) : impl_(std::make_unique<Impl>(feed)) {}

SoundReader::~SoundReader() = default;

std::optional<SoundBlock> SoundReader::next(std::chrono::milliseconds timeout) {
  return next_unless_stopped(timeout, {});
}

std::optional<SoundBlock> SoundReader::next_unless_stopped(std::chrono::milliseconds timeout,
                                                           const std::stop_token& stop) {
  if (const auto block = impl_->mailbox.take(deadline_after(timeout), stop)) return *block;
  if (impl_->hub->state() != Status::State::kEnded) return std::nullopt;
  // The last block may have come since the wait.
  if (const auto block = impl_->mailbox.take()) return *block;
  const Status status = impl_->hub->status();
  throw Error(status.code, status.reason);
}

}  // namespace framewire
