#include "platform/linux/common/lock_service.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/timer.hpp"
#include "platform/linux/common/desktop.hpp"

namespace framewire::test {
namespace {

constexpr const char* kDesktopSession = "/org/freedesktop/login1/session/_32";

std::string path_of(std::string name) {
  std::ranges::replace(name, '.', '/');
  return '/' + name;
}

}  // namespace

LockService::LockService(std::string name) : name_(std::move(name)) {
  daemon_.emplace(std::vector<std::string>{"dbus-daemon", "--session", "--nofork", "--address", address_});
  sd_bus* bus = nullptr;
  const auto on_call = [](sd_bus_message* call, void* self, sd_bus_error*) {
    return static_cast<LockService*>(self)->answer(call);
  };
  if (!wait_until([&] { return static_cast<bool>(connect_to_socket(folder_ / "bus")); }) ||
      sd_bus_new(&bus) < 0) {
    throw std::runtime_error("there is no bus: " + daemon_->err());
  }
  bus_.reset(bus);
  if (sd_bus_set_address(bus, address_.c_str()) < 0 || sd_bus_set_bus_client(bus, 1) < 0 ||
      sd_bus_start(bus) < 0 || sd_bus_add_fallback(bus, nullptr, path_of(name_).c_str(), on_call, this) < 0 ||
      sd_bus_request_name(bus, name_.c_str(), 0) < 0) {
    throw std::runtime_error("cannot offer " + name_);
  }
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (sleep_until(Clock::now() + 2ms, stop)) {
      const std::scoped_lock lock(mutex_);
      while (sd_bus_process(bus_.get(), nullptr) > 0) continue;
    }
  });
}

Variables LockService::variables() const {
  const bool is_logind = name_ == kLogind;
  return {{is_logind ? "DBUS_SYSTEM_BUS_ADDRESS" : "DBUS_SESSION_BUS_ADDRESS", address_}};
}

void LockService::set_locked(bool is_locked) {
  const std::scoped_lock lock(mutex_);
  is_locked_ = is_locked;
  const int flag = is_locked ? 1 : 0;
  if (name_ == kLogind) {
    sd_bus_emit_signal(bus_.get(), kDesktopSession, "org.freedesktop.DBus.Properties", "PropertiesChanged",
                       "sa{sv}as", "org.freedesktop.login1.Session", 1, "LockedHint", "b", flag, 0);
  } else {
    sd_bus_emit_signal(bus_.get(), path_of(name_).c_str(), name_.c_str(), "ActiveChanged", "b", flag);
  }
}

void LockService::crash() {
  thread_ = {};
  bus_.reset();
}

int LockService::answer(sd_bus_message* call) const {
  if (sd_bus_message_is_method_call(call, name_.c_str(), "GetActive") > 0) {
    return sd_bus_reply_method_return(call, "b", is_locked_ ? 1 : 0);
  }
  const char* interface = "";
  const char* property = "";
  if (sd_bus_message_read(call, "ss", &interface, &property) <= 0) return 0;
  if (std::string_view(property) == "Display") {
    return sd_bus_reply_method_return(call, "v", "(so)", "2", kDesktopSession);
  }
  const bool is_desktop = std::string_view(sd_bus_message_get_path(call)) == kDesktopSession;
  return sd_bus_reply_method_return(call, "v", "b", is_desktop && is_locked_ ? 1 : 0);
}

}  // namespace framewire::test
