#include "capture/portal/session.hpp"

#include <fcntl.h>
#include <fmt/format.h>

namespace framewire::portal {
namespace {

constexpr std::uint32_t kMonitorSource = 1, kWindowSource = 2;
constexpr std::uint32_t kCursorHidden = 1, kCursorEmbedded = 2, kCursorMetadata = 4;
constexpr std::uint32_t kPersistUntilRevoked = 2;
constexpr std::uint32_t kFirstVersionWithTokens = 4;
constexpr std::uint32_t kFirstRemoteDesktopWithTokens = 2;
constexpr std::uint32_t kKeyboardAndPointer = 1 | 2;

const char* interface_for(const CaptureOptions& options) {
  return options.control ? kRemoteDesktop : kScreenCast;
}

std::uint32_t source_type(const CaptureOptions& options) {
  return options.window.empty() ? kMonitorSource : kWindowSource;
}

std::string portal_signal(const char* interface, const char* member) {
  return fmt::format("sender='{}',interface='org.freedesktop.portal.{}',member='{}'", kPortalName, interface,
                     member);
}

}  // namespace

Session::Session(const std::stop_token& stop) : bus_(stop) {
  on_portal_gone_ = bus_.subscribe(
      fmt::format("sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='{}'", kPortalName),
      [this](const Message&) { portal_gone_ = true; });
}

std::uint32_t Session::property(const char* name, const char* interface) {
  const Message call = bus_.make_call("org.freedesktop.DBus.Properties", "Get");
  Bus::check(bus_.api().sd_bus_message_append(call.get(), "ss", interface, name));
  std::uint32_t value = 0;
  Bus::check(bus_.api().sd_bus_message_read(bus_.call(call).get(), "v", "u", &value));
  return value;
}

void Session::check_offers(const CaptureOptions& options) {
  if (options.control && !options.window.empty()) throw cannot_confine_input();
  if (options.control && (property("AvailableDeviceTypes", kRemoteDesktop) & kKeyboardAndPointer) == 0) {
    throw unavailable("this desktop's portal cannot give control");
  }
  if (source_types_ & source_type(options)) return;
  throw unavailable(options.window.empty() ? "this desktop's portal cannot share a monitor"
                                           : "this desktop's portal cannot share a single window");
}

// A mode that is not offered would end the session. 0 leaves the choice to the portal.
std::uint32_t Session::cursor_mode(CursorMode wanted) const {
  if (wanted != CursorMode::kHidden && (cursor_modes_ & kCursorMetadata)) return kCursorMetadata;
  if (wanted == CursorMode::kPainted && (cursor_modes_ & kCursorEmbedded)) return kCursorEmbedded;
  return cursor_modes_ & kCursorHidden;
}

void Session::create(const CaptureOptions& options) {
  const Response created =
      request(bus_.make_call(interface_for(options), "CreateSession"),
              {{"session_handle_token", "framewire"}}, Clock::now() + Bus::kAnswerPatience);
  if (created.grant.answer != Answer::kGranted) throw lost("the desktop portal cannot make a session");
  path_ = created.session_path;
  on_closed_ = bus_.subscribe(portal_signal("Session", "Closed"), [this](const Message& signal) {
    closed_ |= bus_.api().sd_bus_message_get_path(signal.get()) == path_;
  });
}

Session::Answer Session::select(const char* interface, const char* method, const Options& options) {
  const Message call = bus_.make_call(interface, method);
  Bus::check(bus_.api().sd_bus_message_append(call.get(), "o", path_.c_str()));
  return request(call, options).grant.answer;
}

Session::Grant Session::start(const CaptureOptions& options, const std::string& restore_token) {
  Options devices{{"types", kKeyboardAndPointer}};
  Options sources{{"types", source_type(options)}};
  if (const std::uint32_t mode = cursor_mode(options.cursor)) sources["cursor_mode"] = mode;
  if (options.control ? property("version", kRemoteDesktop) >= kFirstRemoteDesktopWithTokens
                      : version_ >= kFirstVersionWithTokens) {
    Options& persisting = options.control ? devices : sources;
    persisting["persist_mode"] = kPersistUntilRevoked;
    if (!restore_token.empty()) persisting["restore_token"] = restore_token;
  }
  // Some desktops show their dialog here, and others at the start.
  Answer answer = options.control ? select(kRemoteDesktop, "SelectDevices", devices) : Answer::kGranted;
  if (answer == Answer::kGranted) answer = select(kScreenCast, "SelectSources", sources);
  if (answer != Answer::kGranted) return {answer};

  const Message start = bus_.make_call(interface_for(options), "Start");
  Bus::check(bus_.api().sd_bus_message_append(start.get(), "os", path_.c_str(), ""));
  Grant grant = request(start, {}).grant;
  if (grant.answer == Answer::kGranted && grant.node == 0) grant.answer = Answer::kFailed;
  return grant;
}

Descriptor Session::open_pipewire() {
  const Message call = bus_.make_call(kScreenCast, "OpenPipeWireRemote");
  Bus::check(bus_.api().sd_bus_message_append(call.get(), "oa{sv}", path_.c_str(), 0));
  const Message reply = bus_.call(call);
  int borrowed = -1;
  Bus::check(bus_.api().sd_bus_message_read(reply.get(), "h", &borrowed));
  return Descriptor(fcntl(borrowed, F_DUPFD_CLOEXEC, 0));
}

// The outcome comes as a signal from the object that the reply names, and may come before the reply.
Session::Response Session::request(const Message& call, Options options, TimePoint deadline) {
  const SdBus& api = bus_.api();
  const std::string token = fmt::format("framewire{}", ++requests_);
  options["handle_token"] = token;
  Bus::check(api.sd_bus_message_open_container(call.get(), 'a', "{sv}"));
  for (const auto& [key, value] : options) {
    const auto* text = std::get_if<std::string>(&value);
    Bus::check(text ? api.sd_bus_message_append(call.get(), "{sv}", key.c_str(), "s", text->c_str())
                    : api.sd_bus_message_append(call.get(), "{sv}", key.c_str(), "u",
                                                std::get<std::uint32_t>(value)));
  }
  Bus::check(api.sd_bus_message_close_container(call.get()));

  std::map<std::string, Message> responses;
  const Bus::Subscription subscription = bus_.subscribe(
      portal_signal("Request", "Response"),
      [&](const Message& signal) { responses[api.sd_bus_message_get_path(signal.get())] = signal; });
  const Message reply = bus_.call(call);
  const char* path = nullptr;
  Bus::check(api.sd_bus_message_read(reply.get(), "o", &path));
  if (!bus_.dispatch_until([&] { return responses.contains(path) || portal_gone_ || closed_; }, deadline)) {
    throw silent("the desktop portal does not answer");
  }
  if (!responses.contains(path)) throw lost("the desktop portal gave no answer");
  return parse(responses[path].get());
}

Session::Response Session::parse(sd_bus_message* signal) const {
  const SdBus& api = bus_.api();
  const auto enter = [&](char type, const char* contents) {
    return Bus::check(api.sd_bus_message_enter_container(signal, type, contents)) > 0;
  };
  const auto leave = [&] { Bus::check(api.sd_bus_message_exit_container(signal)); };
  const auto skip = [&](const char* types) { Bus::check(api.sd_bus_message_skip(signal, types)); };
  const auto text = [&](const char* type) {
    const char* value = "";
    Bus::check(api.sd_bus_message_read(signal, type, &value));
    return std::string(value);
  };
  const auto number = [&] {
    std::uint32_t value = 0;
    Bus::check(api.sd_bus_message_read(signal, "u", &value));
    return value;
  };
  const auto stream_size = [&] {
    Size size;
    for (enter('a', "{sv}"); enter('e', "sv"); leave()) {
      const bool is_size = text("s") == "size";
      if (!is_size || api.sd_bus_message_read(signal, "v", "(ii)", &size.width, &size.height) < 0) skip("v");
    }
    leave();
    return size;
  };

  Response response;
  response.grant.answer =
      static_cast<Answer>(std::min(number(), static_cast<std::uint32_t>(Answer::kFailed)));
  for (enter('a', "{sv}"); enter('e', "sv"); leave()) {
    const std::string key = text("s");
    const char* type = "";
    Bus::check(api.sd_bus_message_peek_type(signal, nullptr, &type));
    const std::string_view signature = type;
    enter('v', type);
    if (key == "session_handle" && (signature == "s" || signature == "o")) {
      response.session_path = text(type);
    } else if (key == "restore_token" && signature == "s") {
      response.grant.restore_token = text(type);
    } else if (key == "devices" && signature == "u") {
      response.grant.has_devices = (number() & kKeyboardAndPointer) != 0;
    } else if (key == "streams" && signature == "a(ua{sv})") {
      for (enter('a', "(ua{sv})"); enter('r', "ua{sv}"); leave()) {
        response.grant.node = number();
        response.grant.logical_size = stream_size();
      }
      leave();
    } else {
      skip(type);
    }
    leave();
  }
  return response;
}

}  // namespace framewire::portal
