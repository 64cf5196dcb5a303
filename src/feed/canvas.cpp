#include "framewire/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "feed/cadence.hpp"
#include "feed/pipeline.hpp"

namespace framewire {
namespace {

// A caller may mean "all the rest" by the largest width there is.
Region clipped(std::span<const Rect> rects, Size size) {
  const auto clip = [](std::int64_t edge, int side) {
    return static_cast<int>(std::clamp<std::int64_t>(edge, 0, side));
  };
  RectList inside;
  for (const auto [x, y, width, height] : rects) {
    inside.push_back(rect_between(clip(x, size.width), clip(y, size.height),
                                  clip(std::int64_t{x} + width, size.width),
                                  clip(std::int64_t{y} + height, size.height)));
  }
  return Region::around(inside, Pipeline::kMaxDamageRects);
}

}  // namespace

struct Canvas::Impl {
  explicit Impl(Hub& hub) : pipeline(CursorMode::kHidden, hub) {}

  std::mutex mutex;
  Pipeline pipeline;
};

Canvas::Canvas(double fps) : Canvas(CanvasOptions{.fps = fps}) {}

Canvas::Canvas(const CanvasOptions& options) : impl_(std::make_unique<Impl>(*hub_of(*this))) {
  check_frame_rate(options.fps);
  hub_of(*this)->set_fps(options.fps);
  hub_of(*this)->sound().set_status({.offered = options.sound});
}

Canvas::~Canvas() = default;

void Canvas::push(const void* pixels, std::ptrdiff_t stride_bytes, Size size, std::span<const Rect> changed) {
  constexpr std::ptrdiff_t kPixelBytes = sizeof(Pixel);
  if (!is_valid(size)) {
    throw UsageError(
        fmt::format("a picture cannot be {}x{}: it has {}", size.width, size.height, kSizeLimits));
  }
  if (pixels == nullptr || reinterpret_cast<std::uintptr_t>(pixels) % kPixelBytes != 0 ||
      stride_bytes % kPixelBytes != 0 || std::abs(stride_bytes) < size.width * kPixelBytes) {
    throw UsageError(fmt::format("rows of {} pixels must be aligned to 4 bytes and at least {} bytes apart",
                                 size.width, size.width * kPixelBytes));
  }

  const std::lock_guard lock(impl_->mutex);
  impl_->pipeline.push({.pixels = {static_cast<const Pixel*>(pixels), stride_bytes / kPixelBytes, size},
                        .damage = changed.empty() ? rect_of(size) : clipped(changed, size),
                        .time = Clock::now()});
  hub_of(*this)->set_status({.state = Status::State::kRunning, .backend = "canvas"});
}

void Canvas::push_sound(SampleSpan samples, std::optional<TimePoint> time) {
  if (!sound_status().offered)
    throw UsageError("this canvas was made without sound: set CanvasOptions::sound");
  const TimePoint now = Clock::now();
  // A time so far off is surely on another clock, or in other units.
  if (time && (*time < now - 1h || *time > now + 10s)) {
    throw UsageError("the time of sound must be from an hour ago to ten seconds ahead, on the steady clock");
  }
  hub_of(*this)->sound().publish(samples, time.value_or(now - to_duration(length_of(samples))));
}

}  // namespace framewire
