#pragma once

#include <algorithm>
#include <optional>

#include "base/time.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {

// Puts a server's capture times on this machine's clock, with their spacing kept. The message that came
// fastest gives the offset between the clocks, so the link's least delay counts as none.
class RemoteClock {
 public:
  TimePoint to_local(const rfb::CaptureTime& message, TimePoint now) {
    // In a double, since a server may send any number.
    const double age_s = message.age_us * 1e-6;
    const double captured_s = static_cast<double>(message.captured_us) * 1e-6;
    const double now_s = to_seconds(now.time_since_epoch());
    const double offset_s = now_s - (captured_s + age_s);
    const double drifted_s = offset_s_.value_or(offset_s) + kMaxDrift * to_seconds(now - last_message_);
    offset_s_ = std::min(offset_s, drifted_s);
    last_message_ = now;

    const double delay_s = std::min(offset_s - *offset_s_, kMaxDelayS);
    return now - from_seconds(age_s + delay_s);
  }

 private:
  // More than two quartz clocks differ by.
  static constexpr double kMaxDrift = 500e-6;
  static constexpr double kMaxDelayS = 10;

  std::optional<double> offset_s_;
  TimePoint last_message_{};
};

}  // namespace framewire
