#pragma once

#include "base/log.hpp"
#include "capture/sound/service.hpp"

namespace framewire {

// What the user asked to capture.
struct WantedDevice {
  SoundDeviceKind kind;
  std::string id_or_name;  // empty to follow the default
};

// Reads one device for as long as that works, and opens it again when it can. For one thread.
class DeviceReader {
 public:
  DeviceReader(WantedDevice wanted, ConnectToSound connect, Log log, std::stop_token stop);

  // Sleeps for sound until `deadline`, also while there is no device.
  std::optional<SoundBlock> next(TimePoint deadline);
  // Lets go of the device until the next read.
  void close();
  // Why the last read had no device; empty if it had one.
  const std::string& problem() const { return problem_; }

 private:
  void open();
  bool has_default_changed();
  void lose(const Error& error);

  WantedDevice wanted_;
  ConnectToSound connect_;
  Log log_;
  std::stop_token stop_;

  std::unique_ptr<SoundService> service_;
  std::unique_ptr<SoundSource> source_;
  std::string open_id_;
  TimePoint retry_at_{};
  TimePoint check_default_at_{};
  std::string problem_;
};

}  // namespace framewire
