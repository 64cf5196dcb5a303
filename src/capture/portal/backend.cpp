#include "capture/portal/backend.hpp"

#include <array>
#include <utility>

#include "capture/linux/desktop.hpp"
#include "capture/portal/source.hpp"
#include "capture/portal/stream.hpp"
#include "capture/portal/tokens.hpp"

namespace framewire {
namespace {

using portal::Session;

// Each start may show a dialog, so they must not go on for ever as other backends' retries do.
constexpr int kMaxUnprovenStarts = 3;

class PortalBackend : public Backend {
 public:
  Traits traits() const override {
    return {.name = "portal",
            .unsuitable = is_wayland_desktop() ? "" : "this is not a Wayland desktop",
            .user_picks = true};
  }

  std::vector<MonitorInfo> monitors() override {
    portal::check_pipewire_is_installed();
    Session({}).check_offers({});
    return {};
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (!ending_.empty()) throw ended(ending_);
    if (lowercase(request.options.monitor) == "all") {
      throw SourceFailure(SourceFailure::Kind::kNoTarget, "the portal shares one monitor at a time, not all");
    }
    portal::check_pipewire_is_installed();
    portal::Share share{.service_sockets = connect_to_services()};
    share.session = std::make_unique<Session>(request.stop);
    share.session->check_offers(request.options);
    const Session::Grant grant = start(*share.session, request);
    share.node = grant.node;
    // Only a share that works and can be restored in silence may be started again without limit.
    if (!grant.restore_token.empty()) share.on_first_picture = [this] { unproven_starts_ = 0; };
    return portal::make_source(std::move(share), request);
  }

  std::string target() const override { return target_; }

 private:
  struct Service {
    const char* name;
    std::string socket_path;
    bool seen = false;  // In a sandbox it never is.
  };

  // A start while one of them is down would fail, and use the token up.
  std::vector<Descriptor> connect_to_services() {
    std::vector<Descriptor> connections;
    for (Service& service : services_) {
      Descriptor connection = connect_to_socket(service.socket_path);
      if (!connection && service.seen) throw paused(std::string(service.name) + " is not running");
      service.seen = static_cast<bool>(connection);
      if (connection) connections.push_back(std::move(connection));
    }
    return connections;
  }

  Session::Grant start(Session& session, const SourceRequest& request) {
    if (++unproven_starts_ > kMaxUnprovenStarts) {
      throw end("the screen share keeps failing, so you are not asked again: start anew to try once more");
    }
    const std::string token = recall_token(request);
    const std::string_view kind = request.options.window.empty() ? "monitor" : "window";
    if (token.empty()) request.log.info("choose the {} to share in the desktop's dialog", kind);
    Session::Grant grant = session.start(request.options, token);
    keep_token(request, grant.restore_token);
    if (grant.answer == Session::Answer::kRefused) throw end("the screen share was refused");
    if (grant.answer == Session::Answer::kGranted) {
      target_ = fmt::format("the {} that was chosen in the desktop's dialog", kind);
      return grant;
    }
    // Some desktops report a dismissed dialog as a failure, so only a silent restore is tried again.
    if (!token.empty()) throw lost("the desktop could not restore the screen share");
    throw end("the desktop did not start the screen share: see the log of xdg-desktop-portal");
  }

  SourceFailure end(const std::string& reason) {
    ending_ = reason;
    return ended(reason);
  }

  // The file is a convenience: without it the user is asked at each run.
  std::string recall_token(const SourceRequest& request) {
    try {
      if (!token_) token_ = portal::load_token(request.options);
    } catch (const Error& error) {
      request.log.warn("cannot recall your choice of what to share: {}", error.what());
    }
    return token_.value_or("");
  }

  void keep_token(const SourceRequest& request, const std::string& token) {
    try {
      if (std::exchange(token_, token) != token) portal::store_token(request.options, token);
    } catch (const Error& error) {
      request.log.warn("cannot remember your choice of what to share: {}", error.what());
    }
  }

  std::array<Service, 2> services_{
      {{"the compositor", wayland_socket_path()}, {"PipeWire", pipewire_socket_path()}}};
  std::optional<std::string> token_;
  int unproven_starts_ = 0;
  std::string ending_;
  std::string target_;
};

}  // namespace

std::unique_ptr<Backend> make_portal_backend() { return std::make_unique<PortalBackend>(); }

}  // namespace framewire
