#pragma once

#include <chrono>
#include <memory>
#include <stop_token>

#include "framewire/frame.hpp"

namespace framewire {

class Feed;

struct SettleOptions {
  std::chrono::milliseconds quiet{200};  ///< How long nothing may change.
  std::chrono::milliseconds timeout{5000};
};

/// Gives a feed's picture when it is asked for, and not each time that the screen changes. It keeps a Capture
/// open, but makes the capture work only during a call. A Receiver goes on getting pictures in between.
///
/// Each frame is dirty all over, and no FrameReader misses anything because of it. The methods are
/// thread-safe. They wait through a pause, and throw Error with kTimedOut, with kCancelled on a stop, or with
/// the cause of the feed's end.
class Observer {
 public:
  explicit Observer(const Feed& feed);
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  ~Observer();

  /// The screen as it is now, also if it stands still. For a Receiver that takes one round trip, and what
  /// has just moved may be lossy.
  Frame latest(std::chrono::milliseconds timeout = std::chrono::seconds(10),
               const std::stop_token& stop = {});

  /// The screen once nothing has changed for the quiet time, which counts from this call at the earliest. A
  /// blinking caret is no change. A Receiver's picture is then exact, and a stalled link does not pass for a
  /// quiet screen.
  Frame settled(const SettleOptions& options = {}, const std::stop_token& stop = {});

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire
