#include "capture/linux/test_portal.hpp"

#include <bit>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "support/environment.hpp"

namespace framewire::test {
namespace {

constexpr const char* kMutter = "org.gnome.Mutter.ScreenCast";
constexpr const char* kMutterSession = "org.gnome.Mutter.ScreenCast.Session";
constexpr const char* kRemote = "org.gnome.Mutter.RemoteDesktop";
constexpr const char* kRemoteSession = "org.gnome.Mutter.RemoteDesktop.Session";

sd_bus* connect(const std::string& address) {
  sd_bus* bus = nullptr;
  if (sd_bus_new(&bus) < 0 || sd_bus_set_address(bus, address.c_str()) < 0 ||
      sd_bus_set_bus_client(bus, 1) < 0 || sd_bus_start(bus) < 0) {
    throw std::runtime_error("cannot connect to " + address);
  }
  return bus;
}

// Returns the object that the reply names, if any.
template <typename... Arguments>
std::string call_mutter(sd_bus* bus, const std::string& path, const char* interface, const char* method,
                        const char* types = "", Arguments... arguments) {
  sd_bus_message* reply = nullptr;
  const char* object = "";
  if (sd_bus_call_method(bus, kMutter, path.c_str(), interface, method, nullptr, &reply, types,
                         arguments...) >= 0) {
    sd_bus_message_read(reply, "o", &object);
  }
  const Handle<sd_bus_message, sd_bus_message_unref> owned(reply);
  return object;
}

void drain(sd_bus* bus) {
  while (sd_bus_process(bus, nullptr) > 0) continue;
}

}  // namespace

TestPortal::TestPortal(const std::string& bus_address)
    : bus_(connect(bus_address)), mutter_bus_(connect(bus_address)) {
  const auto on_call = [](sd_bus_message* call, void* self, sd_bus_error*) {
    return static_cast<TestPortal*>(self)->handle(call);
  };
  const auto on_stream = [](sd_bus_message* signal, void* self, sd_bus_error*) {
    return sd_bus_message_read(signal, "u", &static_cast<TestPortal*>(self)->recorded_node_);
  };
  const auto on_closed = [](sd_bus_message* signal, void* data, sd_bus_error*) {
    auto& self = *static_cast<TestPortal*>(data);
    if (self.recording_ == sd_bus_message_get_path(signal)) self.close();
    return 0;
  };
  sd_bus_add_fallback(bus_.get(), nullptr, "/org/freedesktop/portal/desktop", on_call, this);
  sd_bus_match_signal(mutter_bus_.get(), nullptr, nullptr, nullptr, nullptr, "PipeWireStreamAdded", on_stream,
                      this);
  sd_bus_match_signal(mutter_bus_.get(), nullptr, nullptr, nullptr, kMutterSession, "Closed", on_closed,
                      this);
  sd_bus_request_name(bus_.get(), kName, 0);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      drain(bus_.get());
      drain(mutter_bus_.get());
      if (stop_sharing.exchange(false)) close();
      sd_bus_wait(bus_.get(), 20'000);
    }
  });
}

int TestPortal::handle(sd_bus_message* call) {
  const std::string_view method = sd_bus_message_get_member(call);
  if (method == "GetAll") {
    return sd_bus_reply_method_return(call, "a{sv}", 4, "AvailableDeviceTypes", "u", 3, "version", "u", 4,
                                      "AvailableSourceTypes", "u", 3, "AvailableCursorModes", "u", 7);
  }
  if (method == "Close") {
    if (session_ == sd_bus_message_get_path(call)) stop_recording();
    return sd_bus_reply_method_return(call, "");
  }
  if (method == "Start") return start(call);
  if (method.starts_with("Notify")) return pass_input(call);
  if (method == "SelectDevices") return sd_bus_reply_method_return(call, "ua{sv}", 0, 0);
  if (method != "CreateSession" && method != "SelectSources") return 0;
  read_wishes(call);
  return sd_bus_reply_method_return(call, "ua{sv}", 0, 0);
}

int TestPortal::pass_input(sd_bus_message* call) {
  const char* const name = sd_bus_message_get_member(call);
  const std::string_view method = name;
  const auto tell_mutter = [&](const char* types, auto... arguments) {
    call_mutter(mutter_bus_.get(), remote_, kRemoteSession, name, types, arguments...);
  };
  sd_bus_message_skip(call, "oa{sv}");
  std::int32_t first = 0;
  std::int32_t second = 0;
  if (method == "NotifyPointerMotionAbsolute") {
    double x = 0;
    double y = 0;
    sd_bus_message_read(call, "udd", &first, &x, &y);
    tell_mutter("sdd", stream_.c_str(), x, y);
  } else if (method == "NotifyPointerAxisDiscrete") {
    sd_bus_message_read(call, "ui", &first, &second);
    tell_mutter("ui", first, second);
  } else {
    sd_bus_message_read(call, "iu", &first, &second);
    tell_mutter(method == "NotifyPointerButton" ? "ib" : "ub", first, second);
  }
  return sd_bus_reply_method_return(call, "");
}

void TestPortal::read_wishes(sd_bus_message* call) {
  const char* session = nullptr;
  sd_bus_message_read(call, "oos", nullptr, &session, nullptr);
  session_ = session;
  restoring_ = false;
  sd_bus_message_enter_container(call, 'a', "{sv}");
  for (; sd_bus_message_enter_container(call, 'e', "sv") > 0; sd_bus_message_exit_container(call)) {
    const char* name = nullptr;
    sd_bus_message_read(call, "s", &name);
    const std::string_view key = name;
    restoring_ |= key == "restore_data";
    if (key == "types" || key == "cursor_mode") {
      sd_bus_message_read(call, "v", "u", key == "types" ? &types_ : &cursor_mode_);
    } else {
      sd_bus_message_skip(call, "v");
    }
  }
}

int TestPortal::start(sd_bus_message* call) {
  ++starts;
  if (!restoring_) ++dialogs;
  const bool controls = std::string_view(sd_bus_message_get_interface(call)).ends_with("RemoteDesktop");
  const std::uint32_t stream = answer != 0 ? 0 : node != 0 ? node.load() : record(controls);
  if (stream == 0) return sd_bus_reply_method_return(call, "ua{sv}", answer == 1 ? 1 : 2, 0);
  if (controls) {
    return sd_bus_reply_method_return(call, "ua{sv}", 0, 2, "devices", "u", 3,  //
                                      "streams", "a(ua{sv})", 1, stream, 1, "size", "(ii)",
                                      monitor_size.width, monitor_size.height);
  }
  return sd_bus_reply_method_return(call, "ua{sv}", 0, remembers ? 3 : 1,                              //
                                    "streams", "a(ua{sv})", 1, stream, 1, "source_type", "u", types_,  //
                                    "persist_mode", "u", 2,                                            //
                                    "restore_data", "(suv)", "test", 1, "u", types_);
}

// Mutter records the first monitor, or the window that has the focus.
std::uint32_t TestPortal::record(bool with_devices) {
  sd_bus* const bus = mutter_bus_.get();
  stop_recording();
  recorded_node_ = 0;
  remote_ = with_devices ? call_mutter(bus, "/org/gnome/Mutter/RemoteDesktop", kRemote, "CreateSession") : "";
  char* remote_id = nullptr;
  if (with_devices)
    sd_bus_get_property_string(bus, kMutter, remote_.c_str(), kRemoteSession, "SessionId", nullptr,
                               &remote_id);
  const Handle<char, std::free> owned(remote_id);
  recording_ = call_mutter(bus, "/org/gnome/Mutter/ScreenCast", kMutter, "CreateSession", "a{sv}",
                           with_devices ? 1 : 0, "remote-desktop-session-id", "s", remote_id);
  const int cursor = std::countr_zero(cursor_mode_);
  stream_ = types_ == 1 ? call_mutter(bus, recording_, kMutterSession, "RecordMonitor", "sa{sv}", "", 1,
                                      "cursor-mode", "u", cursor)
                        : call_mutter(bus, recording_, kMutterSession, "RecordWindow", "a{sv}", 1,
                                      "cursor-mode", "u", cursor);
  if (stream_.empty()) return 0;
  call_mutter(bus, with_devices ? remote_ : recording_, with_devices ? kRemoteSession : kMutterSession,
              "Start");
  wait_until([&] {
    drain(bus);
    return recorded_node_ != 0 || recording_.empty();
  });
  return recorded_node_;
}

void TestPortal::stop_recording() {
  if (!remote_.empty()) call_mutter(mutter_bus_.get(), std::exchange(remote_, {}), kRemoteSession, "Stop");
  if (!recording_.empty())
    call_mutter(mutter_bus_.get(), std::exchange(recording_, {}), kMutterSession, "Stop");
}

void TestPortal::close() {
  stop_recording();
  sd_bus_emit_signal(bus_.get(), session_.c_str(), "org.freedesktop.impl.portal.Session", "Closed", "");
}

MutterMouse::MutterMouse(const std::string& bus_address)
    : bus_(connect(bus_address)),
      session_(call_mutter(bus_.get(), "/org/gnome/Mutter/RemoteDesktop", kRemote, "CreateSession")) {
  call_mutter(bus_.get(), session_, kRemoteSession, "Start");
}

// It starts from the corner, where the screen's edges stop it.
void MutterMouse::move_to(Point place) const {
  for (const Point step : {Point{-10000, -10000}, place}) {
    call_mutter(bus_.get(), session_, kRemoteSession, "NotifyPointerMotionRelative", "dd", 1.0 * step.x,
                1.0 * step.y);
  }
}

}  // namespace framewire::test
