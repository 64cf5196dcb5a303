#include "app/commands/readout.hpp"

#include <fmt/format.h>

namespace framewire::app {
namespace {

std::string readout_text(const FeedStats& before, const FeedStats& now, Duration interval) {
  const auto per_second = [&](std::uint64_t count) {
    return static_cast<double>(count) / to_seconds(interval);
  };
  const std::uint64_t timed_frames = now.timed_frames - before.timed_frames;
  // A frame without a time only sharpens the picture, unless it is from a VNC server that tells no times.
  const std::uint64_t frames = now.timed_frames > 0 ? timed_frames : now.frames - before.frames;
  if (frames == 0) return "";
  std::string text = fmt::format("{:.0f} fps", per_second(frames));
  if (timed_frames > 0)
    text += fmt::format(", {:.0f} ms", to_ms(now.delay - before.delay) / static_cast<double>(timed_frames));
  text += fmt::format(", {:.1f} Mbit/s", per_second(now.received_bytes - before.received_bytes) * 8 / 1e6);
  if (now.link.holds_quality_down) text += fmt::format(", {}", kSlowLinkText);
  return text;
}

}  // namespace

void Readout::update(const FeedStats& stats, TimePoint now) {
  const bool has_frames = stats.frames != before_.frames;
  // The frame that ends a still time only starts the interval, or the still time would lower the figures.
  if (!is_still_) {
    if (now < due()) return;
    text_ = readout_text(before_, stats, now - start_);
  }
  is_still_ = !has_frames;
  before_ = stats;
  start_ = now;
}

}  // namespace framewire::app
