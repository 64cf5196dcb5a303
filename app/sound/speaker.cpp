#include "app/sound/speaker.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include "app/window/event_wait.hpp"
#include "base/text.hpp"

namespace framewire::app {
namespace {

Error cannot_play() { return Error(printable(fmt::format("cannot play sound: {}", SDL_GetError()))); }

}  // namespace

// SDL_InitSubSystem is avoided, because it counts its users without a lock, and the window's thread is one of
// them.
Speaker::Audio::Audio() {
  const char* chosen = SDL_getenv("SDL_AUDIODRIVER");
  if (SDL_AudioInit(chosen ? chosen : audio_driver()) != 0) throw cannot_play();
}

Speaker::Audio::~Audio() { SDL_AudioQuit(); }

Speaker::Speaker(const Feed& feed) : reader_(feed) {
  const SDL_AudioSpec wanted{.freq = kSoundRateHz,
                             .format = AUDIO_S16SYS,
                             .channels = 2,
                             .samples = kSoundPeriod.count(),
                             .callback = fill,
                             .userdata = this};
  device_ = SDL_OpenAudioDevice(nullptr, /*iscapture=*/0, &wanted, nullptr, /*allowed_changes=*/0);
  if (device_ == 0) throw cannot_play();
  SDL_PauseAudioDevice(device_, 0);
}

Speaker::~Speaker() { SDL_CloseAudioDevice(device_); }

bool Speaker::is_lost() const { return SDL_GetAudioDeviceStatus(device_) == SDL_AUDIO_STOPPED; }

Speaker::Stats Speaker::stats() const {
  SDL_LockAudioDevice(device_);
  const Stats stats{to_duration(buffer_.level()), buffer_.underruns()};
  SDL_UnlockAudioDevice(device_);
  return stats;
}

void Speaker::fill(void* speaker, std::uint8_t* bytes, int byte_count) noexcept {
  Speaker& self = *static_cast<Speaker*>(speaker);
  try {
    while (const std::optional<SoundBlock> block = self.reader_.next(0ms)) self.buffer_.push(block->samples);
  } catch (const Error&) {
    // The feed has ended, which the window's thread reports.
  }
  self.buffer_.pull({reinterpret_cast<SoundSample*>(bytes), byte_count / sizeof(SoundSample)});
}

}  // namespace framewire::app
