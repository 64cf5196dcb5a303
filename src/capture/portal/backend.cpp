#include "capture/portal/backend.hpp"

#include <utility>

#include "capture/linux/desktop.hpp"
#include "capture/portal/injector.hpp"
#include "capture/portal/pipewire.hpp"
#include "capture/portal/source.hpp"
#include "capture/portal/tokens.hpp"
#include "capture/target.hpp"

namespace framewire {
namespace {

using portal::Session;

// Each start may show a dialog, so they must not go on for ever as other backends' retries do.
constexpr int kMaxUnprovenStarts = 3;

class PortalBackend : public Backend {
 public:
  explicit PortalBackend(portal::FindEglFunction find_egl) : find_egl_(find_egl) {}

  Traits traits() const override {
    return {.name = "portal",
            .unsuitable = is_wayland_desktop() ? "" : "this is not a Wayland desktop",
            .private_target = true};
  }

  std::vector<MonitorInfo> monitors() override {
    const portal::PipeWire installed;
    connect_to_services({});
    Session({}).check_offers({});
    return {};
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (!ending_.empty()) throw ended(ending_);
    if (lowercase(request.options.monitor) == "all") {
      throw SourceFailure(SourceFailure::Kind::kNoTarget, "the portal shares one monitor at a time, not all");
    }
    // The stop token tells one capture from another.
    if (!share_ || share_->was_lost() || share_stop_ != request.stop) start_share(request);
    return portal::make_source(share_, request);
  }

  std::string target() const override { return target_; }
  PictureOrigin picture_origin(const CaptureOptions& options) const override {
    return {region_corner(options)};
  }
  MakeInjector injector_maker() const override { return make_injector_; }

 private:
  struct Service {
    const char* name;
    std::string socket_path;
    bool seen = false;  // In a sandbox it never is.

    Descriptor connect() {
      Descriptor connection = connect_to_socket(socket_path);
      if (!connection && seen) throw not_running(std::string(name) + " is not running");
      seen = static_cast<bool>(connection);
      return connection;
    }
  };

  void start_share(const SourceRequest& request) {
    // Only a share that works and can be restored in silence may be started again without limit.
    if (share_ && share_->has_shown() && !token_.value_or("").empty()) unproven_starts_ = 0;
    // DMA-BUF may be why the last one broke off before its first picture.
    const bool try_dma_buf = !share_ || share_->has_shown() || !share_->was_lost();
    share_.reset();

    const portal::PipeWire installed;
    auto services = connect_to_services(request.stop);
    auto session = std::make_shared<Session>(request.stop);
    session->check_offers(request.options);
    session->create(request.options);
    const Session::Grant grant = start(*session, request);
    make_injector_ = portal::injector_maker(session, grant);
    share_ = std::make_shared<portal::Share>(std::move(session), grant.node, std::move(services),
                                             try_dma_buf ? make_reader(request.log) : nullptr, request);
    share_stop_ = request.stop;
  }

  // A start while one of them is down would fail or hang, and use the token up.
  std::unique_ptr<portal::Services> connect_to_services(const std::stop_token& stop) {
    auto services = std::make_unique<portal::Services>(compositor_.connect(), pipewire_.connect());
    services->await_answers(Waiter(stop));
    return services;
  }

  std::unique_ptr<portal::DmaBufReader> make_reader(const Log& log) const {
    if (!environment("FRAMEWIRE_NO_DMA_BUF").empty()) return nullptr;
    try {
      return std::make_unique<portal::DmaBufReader>(find_egl_);
    } catch (const portal::DmaBufFailure& failure) {
      log.debug("frames come through ordinary memory: {}", failure.what());
      return nullptr;
    }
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

  portal::FindEglFunction find_egl_;
  Service compositor_{"the compositor", wayland_socket_path()};
  Service pipewire_{"PipeWire", pipewire_socket_path()};
  std::shared_ptr<portal::Share> share_;
  std::stop_token share_stop_;
  std::optional<std::string> token_;
  int unproven_starts_ = 0;
  std::string ending_;
  std::string target_;
  MakeInjector make_injector_;
};

}  // namespace

std::unique_ptr<Backend> make_portal_backend(portal::FindEglFunction find_egl) {
  return std::make_unique<PortalBackend>(find_egl);
}

}  // namespace framewire
