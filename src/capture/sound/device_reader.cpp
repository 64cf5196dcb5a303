#include "capture/sound/device_reader.hpp"

#include "base/unicode.hpp"
#include "capture/sound/device_choice.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

constexpr Duration kReopenInterval = 500ms;
constexpr Duration kDefaultCheckInterval = 250ms;

}  // namespace

DeviceReader::DeviceReader(WantedDevice wanted, ConnectToSound connect, Log log, std::stop_token stop)
    : wanted_(std::move(wanted)),
      connect_(std::move(connect)),
      log_(std::move(log)),
      stop_(std::move(stop)) {}

std::optional<SoundBlock> DeviceReader::next(TimePoint deadline) {
  try {
    if (source_ && has_default_changed()) close();
    if (!source_ && Clock::now() >= retry_at_) open();
    if (source_) return source_->next(deadline);
  } catch (const Error& error) {
    lose(error);
  }
  sleep_until(deadline, stop_);
  return std::nullopt;
}

void DeviceReader::close() {
  source_.reset();
  service_.reset();
}

void DeviceReader::open() {
  service_ = connect_(stop_);
  const SoundDeviceInfo device = choose_sound_device(service_->devices(), wanted_.kind, wanted_.id_or_name);
  source_ = service_->open(device);
  // Another device may fit the same words later, and the user did not mean that one.
  if (!wanted_.id_or_name.empty()) wanted_.id_or_name = device.id;
  if (!problem_.empty() || device.id != open_id_) {
    log_.info("sound: capturing the {} '{}'", noun_of(device.kind), plain_line(device.name));
  }
  open_id_ = device.id;
  problem_.clear();
}

// It is asked also for a named device, since that shows whether the service still answers.
bool DeviceReader::has_default_changed() {
  if (Clock::now() < check_default_at_) return false;
  const std::string default_id = service_->default_id(wanted_.kind);
  check_default_at_ = Clock::now() + kDefaultCheckInterval;
  return wanted_.id_or_name.empty() && default_id != open_id_;
}

void DeviceReader::lose(const Error& error) {
  close();
  if (stop_.stop_requested()) return;
  if (problem_.empty()) log_.warn("sound: {}; it is silent until that is mended", error.what());
  problem_ = printable(error.what());
  retry_at_ = Clock::now() + kReopenInterval;
}

}  // namespace framewire
