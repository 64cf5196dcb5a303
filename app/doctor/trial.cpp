#include "app/doctor/trial.hpp"

#include <fmt/format.h>

#include "app/console/process.hpp"
#include "os/timer.hpp"

namespace framewire::app {
namespace {

constexpr auto kFirstFrameTimeout = 3s;

// The newest picture, kept at the cost that a capture pays: lent pixels are held and borrowed ones copied.
class Newest {
 public:
  void take(const Grab& grab) {
    buffer_ = grab.buffer;
    if (buffer_) {
      copy_ = {};
    } else if (copy_.size() == grab.pixels.size) {
      copy_pixels(grab.pixels, copy_.view(), grab.damage & grab.pixels.bounds());
    } else {
      copy_ = copy_of(grab.pixels);
    }
  }
  ImageView pixels() const { return buffer_ ? buffer_->pixels : copy_.view(); }

 private:
  std::shared_ptr<Buffer> buffer_;
  Image copy_;
};

// Takes frames no faster than the monitor shows them.
void measure(Source& source, Newest& newest, Duration length, Trial& trial) {
  const double refresh_hz = source.info().refresh_hz;
  const Duration period = from_seconds(1 / (refresh_hz > 0 ? refresh_hz : 60));
  const TimePoint start = Clock::now();
  const Duration cpu_at_start = cpu_time();
  for (TimePoint due = start + period; trial.elapsed < length; due = std::max(due + period, Clock::now())) {
    sleep_until(due, {});
    if (const std::optional<Grab> grab = source.next(start + length)) {
      newest.take(*grab);
      ++trial.frames;
    }
    trial.elapsed = Clock::now() - start;
    trial.cpu = cpu_time() - cpu_at_start;
  }
}

bool same_colour(Pixel a, Pixel b) { return ((a ^ b) & kColourMask) == 0; }

}  // namespace

Trial run_trial(Backend& backend, const std::string& monitor, Duration length, const Log& log) {
  const CaptureOptions options{.backend = backend.traits().name,
                               .monitor = monitor,
                               .cursor = CursorMode::kHidden,
                               .prioritise_process = true};
  Trial trial;
  try {
    const std::shared_ptr<void> watching = backend.begin_watching(options);
    Offload offload(Log(), AnalysisRequest::video_everywhere);
    const TimePoint start = Clock::now();
    const std::unique_ptr<Source> source =
        backend.open({.options = options, .log = log, .offload = &offload});
    Newest newest;
    if (const std::optional<Grab> first = source->next(Clock::now() + kFirstFrameTimeout)) {
      trial.first_frame = Clock::now() - start;
      newest.take(*first);
    } else {
      throw SourceFailure(SourceFailure::Kind::kLost,
                          fmt::format("it opened, but gave no picture in {} s", kFirstFrameTimeout.count()));
    }
    trial.wait_method = source->info().wait_method;
    trial.first_picture = copy_of(newest.pixels());
    measure(*source, newest, length, trial);
    trial.gpu = offload.stats();
    trial.last_picture = copy_of(newest.pixels());
  } catch (const SourceFailure& failure) {
    trial.failure = failure;
  } catch (const Error& error) {
    trial.failure.emplace(SourceFailure::Kind::kUnavailable, error.what());
  }
  return trial;
}

std::optional<double> agreement(const Trial& a, const Trial& b) {
  const Size size = a.first_picture.size();
  if (a.last_picture.size() != size || b.last_picture.size() != b.first_picture.size()) return std::nullopt;
  if (!is_valid(size) || !is_valid(b.first_picture.size())) return std::nullopt;
  if (b.first_picture.size() != size) return 0;

  double still = 0;
  double equal = 0;
  for_each_point(rect_of(size), [&](Point place) {
    const auto at = [&](const Image& image) { return *image.view().at(place); };
    if (!same_colour(at(a.first_picture), at(a.last_picture))) return;
    if (!same_colour(at(b.first_picture), at(b.last_picture))) return;
    ++still;
    if (same_colour(at(a.first_picture), at(b.first_picture))) ++equal;
  });
  return still > 0 ? std::optional(equal / still) : std::nullopt;
}

}  // namespace framewire::app
