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
  // Returns when the picture was captured, given that the message has arrived at `now`.
  TimePoint to_local(const rfb::CaptureTime& message, TimePoint now) {
    // A server may send any number, and a double cannot overflow.
    const double age_s = message.age_us * 1e-6;
    const double captured_s = static_cast<double>(message.captured_us) * 1e-6;
    const double now_s = to_seconds(now.time_since_epoch());
    const double offset_s = now_s - (captured_s + age_s);
    // The offset may grow as fast as clocks drift, or an old minimum would hold for ever.
    const double drifted_s = offset_s_.value_or(offset_s) + kMaxDrift * to_seconds(now - last_message_);
    offset_s_ = std::min(offset_s, drifted_s);
    last_message_ = now;

    const double delay_s = std::min(offset_s - *offset_s_, kMaxDelayS);
    return now - from_seconds(age_s + delay_s);
  }

 private:
  // In seconds per second. Two quartz clocks drift apart more slowly than this.
  static constexpr double kMaxDrift = 500e-6;
  // This bounds how far into the past a false time can put a picture.
  static constexpr double kMaxDelayS = 10;

  std::optional<double> offset_s_;
  TimePoint last_message_{};
};

}  // namespace framewire
