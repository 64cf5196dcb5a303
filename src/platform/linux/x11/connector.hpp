#pragma once

#include <xcb/xcb.h>

#include <memory>
#include <stop_token>
#include <string>

#include "base/handle.hpp"
#include "platform/linux/common/heartbeat.hpp"

namespace framewire::x11 {

struct XcbConnection {
  std::string display_name;
  Duration timeout{};  // how long the server may take to answer
  Handle<xcb_connection_t, xcb_disconnect> handle;
  int screen_number = 0;
};

SourceFailure no_answer_from(const std::string& display_name);

// Connects to one X display. xcb_connect() waits for ever for a server that is stopped or grabbed, so each
// attempt runs on a thread of its own. An attempt that is too slow is left running, and the next call waits
// for that attempt again.
class Connector {
 public:
  explicit Connector(std::string display_name, Duration timeout = Heartbeat::kTimeout)
      : display_name_(std::move(display_name)), timeout_(timeout) {}

  // Throws SourceFailure.
  XcbConnection connect(const std::stop_token& stop);

 private:
  struct Attempt;

  std::shared_ptr<Attempt> start_attempt() const;

  std::string display_name_;
  Duration timeout_;
  std::shared_ptr<Attempt> attempt_;
};

}  // namespace framewire::x11
