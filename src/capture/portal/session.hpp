#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "capture/portal/bus.hpp"
#include "framewire/capture.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::portal {

inline constexpr const char* kScreenCast = "org.freedesktop.portal.ScreenCast";
inline constexpr const char* kRemoteDesktop = "org.freedesktop.portal.RemoteDesktop";

// One share through the ScreenCast portal, or with control through RemoteDesktop. It ends with this object.
// Everything here throws SourceFailure.
class Session {
 public:
  enum class Answer { kGranted, kRefused, kFailed };  // numbered as by the portal
  struct Grant {
    Answer answer = Answer::kFailed;
    std::uint32_t node = 0;  // of the stream, in PipeWire
    Size logical_size;       // of the stream; none if the portal does not tell
    bool has_devices = false;
    std::string restore_token;  // gets the same share once more without asking; may be empty
  };

  // Finds the portal, and asks nothing of the user.
  explicit Session(const std::stop_token& stop);

  // Throws if the portal does not offer what the options want. This does not ask the user either.
  void check_offers(const CaptureOptions& options);
  // Nor does this, which must come before start().
  void create(const CaptureOptions& options);
  // Unless the token is good, this waits for as long as the user takes to choose.
  Grant start(const CaptureOptions& options, const std::string& restore_token);
  Descriptor open_pipewire();

  Bus& bus() { return bus_; }
  const std::string& path() const { return path_; }
  // The pointer is moved in logical units, so the injector needs the size of the pictures too. Thread-safe.
  void set_picture_size(Size size) { picture_size_ = std::array{size.width, size.height}; }
  Size picture_size() const {
    const auto [width, height] = picture_size_.load();
    return {width, height};
  }
  // These change as the bus is dispatched.
  bool closed() const { return closed_; }
  bool portal_gone() const { return portal_gone_; }

 private:
  using Options = std::map<std::string, std::variant<std::uint32_t, std::string>>;
  struct Response {
    Grant grant;
    std::string session_path;
  };

  std::uint32_t property(const char* name, const char* interface = kScreenCast);
  Answer select(const char* interface, const char* method, const Options& options);
  std::uint32_t cursor_mode(CursorMode wanted) const;
  Response request(const Message& call, Options options, TimePoint deadline = kNever);
  Response parse(sd_bus_message* signal) const;

  Bus bus_;
  std::uint32_t version_ = property("version");
  std::uint32_t source_types_ = property("AvailableSourceTypes");
  std::uint32_t cursor_modes_ = version_ >= 2 ? property("AvailableCursorModes") : 0;
  int requests_ = 0;
  std::string path_;
  std::atomic<std::array<int, 2>> picture_size_{};
  bool closed_ = false;
  bool portal_gone_ = false;
  Bus::Subscription on_closed_;
  Bus::Subscription on_portal_gone_;
};

}  // namespace framewire::portal
