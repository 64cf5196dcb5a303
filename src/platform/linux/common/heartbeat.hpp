#pragma once

#include <string>
#include <utility>

#include "base/time.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire {

// Tells a still screen from a server that has stopped. Both send nothing, so a quiet server is pinged.
class Heartbeat {
 public:
  // The interval and the timeout together leave time to tell the viewers within three seconds.
  static constexpr Duration kInterval = 500ms;
  static constexpr Duration kTimeout = 2s;

  Heartbeat(std::string server_name, Duration timeout)
      : server_name_(std::move(server_name)), timeout_(timeout) {}

  // Something has come from the server.
  void hear() {
    pinged_ = false;
    due_ = Clock::now() + kInterval;
  }

  bool awaits_answer() const { return pinged_; }
  // When to call check().
  TimePoint due() const { return due_; }

  // Calls `ping` if it is time to. Throws SourceFailure if the last ping has gone unanswered for too long, so
  // read what has arrived first.
  template <typename Ping>
  void check(Ping ping) {
    const TimePoint now = Clock::now();
    if (now < due_) return;
    if (pinged_) throw silent(server_name_ + " does not answer");
    ping();
    pinged_ = true;
    due_ = now + timeout_;
  }

 private:
  std::string server_name_;
  Duration timeout_;
  bool pinged_ = false;
  TimePoint due_ = Clock::now();
};

}  // namespace framewire
