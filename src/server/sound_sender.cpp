#include "server/sound_sender.hpp"

namespace framewire {
namespace {

// A producer may fill the mailbox faster than it is emptied. After this much, the socket must show that it
// keeps up.
constexpr std::size_t kMostSoundBytesAtOnce = 64'000;

}  // namespace

void SoundSender::set_listening(bool listening) {
  if (!listening) mailbox_.reset();
  if (listening && !mailbox_) mailbox_.emplace(hub_, SoundMailbox::Options{.on_ready = wake_});
}

void SoundSender::write_due(const WriteBlock& write_block) {
  may_have_more_ = mailbox_.has_value();
  if (!outbox_.has_room(Outbox::Lane::kSound)) return;
  ByteWriter& lane = outbox_[Outbox::Lane::kSound];
  while (may_have_more_ && lane.size() < kMostSoundBytesAtOnce) {
    const std::shared_ptr<const SoundBlock> block = mailbox_->take();
    may_have_more_ = block != nullptr;
    if (block) write_block(*block, lane);
  }
}

TimePoint SoundSender::due() const {
  return may_have_more_ && outbox_.has_room(Outbox::Lane::kSound) ? TimePoint{} : kNever;
}

}  // namespace framewire
