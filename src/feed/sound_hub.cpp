#include "feed/sound_hub.hpp"

#include "feed/sound_mailbox.hpp"

namespace framewire {

void SoundHub::publish(SampleSpan samples, TimePoint time) {
  for (SoundDuration done{}; done < length_of(samples); done += kLongestSoundBlock) {
    const SampleSpan part = first_of(without_first(samples, done), kLongestSoundBlock);
    const auto block =
        std::make_shared<const SoundBlock>(SoundBlock{{part.begin(), part.end()}, time + to_duration(done)});
    const std::lock_guard lock(mutex_);
    for (SoundMailbox* mailbox : mailboxes_) mailbox->add(block);
  }
}

void SoundHub::set_status(SoundStatus status) {
  const std::lock_guard lock(mutex_);
  status_ = std::move(status);
}

void SoundHub::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (SoundMailbox* mailbox : mailboxes_) mailbox->ready_.notify_all();
}

SoundStatus SoundHub::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

bool SoundHub::has_listeners() const {
  const std::lock_guard lock(mutex_);
  return !closed_ && !mailboxes_.empty();
}

std::optional<TimePoint> SoundHub::wait_for_listeners(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  listener_came_.wait(lock, stop, [this] { return !closed_ && !mailboxes_.empty(); });
  return stop.stop_requested() ? std::nullopt : std::optional(listened_since_);
}

void SoundHub::set_on_listeners(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  on_listeners_ = std::move(wake);
}

void SoundHub::add(SoundMailbox& mailbox) {
  const std::lock_guard lock(mutex_);
  if (mailboxes_.empty()) listened_since_ = Clock::now();
  mailboxes_.push_back(&mailbox);
  listener_came_.notify_all();
  if (on_listeners_) on_listeners_();
}

void SoundHub::remove(SoundMailbox& mailbox) {
  const std::lock_guard lock(mutex_);
  std::erase(mailboxes_, &mailbox);
  if (on_listeners_) on_listeners_();
}

}  // namespace framewire
