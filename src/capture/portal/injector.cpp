#include "capture/portal/injector.hpp"

#include "capture/linux/key_codes.hpp"
#include "feed/input_hub.hpp"

namespace framewire::portal {
namespace {

class RemoteDesktop final : public Injector {
 public:
  RemoteDesktop(std::weak_ptr<Session> session, Session::Grant grant)
      : session_(std::move(session)), grant_(std::move(grant)) {
    if (!grant_.has_devices) throw Error("control was not allowed in the desktop's dialog");
  }

  void move_pointer(Point to) override {
    const Size pixels = open_session()->picture_size();
    const Size units = is_valid(grant_.logical_size) ? grant_.logical_size : pixels;
    if (!is_valid(pixels)) return;
    notify("NotifyPointerMotionAbsolute", "udd", grant_.node, 1.0 * to.x * units.width / pixels.width,
           1.0 * to.y * units.height / pixels.height);
  }

  void set_button(MouseButton button, bool down) override {
    notify("NotifyPointerButton", "iu", evdev_code_of(button), down ? 1U : 0U);
  }

  void scroll(Point notches) override {
    constexpr std::uint32_t kVertical = 0;
    constexpr std::uint32_t kHorizontal = 1;
    if (notches.y != 0) notify("NotifyPointerAxisDiscrete", "ui", kVertical, notches.y);
    if (notches.x != 0) notify("NotifyPointerAxisDiscrete", "ui", kHorizontal, notches.x);
  }

  void set_key(Key key, bool down) override {
    // Programs repeat a held key by themselves.
    const bool was_down = std::erase_if(held_, [&](Key each) { return is_same_key(each, key); }) > 0;
    if (down) held_.push_back(key);
    if (down == was_down) return;
    if (const int code = evdev_code_of(key.scan_code); code != 0) {
      notify("NotifyKeyboardKeycode", "iu", code, down ? 1U : 0U);
    } else if (key.keysym != 0) {
      notify("NotifyKeyboardKeysym", "iu", static_cast<int>(key.keysym), down ? 1U : 0U);
    }
  }

 private:
  std::shared_ptr<Session> open_session() const {
    std::shared_ptr<Session> session = session_.lock();
    if (!session) throw lost("the share has ended");
    return session;
  }

  template <typename... Arguments>
  void notify(const char* method, const std::string& types, Arguments... arguments) {
    const std::shared_ptr<Session> session = open_session();
    Bus& bus = session->bus();
    bus.call_from_other_thread(kRemoteDesktop, method, [&](sd_bus_message* message) {
      return bus.api().sd_bus_message_append(message, ("oa{sv}" + types).c_str(), session->path().c_str(), 0,
                                             arguments...);
    });
  }

  std::weak_ptr<Session> session_;
  Session::Grant grant_;
  std::vector<Key> held_;
};

}  // namespace

MakeInjector injector_maker(const std::weak_ptr<Session>& session, const Session::Grant& grant) {
  return [session, grant](const std::stop_token& /*stop*/) {
    return std::make_unique<RemoteDesktop>(session, grant);
  };
}

}  // namespace framewire::portal
