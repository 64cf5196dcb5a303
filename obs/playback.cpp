#include "obs/playback.hpp"

#include <util/platform.h>

namespace framewire::obs {
namespace {

using namespace std::chrono_literals;

// OBS shows a frame at its next tick, whatever its time, but plays sound at its time. So the sound is
// delayed by as long as a frame usually waits.
constexpr auto kUsualPictureDelay = 20ms;

std::uint64_t obs_time_ns(std::chrono::steady_clock::time_point time) {
  return os_gettime_ns() + (time - std::chrono::steady_clock::now()) / 1ns;
}

void output_frame(obs_source_t* source, const Frame& frame) {
  obs_source_frame video{};
  // OBS copies the pixels, and writes nothing.
  video.data[0] = const_cast<std::uint8_t*>(frame.pixels.get());
  video.linesize[0] = static_cast<std::uint32_t>(frame.stride_bytes);
  video.width = frame.size.width;
  video.height = frame.size.height;
  video.format = VIDEO_FORMAT_BGRX;
  video.full_range = true;
  video.timestamp = os_gettime_ns();
  obs_source_output_video(source, &video);
}

void output_sound(obs_source_t* source, const SoundBlock& block) {
  obs_source_audio audio{};
  audio.data[0] = reinterpret_cast<const std::uint8_t*>(block.samples.data());
  audio.frames = static_cast<std::uint32_t>(block.samples.size());
  audio.speakers = SPEAKERS_STEREO;
  audio.format = AUDIO_FORMAT_16BIT;
  audio.samples_per_sec = kSoundRateHz;
  audio.timestamp = obs_time_ns(block.time + kUsualPictureDelay);
  obs_source_output_audio(source, &audio);
}

}  // namespace

Playback::Playback(const Feed& feed, obs_source_t* source)
    : source_(source), sound_thread_([this, &feed](const std::stop_token& stop) { play_sound(feed, stop); }) {
  const auto on_frame = [this](const Frame& frame) {
    newest_ = frame;
    show_newest();
  };
  const auto on_status = [this](const FeedStatus& status) {
    is_live_ = status.state == FeedStatus::State::kRunning;
    show_newest();
  };
  listener_.emplace(feed, on_frame, on_status);
}

Playback::~Playback() {
  listener_.reset();
  obs_source_output_video(source_, nullptr);
}

// After a pause, a screen that has not changed sends no frame, so the newest is kept to be shown again.
void Playback::show_newest() {
  if (is_live_ && newest_) return output_frame(source_, *newest_);
  obs_source_output_video(source_, nullptr);
}

void Playback::play_sound(const Feed& feed, const std::stop_token& stop) const {
  try {
    // OBS ignores small errors in the times, so drift would build up and then jump.
    SoundReader reader(feed, {.keep_to_clock = true});
    while (!stop.stop_requested()) {
      const std::optional<SoundBlock> block = reader.next_unless_stopped(1h, stop);
      if (block && !block->samples.empty()) output_sound(source_, *block);
    }
  } catch (const std::exception&) {
    // The feed has ended, which its status tells.
  }
}

}  // namespace framewire::obs
