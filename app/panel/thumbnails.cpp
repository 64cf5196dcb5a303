#include "app/panel/thumbnails.hpp"

#include <algorithm>
#include <map>

#include "base/unicode.hpp"
#include "framewire/png.hpp"
#include "image/geometry.hpp"
#include "net/crypto.hpp"

namespace framewire::app {
namespace {

constexpr Size kLargestThumbnail{400, 250};
// A window that is narrower or lower is a task bar, a dock or a helper of some program.
constexpr int kLeastWindowSidePx = 64;
constexpr double kThumbnailFps = 2;
// Each thumbnail is a capture, with its threads and its buffers.
constexpr std::size_t kMostThumbnails = 24;
constexpr Duration kListInterval = 1s;

// Something that the user can pick to share.
struct Pick {
  bool is_window = false;
  std::string id;  // as CaptureOptions names it
  std::string name;
  Size size{};  // empty if the desktop's own dialog will decide
  bool is_primary = false;

  std::string key() const { return (is_window ? "window " : "monitor ") + id; }
};

bool is_usable(const BackendInfo& backend) { return backend.problem.empty(); }

// The portal shows nothing, not even a thumbnail, before the user has picked it in the desktop's own dialog.
bool uses_portal(const Targets& targets, const std::string& backend) {
  const auto best = std::ranges::find_if(targets.backends, is_usable);
  return backend == "portal" ||
         (backend == "auto" && best != targets.backends.end() && best->name == "portal");
}

// On Windows, dxgi would keep a monitor from the share itself, and wgc would draw a border round each window.
std::string backend_for_thumbnails(const Targets& targets, const std::string& backend) {
  const auto gdi = std::ranges::find(targets.backends, "gdi", &BackendInfo::name);
  return backend != "demo" && gdi != targets.backends.end() && is_usable(*gdi) ? "gdi" : backend;
}

std::vector<Pick> picks_among(const Targets& targets, const std::string& backend) {
  const Pick all{.id = "all", .name = "All monitors"};
  if (uses_portal(targets, backend)) {
    Pick whole = all;
    whole.is_primary = true;
    return {whole, {.id = "", .name = "One monitor"}, {.is_window = true, .id = "any", .name = "One window"}};
  }
  std::vector<Pick> picks;
  Rect desktop;
  for (const MonitorInfo& monitor : targets.monitors) {
    picks.push_back({.id = std::to_string(picks.size() + 1),
                     .name = plain_line(monitor.name),
                     .size = monitor.area.size(),
                     .is_primary = monitor.primary});
    desktop = bounding(desktop, monitor.area);
  }
  if (picks.size() > 1) picks.emplace_back(all).size = desktop.size();
  // The desktop lists windows from front to back, which would move the tiles with each click.
  std::vector<WindowInfo> windows = targets.windows;
  std::ranges::sort(windows, {}, &WindowInfo::id);
  for (const auto& [id, title, area] : windows) {
    if (is_valid(area.size()) && std::min(area.width, area.height) < kLeastWindowSidePx) continue;
    picks.push_back(
        {.is_window = true, .id = std::to_string(id), .name = plain_line(title), .size = area.size()});
  }
  return picks;
}

Json list_of(const std::vector<Pick>& picks) {
  Json list = Json::array();
  for (const Pick& pick : picks) {
    list.push_back({{"key", pick.key()},
                    {"is_window", pick.is_window},
                    {"id", pick.id},
                    {"name", pick.name},
                    {"width", pick.size.width},
                    {"height", pick.size.height},
                    {"primary", pick.is_primary}});
  }
  return list;
}

struct Thumbnail {
  Thumbnail(const CaptureOptions& options, PanelCaller& caller)
      : capture(options, caller.stop()), reader(capture, {}, [&caller] { caller.wake(); }) {}

  Capture capture;
  FrameReader reader;
};

// Returns null if the pick cannot be captured. The user is told why on trying to share it.
std::unique_ptr<Thumbnail> start_thumbnail(const Pick& pick, const std::string& backend,
                                           PanelCaller& caller) {
  // The other side follows, also when a window is resized.
  const bool is_wide =
      pick.size.width * kLargestThumbnail.height >= pick.size.height * kLargestThumbnail.width;
  CaptureOptions options{.backend = backend,
                         .size = is_wide ? Size{std::min(pick.size.width, kLargestThumbnail.width), 0}
                                         : Size{0, std::min(pick.size.height, kLargestThumbnail.height)},
                         .max_fps = kThumbnailFps,
                         .cursor = CursorMode::kHidden};
  (pick.is_window ? options.window : options.monitor) = pick.id;
  try {
    return std::make_unique<Thumbnail>(options, caller);
  } catch (const Error&) {
    return nullptr;
  }
}

void send_pictures(const std::map<std::string, std::unique_ptr<Thumbnail>>& thumbnails, PanelCaller& caller) {
  for (const auto& [key, thumbnail] : thumbnails) {
    std::optional<Frame> frame;
    try {
      if (thumbnail) frame = thumbnail->reader.next(0ms);
    } catch (const Error&) {
      // The window has been closed, and the next list will lack it.
    }
    if (!frame) continue;
    caller.send({{"key", key}, {"picture", "data:image/png;base64," + net::in_base64(encode_png(*frame))}});
  }
}

}  // namespace

void send_thumbnails(const std::string& backend, PanelCaller& caller) {
  Json told;
  std::map<std::string, std::unique_ptr<Thumbnail>> thumbnails;
  for (TimePoint list_due{};; caller.wait(list_due)) {
    if (Clock::now() >= list_due) {
      const Targets targets = list_targets_unless_stopped(backend, caller.stop());
      const std::vector<Pick> picks = picks_among(targets, backend);
      if (const Json list = list_of(picks); list != told) caller.send({{"picks", told = list}});
      std::erase_if(thumbnails,
                    [&](const auto& each) { return std::ranges::count(picks, each.first, &Pick::key) == 0; });
      for (const Pick& pick : picks) {
        if (is_valid(pick.size) && thumbnails.size() < kMostThumbnails && !thumbnails.contains(pick.key()))
          thumbnails[pick.key()] = start_thumbnail(pick, backend_for_thumbnails(targets, backend), caller);
        send_pictures(thumbnails, caller);
      }
      list_due = Clock::now() + kListInterval;
    }
    send_pictures(thumbnails, caller);
  }
}

}  // namespace framewire::app
