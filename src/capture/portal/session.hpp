#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "capture/portal/bus.hpp"
#include "framewire/capture.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::portal {

// One share through the ScreenCast portal, which ends with this object. Everything here throws SourceFailure.
class Session {
 public:
  enum class Answer { kGranted, kRefused, kFailed };  // numbered as by the portal
  struct Grant {
    Answer answer = Answer::kFailed;
    std::uint32_t node = 0;     // of the stream, in PipeWire
    std::string restore_token;  // gets the same share once more without asking; may be empty
  };

  // Finds the portal, and asks nothing of the user.
  explicit Session(const std::stop_token& stop);

  // Throws if the portal does not offer what the options want. This does not ask the user either.
  void check_offers(const CaptureOptions& options) const;
  // Nor does this, which must come before start().
  void create();
  // Unless the token is good, this waits for as long as the user takes to choose.
  Grant start(const CaptureOptions& options, const std::string& restore_token);
  Descriptor open_pipewire();

  Bus& bus() { return bus_; }
  // These change as the bus is dispatched.
  bool closed() const { return closed_; }
  bool portal_gone() const { return portal_gone_; }

 private:
  using Options = std::map<std::string, std::variant<std::uint32_t, std::string>>;
  struct Response {
    Grant grant;
    std::string session_path;
  };

  std::uint32_t property(const char* name);
  std::uint32_t cursor_mode(CursorMode wanted) const;
  Response request(const Message& call, Options options, TimePoint deadline = kNever);
  Response parse(sd_bus_message* signal) const;

  Bus bus_;
  std::uint32_t version_ = property("version");
  std::uint32_t source_types_ = property("AvailableSourceTypes");
  std::uint32_t cursor_modes_ = version_ >= 2 ? property("AvailableCursorModes") : 0;
  int requests_ = 0;
  std::string path_;
  bool closed_ = false;
  bool portal_gone_ = false;
  Bus::Subscription on_closed_;
  Bus::Subscription on_portal_gone_;
};

}  // namespace framewire::portal
