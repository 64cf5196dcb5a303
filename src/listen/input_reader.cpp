#include "listen/input_reader.hpp"

#include "base/unicode.hpp"
#include "listen/device_choice.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

// A device that is lost is looked for this often.
constexpr Duration kReopenInterval = 500ms;
// A change of the default device is followed within this time.
constexpr Duration kDefaultCheckInterval = 250ms;

}  // namespace

InputReader::InputReader(WantedInput wanted, ConnectToSound connect, Log log, std::stop_token stop)
    : wanted_(std::move(wanted)),
      connect_(std::move(connect)),
      log_(std::move(log)),
      stop_(std::move(stop)) {}

std::vector<StreamBlock> InputReader::next(TimePoint deadline) {
  try {
    if (source_ && has_default_changed()) close();
    if (!source_ && Clock::now() >= retry_at_) open();
    if (source_) return read(deadline);
  } catch (const Error& error) {
    lose(error);
  }
  sleep_until(deadline, stop_);
  return {};
}

void InputReader::close() {
  source_.reset();
  service_.reset();
}

std::vector<StreamBlock> InputReader::read(TimePoint deadline) {
  std::vector<StreamBlock> blocks = source_->next(deadline);
  if (centerer_) {
    for (StreamBlock& block : blocks) centerer_->center(block.sound.samples);
  }
  problem_ = source_->problem();
  return blocks;
}

void InputReader::open() {
  service_ = connect_(stop_);
  if (auto* device = std::get_if<WantedDevice>(&wanted_)) {
    open_device(*device);
  } else {
    Program& program = *std::get<Program*>(wanted_);
    source_ = service_->open_program(program);
    if (is_lost_ || open_id_.empty()) log_.info("sound: capturing only {}", program.label());
    open_id_ = program.label();
  }
  is_lost_ = false;
}

void InputReader::open_device(WantedDevice& wanted) {
  const SoundDeviceInfo device = choose_sound_device(service_->devices(), wanted.kind, wanted.id_or_name);
  source_ = service_->open(device);
  if (device.kind == SoundDeviceKind::kMicrophone) centerer_.emplace();
  // Another device may fit the same words later, and the user did not mean that one.
  if (!wanted.id_or_name.empty()) wanted.id_or_name = device.id;
  if (is_lost_ || device.id != open_id_) {
    log_.info("sound: capturing the {} '{}'", noun_of(device.kind), plain_line(device.name));
  }
  open_id_ = device.id;
}

// The service is asked also for a named device or a program, since that shows whether the service still
// answers.
bool InputReader::has_default_changed() {
  if (Clock::now() < check_default_at_) return false;
  const auto* device = std::get_if<WantedDevice>(&wanted_);
  const std::string default_id = service_->default_id(device ? device->kind : SoundDeviceKind::kOutput);
  check_default_at_ = Clock::now() + kDefaultCheckInterval;
  return device && device->id_or_name.empty() && default_id != open_id_;
}

void InputReader::lose(const Error& error) {
  close();
  if (stop_.stop_requested()) return;
  is_lost_ = true;
  problem_ = printable(error.what());
  retry_at_ = Clock::now() + kReopenInterval;
}

}  // namespace framewire
