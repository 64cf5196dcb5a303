#include "app/commands/source.hpp"

#include <fmt/format.h>

#include "app/commands/remote.hpp"
#include "app/commands/wait.hpp"

namespace framewire::app {

FrameSource::FrameSource(const SourceOptions& options, const Context& context) : options_(options) {
  if (options.from.receiver.address.empty()) {
    wait_until_it_works(context,
                        [&] { capture_ = std::make_unique<Capture>(context.logged(options.capture)); });
    return;
  }
  // A plain --sound asks for what comes anyway.
  if (!options.capture.sound.value_or("").empty()) {
    throw UsageError("with --from, the server chooses the sound device: leave it out");
  }
  RemoteOptions remote = options.from;
  remote.receiver.max_fps = options.capture.max_fps;
  remote.receiver.rests_unwatched = true;
  receiver_ = connect_to_server(remote, context);
}

const Feed& FrameSource::feed() const {
  if (capture_) return *capture_;
  return *receiver_;
}

Meter FrameSource::meter() const { return capture_ ? capture_meter(*capture_) : receiver_meter(*receiver_); }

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
  const bool has_sound = options_.capture.sound.has_value();
  const bool has_microphone = options_.capture.microphone.has_value();
  if (receiver_ || (!has_sound && !has_microphone)) return "";
  return fmt::format("Sending sound too: {}{}{}.", has_sound ? "all that this computer plays" : "",
                     has_sound && has_microphone ? ", and " : "", has_microphone ? "the microphone" : "");
}

}  // namespace framewire::app
