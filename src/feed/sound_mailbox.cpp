#include "feed/sound_mailbox.hpp"

#include "feed/waiting.hpp"

namespace framewire {

SoundMailbox::SoundMailbox(std::shared_ptr<Hub> hub, Options options)
    : sound_(hub->sound()), pictures_(std::move(hub)), options_(std::move(options)) {
  pictures_.set_ready_at(kNever);
  sound_.add(*this);
}

SoundMailbox::~SoundMailbox() { sound_.remove(*this); }

std::shared_ptr<const SoundBlock> SoundMailbox::take(TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(sound_.mutex_);
  wait_on(ready_, lock, stop, deadline, [this] { return !blocks_.empty() || sound_.closed_; });
  return blocks_.empty() ? nullptr : take_locked();
}

void SoundMailbox::add(std::shared_ptr<const SoundBlock> block) {
  // It bounds the memory if the blocks are tiny.
  constexpr std::size_t kMaxBlocks = 1 << 14;
  const bool was_empty = blocks_.empty();
  blocks_.push_back(std::move(block));
  queued_ += length_of(blocks_.back()->samples);
  while (queued_ > options_.capacity || blocks_.size() > kMaxBlocks) take_locked();
  if (!was_empty) return;
  ready_.notify_all();
  if (options_.on_ready) options_.on_ready();
}

std::shared_ptr<const SoundBlock> SoundMailbox::take_locked() {
  std::shared_ptr<const SoundBlock> block = std::move(blocks_.front());
  blocks_.pop_front();
  queued_ -= length_of(block->samples);
  return block;
}

}  // namespace framewire
