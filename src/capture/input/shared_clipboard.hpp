#pragma once

#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "capture/input/clipboard.hpp"
#include "feed/hub.hpp"

namespace framewire {

// Keeps the desktop's clipboard open on a thread of its own, and publishes what is copied while the picture
// is live.
class SharedClipboard {
 public:
  SharedClipboard(Hub& hub, Log log);

  // Thread-safe.
  void set(const std::string& text);

 private:
  void run(const std::stop_token& stop);
  void set_open(std::shared_ptr<Clipboard> clipboard);
  void publish(const std::string& copied);

  Hub& hub_;
  Log log_;
  std::mutex mutex_;
  std::shared_ptr<Clipboard> clipboard_;  // null while it cannot be opened
  std::string last_set_;                  // which clipboard managers copy again
  std::jthread thread_;
};

}  // namespace framewire
