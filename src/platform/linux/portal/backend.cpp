#include "platform/linux/portal/backend.hpp"

#include <utility>

#include "listen/sound_capture.hpp"
#include "platform/linux/common/desktop.hpp"
#include "platform/linux/portal/clipboard.hpp"
#include "platform/linux/portal/control.hpp"
#include "platform/linux/portal/pipewire.hpp"
#include "platform/linux/portal/source.hpp"

namespace framewire {
namespace {

using portal::Answer;
using portal::Grant;
using portal::PortalSession;

// Each start may show a dialog, so starts must not go on for ever as other backends' retries do.
constexpr int kMaxUnprovenStarts = 3;

class PortalBackend : public Backend {
 public:
  PortalBackend(portal::FindEglFunction find_egl, PortalTimeouts timeouts)
      : find_egl_(find_egl),
        service_timeout_(timeouts.service),
        portal_timeout_(timeouts.portal.value_or(Bus::kAnswerTimeout)) {}

  Traits traits() const override {
    return {.name = "portal",
            .unsuitable = is_wayland_desktop() ? "" : "this is not a Wayland desktop",
            .private_target = true,
            .may_ask_user = true};
  }

  std::vector<MonitorInfo> monitors() override {
    const portal::PipeWire installed;
    connect_to_services({});
    PortalSession({}, portal_timeout_).check_offers({});
    return {};
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (ending_) throw SourceFailure(*ending_);
    // This is checked before the dialog, so that the user does not choose a window in vain.
    if (wants_sound_of_window(request.options)) throw unknown_window_process();
    try {
      // The stop token tells one capture from another.
      if (!share_ || share_->was_lost() || share_stop_ != request.stop) start_share(request);
    } catch (const SourceFailure& failure) {
      if (failure.kind() == SourceFailure::Kind::kEnded) ending_ = failure;
      throw;
    }
    return portal::make_source(share_, control_ ? control_->areas : nullptr, request);
  }

  std::string target() const override { return target_; }
  MakeInjector injector_maker() const override { return portal::injector_maker(control_); }
  MakeClipboard clipboard_maker() const override { return make_clipboard_; }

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
    // Only a share that works and can be restored in silence may be started again without limit. Two more
    // cases cannot loop by themselves: a window's share is never restored, and a lock takes the user's own
    // hand each time.
    const bool is_proven =
        share_ && share_->has_shown() && (!token_->get().empty() || !request.options.window.empty());
    if (is_proven || was_locked_since_start(request)) unproven_starts_ = 0;
    // DMA-BUF may be why the last share broke off before its first picture.
    const bool try_dma_buf = !share_ || share_->has_shown() || !share_->was_lost();
    control_.reset();
    share_.reset();

    const portal::PipeWire installed;
    auto services = connect_to_services(request.stop);
    auto session = std::make_shared<PortalSession>(request.stop, portal_timeout_);
    session->check_offers(request.options);
    if (request.options.control) portal::check_control_is_possible(*session, request);
    check_unlocked(*session, request);
    if (!token_) token_ = std::make_shared<portal::KeptToken>(request.options, request.log);
    session->create(request.options);
    Grant grant = start(*session, request);
    auto control = request.options.control ? portal::take_control(session, grant, request) : nullptr;
    if (request.options.clipboard) choose_clipboard(*session, grant);
    keep_token(*session, grant, request.options);
    share_ = std::make_shared<portal::Share>(
        session, grant.streams, std::move(services), token_,
        [&] { return try_dma_buf ? make_reader(request.log) : nullptr; }, request);
    if (grant.has_clipboard) clipboard_.use(session);
    control_ = std::move(control);
    share_stop_ = request.stop;
  }

  bool was_locked_since_start(const SourceRequest& request) const {
    return request.screen_lock && request.screen_lock->was_locked_during(started_at_, Clock::now());
  }

  // GNOME refuses a share on its lock screen, and the attempt would use the token up. KDE grants one.
  static void check_unlocked(const PortalSession& session, const SourceRequest& request) {
    if (!request.screen_lock || !request.screen_lock->is_locked()) return;
    if (request.options.show_lock_screen && session.desktop() == portal::Desktop::kKde) return;
    throw screen_locked();
  }

  // A start while the compositor or PipeWire is down would fail or hang, and use the token up.
  std::unique_ptr<portal::Services> connect_to_services(const std::stop_token& stop) {
    auto services =
        std::make_unique<portal::Services>(compositor_.connect(), pipewire_.connect(), service_timeout_);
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

  // The portal forgets a token as soon as it is offered, so ours is dropped until there is a good grant.
  Grant start(PortalSession& session, const SourceRequest& request) {
    if (++unproven_starts_ > kMaxUnprovenStarts) {
      throw ended("the screen share keeps failing, so you are not asked again: start anew to try once more");
    }
    started_at_ = Clock::now();
    const std::string token = token_->get();
    const std::string_view kind = !request.options.window.empty()               ? "window"
                                  : portal::wants_all_monitors(request.options) ? "monitors"
                                                                                : "monitor";
    if (token.empty()) request.log.info("choose the {} to share in the desktop's dialog", kind);
    Grant grant = session.start(request.options, token);
    token_->drop();
    if (grant.answer == Answer::kRefused) throw ended("the screen share was refused");
    if (grant.answer == Answer::kGranted) {
      target_ = fmt::format("the {} that {} chosen in the desktop's dialog", kind,
                            kind.ends_with('s') ? "were" : "was");
      return grant;
    }
    // Some desktops report a dismissed dialog as a failure. So a start is tried again only where the user
    // cannot have dismissed a dialog.
    if (!token.empty()) throw lost("the desktop could not restore the screen share");
    if (was_locked_since_start(request)) throw lost("the screen was locked while the share began");
    throw ended("the desktop did not start the screen share: see the log of xdg-desktop-portal");
  }

  // Where the dialog asks about the clipboard, the user's answer holds for every other way to the clipboard
  // as well.
  void choose_clipboard(PortalSession& session, const Grant& grant) {
    if (!session.offers_clipboard()) {
      make_clipboard_ = nullptr;
    } else if (grant.has_clipboard) {
      clipboard_.listen(session);
      make_clipboard_ = clipboard_.maker();
    } else {
      make_clipboard_ = [](const std::stop_token&) -> std::unique_ptr<Clipboard> {
        throw Error("it was not allowed in the desktop's dialog");
      };
    }
  }

  // A token restores a refusal too, so a stored token would give the next run no chance to allow the
  // clipboard.
  void keep_token(const PortalSession& session, const Grant& grant, const CaptureOptions& options) {
    const bool is_clipboard_refused = options.clipboard && session.offers_clipboard() && !grant.has_clipboard;
    is_clipboard_refused ? token_->keep_for_this_run(grant.restore_token) : token_->keep(grant.restore_token);
  }

  portal::FindEglFunction find_egl_;
  Duration service_timeout_;
  Duration portal_timeout_;
  Service compositor_{"the compositor", wayland_socket_path()};
  Service pipewire_{"PipeWire", pipewire_socket_path()};
  std::shared_ptr<portal::Share> share_;
  std::stop_token share_stop_;
  std::shared_ptr<portal::KeptToken> token_;
  int unproven_starts_ = 0;
  TimePoint started_at_;
  std::optional<SourceFailure> ending_;
  std::string target_;
  std::shared_ptr<const portal::Control> control_;  // null without control
  portal::PortalClipboard clipboard_;
  MakeClipboard make_clipboard_;  // empty if the portal has no clipboard
};

}  // namespace

std::unique_ptr<Backend> make_portal_backend(portal::FindEglFunction find_egl, PortalTimeouts timeouts) {
  return std::make_unique<PortalBackend>(find_egl, timeouts);
}

}  // namespace framewire
