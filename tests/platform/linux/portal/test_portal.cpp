#include "platform/linux/portal/test_portal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "os/posix/waiter.hpp"
#include "support/environment.hpp"

namespace framewire::test {
namespace {

constexpr const char* kMutter = "org.gnome.Mutter.ScreenCast";
constexpr const char* kMutterSession = "org.gnome.Mutter.ScreenCast.Session";
constexpr const char* kRemote = "org.gnome.Mutter.RemoteDesktop";
constexpr const char* kRemoteSession = "org.gnome.Mutter.RemoteDesktop.Session";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";

using OwnedMessage = Handle<sd_bus_message, sd_bus_message_unref>;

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
  const OwnedMessage owned(reply);
  return object;
}

// `read` reads the value of a key that it knows, and returns 0 for any other.
void read_options(sd_bus_message* message, const std::function<int(std::string_view)>& read) {
  sd_bus_message_enter_container(message, 'a', "{sv}");
  for (; sd_bus_message_enter_container(message, 'e', "sv") > 0; sd_bus_message_exit_container(message)) {
    const char* key = nullptr;
    sd_bus_message_read(message, "s", &key);
    if (read(key) == 0) sd_bus_message_skip(message, "v");
  }
  sd_bus_message_exit_container(message);
}

// The portal's keys have underscores where Mutter's have dashes.
void copy_options(sd_bus_message* from, sd_bus_message* to, char old_separator, char new_separator) {
  sd_bus_message_open_container(to, 'a', "{sv}");
  read_options(from, [&](std::string_view old_key) {
    std::string key(old_key);
    std::ranges::replace(key, old_separator, new_separator);
    sd_bus_message_open_container(to, 'e', "sv");
    sd_bus_message_append(to, "s", key.c_str());
    sd_bus_message_copy(to, from, 0);
    sd_bus_message_close_container(to);
    return 1;
  });
  sd_bus_message_close_container(to);
}

std::string connector_of(std::size_t monitor) { return fmt::format("Meta-{}", monitor); }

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
    for (Stream& stream : static_cast<TestPortal*>(self)->streams_) {
      if (stream.path == sd_bus_message_get_path(signal)) sd_bus_message_read(signal, "u", &stream.node);
    }
    return 0;
  };
  const auto on_selection = [](sd_bus_message* signal, void* self, sd_bus_error*) {
    static_cast<TestPortal*>(self)->pass_signal(signal);
    return 0;
  };
  const auto on_closed = [](sd_bus_message* signal, void* data, sd_bus_error*) {
    auto& self = *static_cast<TestPortal*>(data);
    if (self.recording_ == sd_bus_message_get_path(signal)) self.close();
    return 0;
  };
  sd_bus_add_fallback(bus_.get(), nullptr, kPortalPath, on_call, this);
  sd_bus_match_signal(mutter_bus_.get(), nullptr, nullptr, nullptr, nullptr, "PipeWireStreamAdded", on_stream,
                      this);
  sd_bus_match_signal(mutter_bus_.get(), nullptr, nullptr, nullptr, kMutterSession, "Closed", on_closed,
                      this);
  for (const char* member : {"SelectionOwnerChanged", "SelectionTransfer"})
    sd_bus_match_signal(mutter_bus_.get(), nullptr, nullptr, nullptr, kRemoteSession, member, on_selection,
                        this);
  sd_bus_request_name(bus_.get(), kName, 0);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    const Waiter waiter(stop);
    do {
      const std::scoped_lock lock(mutex_);
      drain(bus_.get());
      drain(mutter_bus_.get());
      if (stop_sharing) {
        close();
        stop_sharing = false;
      }
    } while (waiter.wait(Clock::now() + 20ms, sd_bus_get_fd(bus_.get()), sd_bus_get_fd(mutter_bus_.get())) ||
             !waiter.stopped());
  });
}

void TestPortal::become_kde() {
  const std::scoped_lock lock(mutex_);
  is_kde_ = true;
  sd_bus_request_name(bus_.get(), "org.kde.KWin", 0);
}

std::string TestPortal::app_id() const {
  const std::scoped_lock lock(mutex_);
  return app_id_;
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
  if (method == "RequestClipboard") {
    wants_clipboard_ = true;
    return sd_bus_reply_method_return(call, "");
  }
  if (method == "Start") return start(call);
  if (method.starts_with("Notify")) return pass_input(call);
  if (method == "ConnectToEIS" || method.find("Selection") != std::string_view::npos) return pass_call(call);
  if (method == "CreateSession") {
    restoring_ = wants_multiple_ = wants_clipboard_ = false;
  } else if (method != "SelectDevices" && method != "SelectSources") {
    return 0;
  }
  read_wishes(call);
  return sd_bus_reply_method_return(call, "ua{sv}", 0, 0);
}

// Mutter's session has these methods too, under the same names.
int TestPortal::pass_call(sd_bus_message* call) {
  const char* const method = sd_bus_message_get_member(call);
  sd_bus_message* message = nullptr;
  if (sd_bus_message_new_method_call(mutter_bus_.get(), &message, kMutter, remote_.c_str(), kRemoteSession,
                                     method) < 0)
    return -ENOENT;
  const OwnedMessage to_mutter(message);
  sd_bus_message_skip(call, method == std::string_view("ConnectToEIS") ? "os" : "o");
  if (method == std::string_view("SetSelection")) {
    copy_options(call, to_mutter.get(), '_', '-');
  } else {
    sd_bus_message_copy(to_mutter.get(), call, 1);
  }
  if (const int result = sd_bus_call(mutter_bus_.get(), to_mutter.get(), 0, nullptr, &message); result < 0)
    return result;
  const OwnedMessage from_mutter(message);
  int descriptor = -1;
  const bool has_descriptor = sd_bus_message_read(from_mutter.get(), "h", &descriptor) > 0;
  return sd_bus_reply_method_return(call, has_descriptor ? "h" : "", descriptor);
}

void TestPortal::pass_signal(sd_bus_message* signal) {
  if (remote_ != sd_bus_message_get_path(signal)) return;
  const char* const member = sd_bus_message_get_member(signal);
  sd_bus_message* message = nullptr;
  sd_bus_message_new_signal(bus_.get(), &message, kPortalPath, "org.freedesktop.impl.portal.Clipboard",
                            member);
  const OwnedMessage owned(message);
  sd_bus_message_append(message, "o", session_.c_str());
  if (member == std::string_view("SelectionOwnerChanged")) {
    copy_options(signal, message, '-', '_');
  } else {
    sd_bus_message_copy(message, signal, 1);
  }
  sd_bus_send(bus_.get(), message, nullptr);
}

int TestPortal::pass_input(sd_bus_message* call) {
  const char* const name = sd_bus_message_get_member(call);
  const std::string_view method = name;
  const auto tell_mutter = [&](const char* types, auto... arguments) {
    call_mutter(mutter_bus_.get(), remote_, kRemoteSession, name, types, arguments...);
  };
  ++notify_calls;
  sd_bus_message_skip(call, "oa{sv}");
  std::int32_t first = 0;
  std::int32_t second = 0;
  if (method == "NotifyPointerMotionAbsolute") {
    double x = 0;
    double y = 0;
    std::uint32_t stream_node = 0;
    sd_bus_message_read(call, "udd", &stream_node, &x, &y);
    const auto stream = std::ranges::find(streams_, stream_node, &Stream::node);
    if (stream != streams_.end()) tell_mutter("sdd", stream->path.c_str(), x, y);
  } else if (method == "NotifyPointerAxisDiscrete") {
    sd_bus_message_read(call, "ui", &first, &second);
    if (is_kde_) kde_scroll_distance += second;
    if (!is_kde_) tell_mutter("ui", first, second);
  } else {
    sd_bus_message_read(call, "iu", &first, &second);
    tell_mutter(method == "NotifyPointerButton" ? "ib" : "ub", first, second);
  }
  return sd_bus_reply_method_return(call, "");
}

void TestPortal::read_wishes(sd_bus_message* call) {
  const char* session = nullptr;
  const char* app_id = nullptr;
  sd_bus_message_read(call, "oos", nullptr, &session, &app_id);
  session_ = session;
  app_id_ = app_id;
  read_options(call, [&](std::string_view key) {
    restoring_ |= key == "restore_data";
    if (key == "types") return sd_bus_message_read(call, "v", "u", &types_);
    if (key == "cursor_mode") return sd_bus_message_read(call, "v", "u", &cursor_mode_);
    if (key != "multiple") return 0;
    int multiple = 0;
    sd_bus_message_read(call, "v", "b", &multiple);
    wants_multiple_ = multiple != 0;
    return 1;
  });
}

int TestPortal::start(sd_bus_message* call) {
  ++starts;
  if (!restoring_) ++dialogs;
  const bool controls = std::string_view(sd_bus_message_get_interface(call)).ends_with("RemoteDesktop");
  streams_.clear();
  if (answer == 0 && node != 0) streams_.push_back({.node = node});
  if (answer == 0 && node == 0) record(controls);
  if (streams_.empty() || std::ranges::count(streams_, 0U, &Stream::node) > 0)
    return sd_bus_reply_method_return(call, "ua{sv}", answer == 1 ? 1 : 2, 0);
  if (wants_clipboard_)
    call_mutter(mutter_bus_.get(), remote_, kRemoteSession, "EnableClipboard", "a{sv}", 0);
  return reply_with_grant(call, controls);
}

int TestPortal::reply_with_grant(sd_bus_message* call, bool controls) {
  sd_bus_message* reply = nullptr;
  sd_bus_message_new_method_return(call, &reply);
  const OwnedMessage owned(reply);
  const auto add = [&](const char* key, const char* type, auto... values) {
    sd_bus_message_append(reply, "{sv}", key, type, values...);
  };
  const auto within = [&](char type, const char* contents, const std::function<void()>& fill) {
    sd_bus_message_open_container(reply, type, contents);
    fill();
    sd_bus_message_close_container(reply);
  };
  const auto add_stream_to_reply = [&](const Stream& stream) {
    sd_bus_message_append(reply, "u", stream.node);
    within('a', "{sv}", [&] {
      const Rect area = stream.logical_area;
      add("source_type", "u", types_);
      if (!area.empty()) add("size", "(ii)", area.width, area.height);
      if (!area.empty() && !is_kde_) add("position", "(ii)", area.x, area.y);
      if (!stream.mapping_id.empty() && !is_kde_) add("mapping_id", "s", stream.mapping_id.c_str());
    });
  };

  sd_bus_message_append(reply, "u", 0);
  within('a', "{sv}", [&] {
    if (controls) add("devices", "u", allows_devices ? 3 : 0);
    if (wants_clipboard_) add("clipboard_enabled", "b", allows_clipboard ? 1 : 0);
    if (remembers) add("restore_data", "(suv)", "test", 1, "u", types_);
    within('e', "sv", [&] {
      sd_bus_message_append(reply, "s", "streams");
      within('v', "a(ua{sv})", [&] {
        within('a', "(ua{sv})", [&] {
          for (const Stream& stream : streams_) within('r', "ua{sv}", [&] { add_stream_to_reply(stream); });
        });
      });
    });
  });
  return sd_bus_send(nullptr, reply, nullptr);
}

// Mutter records its first monitors, or the window that has the focus.
void TestPortal::record(bool with_devices) {
  sd_bus* const bus = mutter_bus_.get();
  stop_recording();
  remote_ = with_devices ? call_mutter(bus, "/org/gnome/Mutter/RemoteDesktop", kRemote, "CreateSession") : "";
  char* remote_id = nullptr;
  if (with_devices)
    sd_bus_get_property_string(bus, kMutter, remote_.c_str(), kRemoteSession, "SessionId", nullptr,
                               &remote_id);
  const Handle<char, std::free> owned(remote_id);
  recording_ = call_mutter(bus, "/org/gnome/Mutter/ScreenCast", kMutter, "CreateSession", "a{sv}",
                           with_devices ? 1 : 0, "remote-desktop-session-id", "s", remote_id);
  const int cursor = std::countr_zero(cursor_mode_);
  const auto ask_for = [&](const char* method, const std::string& types, auto... arguments) {
    add_stream(call_mutter(bus, recording_, kMutterSession, method, (types + "a{sv}").c_str(), arguments...,
                           1, "cursor-mode", "u", cursor));
  };
  if (types_ != 1) {
    ask_for("RecordWindow", "");
  } else if (is_kde_ && with_devices && !wants_multiple_ && monitors > 1) {
    ask_for("RecordArea", "iiii", 0, 0, 1000, 1000);
  } else {
    for (int index = 0; index < (wants_multiple_ ? monitors.load() : 1); ++index)
      ask_for("RecordMonitor", "s", connector_of(index).c_str());
  }
  if (streams_.empty()) return;
  call_mutter(bus, with_devices ? remote_ : recording_, with_devices ? kRemoteSession : kMutterSession,
              "Start");
  wait_until([&] {
    drain(bus);
    return std::ranges::count(streams_, 0U, &Stream::node) == 0 || recording_.empty();
  });
}

void TestPortal::add_stream(const std::string& path) {
  sd_bus_message* reply = nullptr;
  if (sd_bus_get_property(mutter_bus_.get(), kMutter, path.c_str(), "org.gnome.Mutter.ScreenCast.Stream",
                          "Parameters", nullptr, &reply, "a{sv}") < 0) {
    return;
  }
  const OwnedMessage owned(reply);
  Rect area;
  const char* mapping_id = "";
  read_options(reply, [&](std::string_view key) {
    if (key == "position") return sd_bus_message_read(reply, "v", "(ii)", &area.x, &area.y);
    if (key == "size") return sd_bus_message_read(reply, "v", "(ii)", &area.width, &area.height);
    return key == "mapping-id" ? sd_bus_message_read(reply, "v", "s", &mapping_id) : 0;
  });
  streams_.push_back({.path = path, .logical_area = area, .mapping_id = mapping_id});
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

MutterCopy::MutterCopy(const std::string& bus_address, std::string text, const char* second_type)
    : bus_(connect(bus_address)),
      session_(call_mutter(bus_.get(), "/org/gnome/Mutter/RemoteDesktop", kRemote, "CreateSession")),
      text_(std::move(text)) {
  sd_bus* const bus = bus_.get();
  const auto on_transfer = [](sd_bus_message* signal, void* self, sd_bus_error*) {
    return static_cast<MutterCopy*>(self)->send(signal);
  };
  sd_bus_match_signal(bus, nullptr, nullptr, session_.c_str(), kRemoteSession, "SelectionTransfer",
                      on_transfer, this);
  call_mutter(bus, session_, kRemoteSession, "Start");
  call_mutter(bus, session_, kRemoteSession, "EnableClipboard", "a{sv}", 0);
  call_mutter(bus, session_, kRemoteSession, "SetSelection", "a{sv}", 1, "mime-types", "as", 2,
              "text/plain;charset=utf-8", second_type);
  thread_ = std::jthread([bus](const std::stop_token& stop) {
    const Waiter waiter(stop);
    do drain(bus);
    while (waiter.wait(kNever, sd_bus_get_fd(bus)));
  });
}

int MutterCopy::send(sd_bus_message* transfer) const {
  std::uint32_t serial = 0;
  sd_bus_message_read(transfer, "su", nullptr, &serial);
  sd_bus_message* reply = nullptr;
  sd_bus_call_method(bus_.get(), kMutter, session_.c_str(), kRemoteSession, "SelectionWrite", nullptr, &reply,
                     "u", serial);
  const OwnedMessage owned(reply);
  int pipe = -1;
  const bool is_written =
      sd_bus_message_read(reply, "h", &pipe) > 0 && write(pipe, text_.data(), text_.size()) > 0;
  call_mutter(bus_.get(), session_, kRemoteSession, "SelectionWriteDone", "ub", serial, is_written ? 1 : 0);
  return 0;
}

void arrange_mutter_monitors(const std::string& bus_address, const std::vector<MutterMonitor>& monitors) {
  constexpr const char* kName = "org.gnome.Mutter.DisplayConfig";
  constexpr const char* kPath = "/org/gnome/Mutter/DisplayConfig";
  constexpr std::uint32_t kTemporary = 1;
  const Handle<sd_bus, sd_bus_flush_close_unref> bus(connect(bus_address));
  sd_bus_message* message = nullptr;
  sd_bus_call_method(bus.get(), kName, kPath, kName, "GetCurrentState", nullptr, &message, "");
  const OwnedMessage state(message);
  std::uint32_t serial = 0;
  sd_bus_message_read(state.get(), "u", &serial);

  sd_bus_message_new_method_call(bus.get(), &message, kName, kPath, kName, "ApplyMonitorsConfig");
  const OwnedMessage call(message);
  sd_bus_message_append(message, "uu", serial, kTemporary);
  sd_bus_message_open_container(message, 'a', "(iiduba(ssa{sv}))");
  for (std::size_t index = 0; index < monitors.size(); ++index) {
    const auto& [size, origin, scale] = monitors[index];
    sd_bus_message_append(message, "(iiduba(ssa{sv}))", origin.x, origin.y, scale, 0, index == 0 ? 1 : 0, 1,
                          connector_of(index).c_str(),
                          fmt::format("{}x{}@144.000", size.width, size.height).c_str(), 0);
  }
  sd_bus_message_close_container(message);
  sd_bus_message_append(message, "a{sv}", 0);
  sd_bus_error error{};
  const Handle<sd_bus_error, sd_bus_error_free> owned_error(&error);
  if (sd_bus_call(bus.get(), message, 0, &error, nullptr) < 0) throw std::runtime_error(error.message);
}

}  // namespace framewire::test
