#pragma once

#include <endpointvolume.h>
#include <mmdeviceapi.h>

#include <optional>

#include "platform/windows/common/win32.hpp"
#include "sound/samples.hpp"

namespace framewire::win32 {

// Tells whether a device gives silence because it is muted. Loopback is meant to come before an output's
// volume and mute, but some drivers put loopback after them, and only listening shows which kind of driver
// this is.
class MuteWatch {
 public:
  explicit MuteWatch(IMMDevice& device);

  // Call this after each read of the device, also after an empty one.
  void observe(SampleSpan heard, TimePoint now);
  bool is_silenced() const { return is_silenced_; }

 private:
  bool is_muted() const;

  ComPtr<IAudioEndpointVolume> volume_;  // null if the device has none
  TimePoint ask_at_{};
  std::optional<TimePoint> muted_since_;
  bool is_heard_through_mute_ = false;
  bool is_silenced_ = false;
};

}  // namespace framewire::win32
