#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "sound/samples.hpp"

namespace framewire {

class SoundMailbox;

// Where a feed's sound meets its listeners. Thread-safe.
class SoundHub {
 public:
  // Of any length.
  void publish(SampleSpan samples, TimePoint time);
  void set_status(SoundStatus status);
  // No more sound will come.
  void close();

  SoundStatus status() const;
  bool has_listeners() const;
  // Returns since when there have been some, or nothing on a stop.
  std::optional<TimePoint> wait_for_listeners(const std::stop_token& stop);
  // For a producer that sleeps elsewhere: `wake` is called under the lock when a listener comes or goes.
  void set_on_listeners(std::function<void()> wake);

 private:
  friend class SoundMailbox;

  void add(SoundMailbox& mailbox);
  void remove(SoundMailbox& mailbox);

  mutable std::mutex mutex_;
  std::condition_variable_any listener_came_;
  std::function<void()> on_listeners_;
  std::vector<SoundMailbox*> mailboxes_;
  TimePoint listened_since_{};
  SoundStatus status_;
  bool closed_ = false;
};

}  // namespace framewire
