#include "app/commands/source.hpp"

#include <fmt/format.h>

#include "app/commands/remote.hpp"
#include "app/commands/wait.hpp"

namespace framewire::app {

namespace {

std::unique_ptr<Capture> start_capture(const CaptureOptions& options, const std::stop_token& stop) {
  try {
    return std::make_unique<Capture>(options, stop);
  } catch (const Error& error) {
    // A share ends before its first picture when the user refuses it in the desktop's dialog.
    if (error.code() == ErrorCode::kShareEnded) throw ShareStopped(error.what());
    throw;
  }
}

// Empty if no output is captured.
std::string describe_played_sound(const CaptureOptions& options, bool shares_window) {
  if (!options.sound_of.empty()) return fmt::format("what {} plays", options.sound_of);
  if (!options.sound) return "";
  return shares_window && options.sound->empty() ? "what the window's program plays"
                                                 : "all that this computer plays";
}

}  // namespace

FrameSource::FrameSource(const SourceOptions& options, const Context& context, ClosedWindow closed_window,
                         const std::stop_token& stop)
    : options_(options) {
  if (options.from.receiver.address.empty()) {
    CaptureOptions capture = context.logged(options.capture);
    capture.waits_for_window = context.waits && closed_window == ClosedWindow::kMayReturn;
    wait_until_it_works(context, [&] { capture_ = start_capture(capture, stop); });
    return;
  }
  if (const std::string device = options.capture.sound.value_or(""); !device.empty() && device != "default") {
    throw UsageError("with --from, the server chooses the sound device: leave it out");
  }
  RemoteOptions remote = options.from;
  remote.receiver.max_fps = options.capture.max_fps;
  remote.receiver.region = options.capture.region;
  remote.receiver.scale = options.capture.scale;
  remote.receiver.size = options.capture.size;
  receiver_ = connect_to_server(remote, context, stop);
}

Feed& FrameSource::feed() const {
  if (capture_) return *capture_;
  return *receiver_;
}

Meter FrameSource::meter() const { return capture_ ? capture_meter(*capture_) : receiver_meter(*receiver_); }

void FrameSource::share(const std::string& monitor, const std::string& window, const std::stop_token& stop) {
  if (!capture_) throw UsageError("a relay passes on whatever its server shares: change the share there");
  window.empty() ? capture_->share_monitor(monitor, stop) : capture_->share_window(window, stop);
  shares_window_ = !window.empty();
}

std::string FrameSource::target() const {
  return capture_ ? capture_->target() : fmt::format("the screen of {}", options_.from.receiver.address);
}

// A capture that starts paused has no size yet, and may not know its target.
std::string FrameSource::what_is_shared() const {
  if (receiver_)
    return fmt::format("Passing on the picture and sound of {}.", options_.from.receiver.address);
  std::string text = capture_->target();
  if (text.empty()) return "Nothing is shared yet.";
  if (capture_->status().state == Status::State::kRunning) {
    if (const std::optional<Frame> frame = FrameReader(*capture_).next(1s)) {
      text += fmt::format(" at {}x{}", frame->size.width, frame->size.height);
    }
  }
  return fmt::format("Sharing {}.", text);
}

std::string FrameSource::what_is_heard() const {
  if (receiver_ || !options_.asks_for_sound()) return "";
  const std::string played = describe_played_sound(options_.capture, shares_window_);
  const bool has_microphone = options_.capture.microphone.has_value();
  return fmt::format("Sending sound too: {}{}{}.", played, !played.empty() && has_microphone ? ", and " : "",
                     has_microphone ? "the microphone" : "");
}

}  // namespace framewire::app
