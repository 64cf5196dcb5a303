#include "app/sound/player.hpp"

namespace framewire::app {
namespace {

// The thread polls, because nothing tells it that the feed has begun to offer sound or that the device is
// lost.
constexpr Duration kLookInterval = 250ms;
constexpr Duration kSpeakerRetryInterval = 1s;

}  // namespace

SoundPlayer::SoundPlayer(const Feed& feed, bool muted, Log log)
    : feed_(feed),
      log_(std::move(log)),
      muted_(muted),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void SoundPlayer::set_muted(bool muted) {
  const std::scoped_lock lock(mutex_);
  muted_ = muted;
  changed_.notify_all();
}

std::optional<Speaker::Stats> SoundPlayer::stats() const {
  const std::scoped_lock lock(mutex_);
  return stats_;
}

void SoundPlayer::run(const std::stop_token& stop) {
  std::optional<Speaker> speaker;
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const bool muted = muted_;
    lock.unlock();
    const bool wanted = !muted && feed_.sound_status().offered;
    if (speaker && (!wanted || speaker->is_lost())) speaker.reset();
    if (!speaker && wanted && Clock::now() >= retry_at_) open(speaker);
    const std::optional<Speaker::Stats> stats = speaker ? std::optional(speaker->stats()) : std::nullopt;
    lock.lock();
    stats_ = stats;
    changed_.wait_for(lock, stop, kLookInterval, [&] { return muted_ != muted; });
  }
}

void SoundPlayer::open(std::optional<Speaker>& speaker) {
  try {
    speaker.emplace(feed_);
    if (has_warned_) log_.info("sound: playing again");
    has_warned_ = false;
  } catch (const Error& error) {
    if (!has_warned_) log_.warn("{}; the picture goes on without it", error.what());
    has_warned_ = true;
    retry_at_ = Clock::now() + kSpeakerRetryInterval;
  }
}

}  // namespace framewire::app
