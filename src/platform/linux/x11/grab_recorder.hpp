#pragma once

#include <xcb/record.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "platform/linux/x11/grab_holders.hpp"

namespace framewire::x11 {

// X tells that a device is grabbed, but not by whom. So the recorder follows all requests for grabs through
// the RECORD extension, on a connection and a thread of its own. It records no input. Thread-safe.
class GrabRecorder {
 public:
  // Throws SourceFailure. The caller must hold a SigpipeGuard.
  GrabRecorder(XcbConnection connection, const std::stop_token& stop);

  // False once the server has gone, or if the server lacks RECORD.
  bool is_running() const;
  // Who grabbed the device last, as of all that `asker` has been told. Nothing if that grab was given up, or
  // began before the recording. Throws SourceFailure.
  std::optional<Grabber> holder_of(Device device, const Display& asker);

 private:
  void run(const std::stop_token& stop, unsigned int sequence);
  void read(const xcb_record_enable_context_reply_t& recorded);

  Display display_;
  mutable std::mutex mutex_;  // for the next four
  bool is_running_ = false;
  GrabHolders holders_;
  std::optional<std::uint32_t> awaited_client_;  // until its NoOperation has been recorded
  std::condition_variable caught_up_;
  std::jthread thread_;
};

}  // namespace framewire::x11
