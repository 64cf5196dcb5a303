#include "platform/windows/sound/mute_watch.hpp"

namespace framewire::win32 {
namespace {

constexpr Duration kMuteCheckInterval = 250ms;
// After this time, the sound from before the mute has left the buffers.
constexpr Duration kMuteSettlingTime = 250ms;

}  // namespace

MuteWatch::MuteWatch(IMMDevice& device) {
  device.Activate(__uuidof(IAudioEndpointVolume), CLSCTX_ALL, nullptr,
                  reinterpret_cast<void**>(put(volume_)));
}

void MuteWatch::observe(SampleSpan heard, TimePoint now) {
  const bool has_sound = !is_silence(heard);
  const auto has_settled = [&] { return muted_since_ && now >= *muted_since_ + kMuteSettlingTime; };
  // Sound may also mean that the mute has just ended, so the device is then asked at once.
  if (now >= ask_at_ || (has_sound && has_settled() && !is_heard_through_mute_)) {
    muted_since_ = is_muted() ? std::optional(muted_since_.value_or(now)) : std::nullopt;
    ask_at_ = now + kMuteCheckInterval;
  }
  if (has_sound && has_settled()) is_heard_through_mute_ = true;
  is_silenced_ = has_settled() && !is_heard_through_mute_;
}

bool MuteWatch::is_muted() const {
  if (!volume_) return false;
  BOOL mute = FALSE;
  float level = 1;
  return (SUCCEEDED(volume_->GetMute(&mute)) && mute) ||
         (SUCCEEDED(volume_->GetMasterVolumeLevelScalar(&level)) && level == 0);
}

}  // namespace framewire::win32
