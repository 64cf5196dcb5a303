#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "framewire/capture.hpp"
#include "platform/linux/portal/grant.hpp"
#include "platform/linux/portal/message_reader.hpp"

namespace framewire::portal {

inline constexpr BusObject kPortal{"org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", true};
inline constexpr const char* kScreenCast = "org.freedesktop.portal.ScreenCast";
inline constexpr const char* kRemoteDesktop = "org.freedesktop.portal.RemoteDesktop";
inline constexpr const char* kClipboard = "org.freedesktop.portal.Clipboard";

inline bool wants_all_monitors(const CaptureOptions& options) { return lowercase(options.monitor) == "all"; }

// One share through the ScreenCast portal, or with control through RemoteDesktop. The share ends with this
// object. One thread sets the session up. After that, all threads use only the methods that are marked as
// thread-safe. Every method throws SourceFailure.
class PortalSession {
 public:
  // Finds the portal, and asks nothing of the user.
  PortalSession(const std::stop_token& stop, Duration answer_timeout);

  Desktop desktop() const { return desktop_; }
  bool offers_eis() const { return remote_desktop_version_ >= 2; }
  bool offers_clipboard() const { return has_clipboard_interface_ && remote_desktop_version_ >= 2; }

  // Throws if the portal does not offer what the options want. The user is not asked.
  void check_offers(const CaptureOptions& options);
  // create() must come before start(). The user is not asked.
  void create(const CaptureOptions& options);
  // Unless the token is good, this waits for as long as the user takes to choose.
  Grant start(const CaptureOptions& options, const std::string& restore_token);
  Descriptor open_pipewire();
  // The descriptor holds nothing if the desktop refuses. Otherwise the portal's own calls for input fail from
  // now on.
  Descriptor connect_to_eis();
  // The handler reads a signal's arguments after the session's path, on whichever thread dispatches.
  void listen(const char* interface, const char* member, std::function<void(MessageReader&)> handler);

  // The methods from here on are thread-safe. A call's arguments are those after the session's path.
  template <typename... Arguments>
  void call(const char* interface, const char* method, const std::string& types, Arguments... arguments) {
    bus_.call_from_other_thread(kPortal, interface, method, appender(types, arguments...));
  }
  template <typename... Arguments>
  Descriptor call_for_descriptor(const char* interface, const char* method, const std::string& types,
                                 Arguments... arguments) {
    Descriptor result;
    bus_.call_from_other_thread(
        kPortal, interface, method, appender(types, arguments...),
        [&](sd_bus_message* reply) { result = MessageReader(bus_.api(), reply).descriptor(); });
    return result;
  }
  // Returns once all signals that the portal has sent so far have been handled.
  void sync();
  // Handles signals until the waiter's stop or the deadline.
  void dispatch_until(const Waiter& waiter, TimePoint deadline);
  // The session's state changes as signals are handled. end_token() fires when closed() or portal_gone()
  // becomes true.
  bool closed() const { return closed_; }
  bool portal_gone() const { return portal_gone_; }
  std::stop_token end_token() const { return ended_.get_token(); }

 private:
  using Options = std::map<std::string, std::variant<std::uint32_t, bool, std::string>>;
  struct Response {
    Grant grant;
    std::string session_path;
  };

  template <typename... Arguments>
  auto appender(const std::string& types, Arguments... arguments) const {
    return [this, all_types = "o" + types, arguments...](sd_bus_message* message) {
      return bus_.api().sd_bus_message_append(message, all_types.c_str(), path_.c_str(), arguments...);
    };
  }

  void register_app_id();
  BusMessage make_property_call(const char* interface, const char* name) const;
  std::uint32_t property(const char* interface, const char* name);
  // 0 if the portal lacks the interface.
  std::uint32_t version_of(const char* interface);
  // For a method that takes the session and options, of which we give none.
  BusMessage make_plain_call(const char* interface, const char* method) const;
  Answer select(const char* interface, const char* method, const Options& options);
  std::uint32_t cursor_mode(const CaptureOptions& options) const;
  Response request(const BusMessage& call, Options options, TimePoint deadline = kNever);
  static Response read_response(MessageReader reader);

  Bus bus_;
  Desktop desktop_ = Desktop::kOther;
  std::uint32_t screen_cast_version_ = 0;
  std::uint32_t remote_desktop_version_ = 0;
  bool has_clipboard_interface_ = false;
  std::uint32_t source_types_ = 0;
  std::uint32_t cursor_modes_ = 0;
  int requests_ = 0;
  std::string path_;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> portal_gone_ = false;
  std::stop_source ended_;
  std::vector<Bus::Subscription> subscriptions_;
};

}  // namespace framewire::portal
