#include "platform/linux/common/bus_lock_detectors.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "platform/linux/common/bus.hpp"

namespace framewire {
namespace {

class BusDetector : public LockDetector {
 public:
  BusDetector(Bus::Kind kind, const std::stop_token& stop) : bus_(stop, kind) {}

  void wait_for_change() override {
    bus_.dispatch_until([this] { return std::exchange(has_news_, false); }, kNever);
  }

 protected:
  Bus& bus() { return bus_; }

  void subscribe(const std::string& rule, const std::function<void(const BusMessage&)>& handler) {
    subscriptions_.push_back(bus_.subscribe(rule, [this, handler](const BusMessage& signal) {
      handler(signal);
      has_news_ = true;
    }));
  }

  // Returns false also if there is no message, or if the message holds no flag.
  bool read_flag(const BusMessage& message) const {
    int flag = 0;
    return message && bus_.api().sd_bus_message_read(message.get(), "b", &flag) > 0 && flag != 0;
  }

 private:
  Bus bus_;
  std::vector<Bus::Subscription> subscriptions_;
  bool has_news_ = false;
};

class ScreenSaverDetector final : public BusDetector {
 public:
  explicit ScreenSaverDetector(const std::stop_token& stop) : BusDetector(Bus::Kind::kUser, stop) {
    constexpr auto kDesktops = std::to_array({"freedesktop", "gnome", "cinnamon", "mate", "xfce"});
    for (const char* desktop : kDesktops) {
      const std::string name = fmt::format("org.{}.ScreenSaver", desktop);
      bool& is_active = is_active_[name];
      subscribe(fmt::format("interface='{}',member='ActiveChanged'", name),
                [this, &is_active](const BusMessage& signal) { is_active = read_flag(signal); });
      // A screen saver that has crashed no longer locks, and cannot say so.
      subscribe(
          fmt::format("sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='{}',arg2=''", name),
          [&is_active](const BusMessage&) { is_active = false; });
      const std::string path = fmt::format("/org/{}/ScreenSaver", desktop);
      if (read_flag(bus().ask(bus().make_call({name.c_str(), path.c_str()}, name.c_str(), "GetActive"))))
        is_active = true;
    }
  }

  bool is_locked() override {
    return std::ranges::any_of(is_active_, [](const auto& screen_saver) { return screen_saver.second; });
  }

 private:
  std::map<std::string, bool> is_active_;
};

class LogindDetector final : public BusDetector {
 public:
  explicit LogindDetector(const std::stop_token& stop) : BusDetector(Bus::Kind::kSystem, stop) {
    subscribe(fmt::format("member='PropertiesChanged',arg0='{}'", kSession), [](const BusMessage&) {});
  }

  // Started through ssh or tmux, this process is in another session than the desktop that it captures.
  bool is_locked() override {
    if (is_session_locked("/org/freedesktop/login1/session/auto")) return true;
    const BusMessage display =
        property("/org/freedesktop/login1/user/self", "org.freedesktop.login1.User", "Display");
    const char* id = nullptr;
    const char* path = nullptr;
    return display && bus().api().sd_bus_message_read(display.get(), "(so)", &id, &path) > 0 &&
           is_session_locked(path);
  }

 private:
  static constexpr const char* kSession = "org.freedesktop.login1.Session";

  bool is_session_locked(const char* path) { return read_flag(property(path, kSession, "LockedHint")); }

  // Returns the reply, read up to the property's value, or null if there is no such property.
  BusMessage property(const char* path, const char* interface, const char* name) {
    const BusMessage question =
        bus().make_call({"org.freedesktop.login1", path}, "org.freedesktop.DBus.Properties", "Get");
    Bus::check(bus().api().sd_bus_message_append(question.get(), "ss", interface, name));
    const BusMessage answer = bus().ask(question);
    return answer && bus().api().sd_bus_message_enter_container(answer.get(), 'v', nullptr) > 0 ? answer
                                                                                                : nullptr;
  }
};

template <typename Detector>
std::unique_ptr<LockDetector> make_if_there_is_a_bus(const std::stop_token& stop) {
  try {
    return std::make_unique<Detector>(stop);
  } catch (const SourceFailure& failure) {
    if (failure.kind() != SourceFailure::Kind::kUnavailable) throw;
    return nullptr;
  }
}

}  // namespace

std::unique_ptr<LockDetector> make_screen_saver_detector(const std::stop_token& stop) {
  return make_if_there_is_a_bus<ScreenSaverDetector>(stop);
}

std::unique_ptr<LockDetector> make_logind_detector(const std::stop_token& stop) {
  return make_if_there_is_a_bus<LogindDetector>(stop);
}

}  // namespace framewire
