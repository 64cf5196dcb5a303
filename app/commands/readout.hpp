#pragma once

#include <string>

#include "base/time.hpp"
#include "framewire/feed.hpp"

namespace framewire::app {

// The page says the same, in web/page/status.js.
inline constexpr const char* kSlowLinkText = "quality lowered for a slow link";

// The figures in the title of `view`, such as "60 fps, 12 ms, 24.5 Mbit/s". They are renewed once a second,
// and there are none while the screen is still.
class Readout {
 public:
  Readout(const FeedStats& stats, TimePoint now) : before_(stats), start_(now) {}

  // Call this for each frame, and at due().
  void update(const FeedStats& stats, TimePoint now);
  TimePoint due() const { return is_still_ ? kNever : start_ + kInterval; }
  const std::string& text() const { return text_; }

 private:
  static constexpr Duration kInterval = 1s;

  FeedStats before_;
  TimePoint start_;
  bool is_still_ = true;
  std::string text_;
};

}  // namespace framewire::app
