#include "capture/wayland/backend.hpp"

#include "capture/linux/desktop.hpp"
#include "capture/linux/failure.hpp"
#include "capture/wayland/compositor.hpp"
#include "capture/wayland/source.hpp"

namespace framewire {
namespace {

constexpr const char* kNoWindows = "wlr-screencopy cannot capture a single window";

class WaylandBackend : public Backend {
 public:
  explicit WaylandBackend(bool for_window) : for_window_(for_window) {}

  Traits traits() const override {
    Traits traits{.name = "wayland"};
    if (for_window_) traits.unsuitable = kNoWindows;
    if (!is_wayland_desktop()) traits.unsuitable = "this is not a Wayland desktop";
    return traits;
  }

  std::vector<MonitorInfo> monitors() override { return wayland::Compositor(socket_path_, {}).monitors(); }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (!request.options.window.empty())
      throw unavailable(std::string(kNoWindows) + ": capture a region instead");
    return wayland::make_source(socket_path_, request, identity_);
  }

  std::string target() const override { return identity_.description(); }

 private:
  std::string socket_path_ = wayland_socket_path();
  bool for_window_;
  TargetIdentity identity_;
};

}  // namespace

std::unique_ptr<Backend> make_wayland_backend(const CaptureOptions& options) {
  return std::make_unique<WaylandBackend>(!options.window.empty());
}

}  // namespace framewire
