#pragma once

#include <memory>

#include "base/time.hpp"
#include "os/posix/waiter.hpp"
#include "platform/linux/common/heartbeat.hpp"

namespace framewire::portal {

// Connections of our own to the compositor and to PipeWire. A stream does not tell whether these two services
// are merely quiet, have stopped or have died, and the connections do. Throws SourceFailure.
class Services {
 public:
  // Either descriptor can be empty, as in a sandbox. That service is then not watched.
  Services(Descriptor compositor, Descriptor pipewire, Duration answer_timeout);
  ~Services();

  // Throws unless both services answer, or the waiter is stopped first.
  void await_answers(const Waiter& waiter);
  // Throws if a service has stopped answering. check() never waits, and must be called again at next_check().
  void check();
  TimePoint next_check() const { return next_check_; }
  // Any thread may ask.
  bool has_one_gone() const;

 private:
  class PipeWirePinger;

  // Each check returns the time at which it is due again.
  TimePoint check_compositor();
  TimePoint check_pipewire();
  bool awaits_answer() const;

  Descriptor compositor_;
  Descriptor pipewire_;
  std::unique_ptr<PipeWirePinger> pipewire_pinger_;
  Heartbeat compositor_heartbeat_;
  Heartbeat pipewire_heartbeat_;
  TimePoint next_check_{};
};

}  // namespace framewire::portal
