#include "platform/linux/portal/session.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace framewire::portal {
namespace {

// The portal's specification gives these numbers.
constexpr std::uint32_t kMonitorSource = 1, kWindowSource = 2;
constexpr std::uint32_t kCursorHidden = 1, kCursorEmbedded = 2, kCursorMetadata = 4;
constexpr std::uint32_t kPersistUntilRevoked = 2;
constexpr std::uint32_t kFirstVersionWithTokens = 4;
constexpr std::uint32_t kFirstRemoteDesktopWithTokens = 2;
constexpr std::uint32_t kKeyboardAndPointer = 1 | 2;
constexpr const char* kSessionInterface = "org.freedesktop.portal.Session";

const char* interface_for(const CaptureOptions& options) {
  return options.control ? kRemoteDesktop : kScreenCast;
}

std::uint32_t source_type(const CaptureOptions& options) {
  return options.window.empty() ? kMonitorSource : kWindowSource;
}

std::string portal_signal(const char* interface, const char* member) {
  return fmt::format("sender='{}',interface='{}',member='{}'", kPortal.service, interface, member);
}

// Throws if the reply is an error.
BusMessage call_portal(Bus& bus, const BusMessage& call) {
  BusMessage reply = bus.await_reply(call);
  if (!reply) throw silent("the desktop portal does not answer");
  if (const sd_bus_error* error = bus.api().sd_bus_message_get_error(reply.get())) {
    throw unavailable(std::string("the desktop portal cannot share the screen (") +
                      (error->message ? error->message : error->name) +
                      "): install xdg-desktop-portal and your desktop's part of it");
  }
  return reply;
}

bool has_owner(Bus& bus, const char* name) {
  constexpr const char* kDBus = "org.freedesktop.DBus";
  const BusMessage question = bus.make_call({kDBus, "/org/freedesktop/DBus"}, kDBus, "GetNameOwner");
  Bus::check(bus.api().sd_bus_message_append(question.get(), "s", name));
  return bus.ask(question) != nullptr;
}

GrantedStream read_stream(MessageReader& reader) {
  GrantedStream stream{.node = reader.number()};
  reader.each_entry([&](std::string_view key, std::string_view type) {
    if (key == "position" && type == "(ii)") {
      stream.logical_origin = reader.pair();
    } else if (key == "size" && type == "(ii)") {
      const Point size = reader.pair();
      stream.logical_size = {size.x, size.y};
    } else if (key == "mapping_id" && type == "s") {
      stream.mapping_id = reader.text();
    } else {
      return false;
    }
    return true;
  });
  return stream;
}

}  // namespace

PortalSession::PortalSession(const std::stop_token& stop, Duration answer_timeout)
    : bus_(stop, Bus::Kind::kUser, answer_timeout) {
  register_app_id();
  screen_cast_version_ = property(kScreenCast, "version");
  source_types_ = property(kScreenCast, "AvailableSourceTypes");
  if (screen_cast_version_ >= 2) cursor_modes_ = property(kScreenCast, "AvailableCursorModes");
  remote_desktop_version_ = version_of(kRemoteDesktop);
  has_clipboard_interface_ = version_of(kClipboard) > 0;
  if (has_owner(bus_, "org.gnome.Mutter.ScreenCast")) desktop_ = Desktop::kGnome;
  if (has_owner(bus_, "org.kde.KWin")) desktop_ = Desktop::kKde;

  subscriptions_.push_back(bus_.subscribe(
      fmt::format("sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='{}'", kPortal.service),
      [this](const BusMessage&) {
        portal_gone_ = true;
        ended_.request_stop();
      }));
}

// A token works only for the app id that got it. Left to itself, the portal takes the id of whatever started
// us, such as a terminal. Registering must be the first call. It fails before portal 1.20, in a sandbox, and
// unless framewire.desktop is installed.
void PortalSession::register_app_id() {
  const BusMessage call = bus_.make_call(kPortal, "org.freedesktop.host.portal.Registry", "Register");
  Bus::check(bus_.api().sd_bus_message_append(call.get(), "sa{sv}", "framewire", 0));
  bus_.ask(call);
}

BusMessage PortalSession::make_property_call(const char* interface, const char* name) const {
  BusMessage call = bus_.make_call(kPortal, "org.freedesktop.DBus.Properties", "Get");
  Bus::check(bus_.api().sd_bus_message_append(call.get(), "ss", interface, name));
  return call;
}

std::uint32_t PortalSession::property(const char* interface, const char* name) {
  const BusMessage reply = call_portal(bus_, make_property_call(interface, name));
  std::uint32_t value = 0;
  Bus::check(bus_.api().sd_bus_message_read(reply.get(), "v", "u", &value));
  return value;
}

std::uint32_t PortalSession::version_of(const char* interface) {
  std::uint32_t version = 0;
  if (const BusMessage reply = bus_.ask(make_property_call(interface, "version"))) {
    Bus::check(bus_.api().sd_bus_message_read(reply.get(), "v", "u", &version));
  }
  return version;
}

void PortalSession::check_offers(const CaptureOptions& options) {
  if (options.control && !options.window.empty()) throw cannot_confine_input();
  if (options.control && (property(kRemoteDesktop, "AvailableDeviceTypes") & kKeyboardAndPointer) == 0) {
    throw unavailable("this desktop's portal cannot give control");
  }
  if (source_types_ & source_type(options)) return;
  throw unavailable(options.window.empty() ? "this desktop's portal cannot share a monitor"
                                           : "this desktop's portal cannot share a single window");
}

// A mode that is not offered would end the session. 0 leaves the choice to the portal.
std::uint32_t PortalSession::cursor_mode(const CaptureOptions& options) const {
  // Mutter 48 sends a stream the cursor whenever another monitor is drawn, and counts that against the
  // stream's rate. Two streams then keep each other from ever getting a picture.
  const bool can_be_apart = (cursor_modes_ & kCursorMetadata) && !wants_all_monitors(options);
  if (options.cursor != CursorMode::kHidden && can_be_apart) return kCursorMetadata;
  if (options.cursor == CursorMode::kPainted && (cursor_modes_ & kCursorEmbedded)) return kCursorEmbedded;
  return cursor_modes_ & kCursorHidden;
}

void PortalSession::create(const CaptureOptions& options) {
  const Response created =
      request(bus_.make_call(kPortal, interface_for(options), "CreateSession"),
              {{"session_handle_token", std::string("framewire")}}, Clock::now() + Bus::kAnswerTimeout);
  if (created.grant.answer != Answer::kGranted) throw lost("the desktop portal cannot make a session");
  path_ = created.session_path;
  subscriptions_.push_back(
      bus_.subscribe(portal_signal(kSessionInterface, "Closed"), [this](const BusMessage& signal) {
        if (bus_.api().sd_bus_message_get_path(signal.get()) != path_) return;
        closed_ = true;
        ended_.request_stop();
      }));
}

BusMessage PortalSession::make_plain_call(const char* interface, const char* method) const {
  BusMessage call = bus_.make_call(kPortal, interface, method);
  Bus::check(appender("a{sv}", 0)(call.get()));
  return call;
}

Answer PortalSession::select(const char* interface, const char* method, const Options& options) {
  const BusMessage call = bus_.make_call(kPortal, interface, method);
  Bus::check(appender("")(call.get()));
  return request(call, options).grant.answer;
}

Grant PortalSession::start(const CaptureOptions& options, const std::string& restore_token) {
  Options devices{{"types", kKeyboardAndPointer}};
  // With control, KDE's dialog has no choice of monitor, and without `multiple` KDE joins all monitors in one
  // stream.
  Options sources{
      {"types", source_type(options)},
      {"multiple", wants_all_monitors(options) || (options.control && desktop_ != Desktop::kGnome)}};
  if (const std::uint32_t mode = cursor_mode(options)) sources["cursor_mode"] = mode;
  const bool has_tokens = options.control ? remote_desktop_version_ >= kFirstRemoteDesktopWithTokens
                                          : screen_cast_version_ >= kFirstVersionWithTokens;
  // For a window, a desktop would restore whichever has the most similar title, and not tell which.
  if (has_tokens && options.window.empty()) {
    Options& persisting = options.control ? devices : sources;
    persisting["persist_mode"] = kPersistUntilRevoked;
    if (!restore_token.empty()) persisting["restore_token"] = restore_token;
  }
  if (options.clipboard && offers_clipboard())
    call_portal(bus_, make_plain_call(kClipboard, "RequestClipboard"));
  // Some desktops show their dialog here, and others at the start.
  Answer answer = options.control ? select(kRemoteDesktop, "SelectDevices", devices) : Answer::kGranted;
  if (answer == Answer::kGranted) answer = select(kScreenCast, "SelectSources", sources);
  if (answer != Answer::kGranted) return {answer};

  const BusMessage start = bus_.make_call(kPortal, interface_for(options), "Start");
  Bus::check(appender("s", "")(start.get()));
  Grant grant = request(start, {}).grant;
  std::erase_if(grant.streams, [](const GrantedStream& stream) { return stream.node == 0; });
  return grant.answer == Answer::kGranted && grant.streams.empty() ? Grant{Answer::kFailed} : grant;
}

Descriptor PortalSession::open_pipewire() {
  const BusMessage reply = call_portal(bus_, make_plain_call(kScreenCast, "OpenPipeWireRemote"));
  return MessageReader(bus_.api(), reply.get()).descriptor();
}

Descriptor PortalSession::connect_to_eis() {
  const BusMessage reply = bus_.ask(make_plain_call(kRemoteDesktop, "ConnectToEIS"));
  return reply ? MessageReader(bus_.api(), reply.get()).descriptor() : Descriptor();
}

void PortalSession::listen(const char* interface, const char* member,
                           std::function<void(MessageReader&)> handler) {
  subscriptions_.push_back(bus_.subscribe(portal_signal(interface, member),
                                          [this, handler = std::move(handler)](const BusMessage& signal) {
                                            try {
                                              MessageReader reader(bus_.api(), signal.get());
                                              if (reader.text() == path_) handler(reader);
                                            } catch (const SourceFailure&) {
                                              // A signal of another shape is not the one that we know.
                                            }
                                          }));
}

void PortalSession::sync() {
  bus_.call_from_other_thread(kPortal, "org.freedesktop.DBus.Peer", "Ping",
                              [](sd_bus_message*) { return 0; });
}

void PortalSession::dispatch_until(const Waiter& waiter, TimePoint deadline) {
  const int socket = bus_.descriptor();
  do {
    bus_.dispatch();
  } while (waiter.wait(deadline, socket));
}

// The outcome comes as a signal from the object that the reply names, and may come before the reply.
PortalSession::Response PortalSession::request(const BusMessage& call, Options options, TimePoint deadline) {
  const SdBus& api = bus_.api();
  options["handle_token"] = fmt::format("framewire{}", ++requests_);
  Bus::check(api.sd_bus_message_open_container(call.get(), 'a', "{sv}"));
  for (const auto& option : options) {
    const auto append = [&](const char* type, auto value) {
      Bus::check(api.sd_bus_message_append(call.get(), "{sv}", option.first.c_str(), type, value));
    };
    if (const auto* text = std::get_if<std::string>(&option.second)) append("s", text->c_str());
    if (const auto* number = std::get_if<std::uint32_t>(&option.second)) append("u", *number);
    if (const auto* flag = std::get_if<bool>(&option.second)) append("b", *flag ? 1 : 0);
  }
  Bus::check(api.sd_bus_message_close_container(call.get()));

  std::map<std::string, BusMessage> responses;
  const Bus::Subscription subscription = bus_.subscribe(
      portal_signal("org.freedesktop.portal.Request", "Response"),
      [&](const BusMessage& signal) { responses[api.sd_bus_message_get_path(signal.get())] = signal; });
  const std::string path = MessageReader(api, call_portal(bus_, call).get()).text();
  if (!bus_.dispatch_until([&] { return responses.contains(path) || ended_.stop_requested(); }, deadline)) {
    throw silent("the desktop portal does not answer");
  }
  if (!responses.contains(path)) throw lost("the desktop portal gave no answer");
  return read_response({api, responses[path].get()});
}

PortalSession::Response PortalSession::read_response(MessageReader reader) {
  Response response;
  Grant& grant = response.grant;
  grant.answer = static_cast<Answer>(std::min(reader.number(), static_cast<std::uint32_t>(Answer::kFailed)));
  reader.each_entry([&](std::string_view key, std::string_view type) {
    if (key == "session_handle" && (type == "s" || type == "o")) {
      response.session_path = reader.text();
    } else if (key == "restore_token" && type == "s") {
      grant.restore_token = reader.text();
    } else if (key == "devices" && type == "u") {
      grant.has_devices = (reader.number() & kKeyboardAndPointer) != 0;
    } else if (key == "clipboard_enabled" && type == "b") {
      grant.has_clipboard = reader.flag();
    } else if (key == "streams" && type == "a(ua{sv})") {
      reader.each_element([&] { reader.structure([&] { grant.streams.push_back(read_stream(reader)); }); });
    } else {
      return false;
    }
    return true;
  });
  return response;
}

}  // namespace framewire::portal
