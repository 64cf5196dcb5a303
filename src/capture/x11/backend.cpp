#include "capture/x11/backend.hpp"

#include "capture/linux/desktop.hpp"
#include "capture/target.hpp"
#include "capture/x11/screen.hpp"
#include "capture/x11/source.hpp"
#include "capture/x11/window.hpp"
#include "capture/x11/window_follower.hpp"
#include "os/posix/sigpipe.hpp"

namespace framewire {
namespace {

class X11Backend : public Backend {
 public:
  explicit X11Backend(bool for_window) : for_window_(for_window) {}

  Traits traits() const override {
    // XWayland's own windows can be captured, but its root is black.
    const bool blind = is_wayland_desktop() && !for_window_;
    return {.name = "x11",
            .prompt = true,
            .unsuitable = blind ? "this is a Wayland desktop, which X11 programs cannot see" : ""};
  }

  std::vector<MonitorInfo> monitors() override {
    const SigpipeGuard guard;
    const x11::Display display(display_name_, {});
    x11::check_screen_is_readable(display);
    return x11::list_monitors(display);
  }

  std::vector<WindowInfo> windows() override {
    const SigpipeGuard guard;
    return x11::list_windows(x11::Display(display_name_, {}));
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    const SigpipeGuard guard;
    auto display = std::make_unique<x11::Display>(display_name_, request.stop);
    auto target = make_target(*display, request);
    return x11::make_source(std::move(display), std::move(target), request);
  }

 private:
  std::unique_ptr<x11::Target> make_target(const x11::Display& display, const SourceRequest& request) {
    const CaptureOptions& options = request.options;
    if (options.window.empty()) return x11::make_screen_target(display, options, identity_);
    if (!follower_) follower_.emplace(display_name_, request.stop);
    const auto window = static_cast<xcb_window_t>(identity_.window(options.window, *follower_));
    return x11::make_window_target(display, window, options);
  }

  std::string display_name_ = environment("DISPLAY");
  bool for_window_;
  TargetIdentity identity_;
  std::optional<x11::WindowFollower> follower_;
};

}  // namespace

std::unique_ptr<Backend> make_x11_backend(const CaptureOptions& options) {
  return std::make_unique<X11Backend>(!options.window.empty());
}

}  // namespace framewire
