#pragma once

#include <variant>

#include "base/log.hpp"
#include "listen/service.hpp"
#include "sound/centerer.hpp"

namespace framewire {

struct WantedDevice {
  SoundDeviceKind kind;
  std::string id_or_name;  // empty to follow the default
};

// What the user asked to capture.
using WantedInput = std::variant<WantedDevice, Program*>;

// Reads one device or program for as long as that works, and opens it again when it can. For one thread.
class InputReader {
 public:
  InputReader(WantedInput wanted, ConnectToSound connect, Log log, std::stop_token stop);

  // Sleeps for sound until `deadline`, also while there is no device.
  std::vector<StreamBlock> next(TimePoint deadline);
  // Lets go of the device until the next read.
  void close();
  // Why the last read could give only silence; empty if nothing was in the way.
  const std::string& problem() const { return problem_; }

 private:
  std::vector<StreamBlock> read(TimePoint deadline);
  void open();
  void open_device(WantedDevice& wanted);
  bool has_default_changed();
  void lose(const Error& error);

  WantedInput wanted_;
  ConnectToSound connect_;
  Log log_;
  std::stop_token stop_;

  std::unique_ptr<SoundService> service_;
  std::unique_ptr<SoundSource> source_;
  std::optional<Centerer> centerer_;  // for a microphone
  std::string open_id_;
  TimePoint retry_at_{};
  TimePoint check_default_at_{};
  bool is_lost_ = false;
  std::string problem_;
};

}  // namespace framewire
