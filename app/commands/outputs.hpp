#pragma once

#include <memory>

#include "app/commands/source.hpp"
#include "framewire/ndi.hpp"
#include "framewire/recorder.hpp"

// What `serve` shares with `ndi` and `record`.
namespace framewire::app {

// The runtime's licence asks for this wherever NDI is offered.
inline constexpr const char* kNdiNotice = "NDI® is a registered trademark of Vizrt NDI AB: https://ndi.video";

std::unique_ptr<NdiSender> start_ndi(const FrameSource& source, NdiOptions options, const Context& context);
Meter ndi_meter(const NdiSender& sender);

// From here on, an interrupt waits for finish_recording().
std::unique_ptr<Recorder> start_recording(const Feed& feed, const RecorderOptions& options,
                                          const Context& context);
// Throws Error if the recording has failed, now or earlier.
void finish_recording(Recorder& recorder, const Context& context);
Meter recorder_meter(const Recorder& recorder);
StatsReporter::Stdout stdout_beside(const RecorderOptions& options);

// Keeps a recording's problem before the host's eyes while `serve` goes on, also with --quiet.
class RecordingAlarm {
 public:
  RecordingAlarm(const Recorder& recorder, const Context& context) : recorder_(recorder), context_(context) {}

  // Call update() about once a second.
  void update();

 private:
  const Recorder& recorder_;
  const Context& context_;
  std::string shown_;
  TimePoint repeat_at_;
};

}  // namespace framewire::app
