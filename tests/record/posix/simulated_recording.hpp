#pragma once

#include <functional>

#include "record/encoders.hpp"
#include "record/recording.hpp"
#include "record/start_queue.hpp"

namespace framewire::test {

// Records a file with the real ffmpeg as Recorder does, but on a simulated clock: no slot is waited for, and
// no picture is skipped. `new_picture` is asked at each slot, and gives null while the screen is still. The
// options must have a duration.
inline void record_on_simulated_clock(const RecorderOptions& options, int fps,
                                      const std::function<const Image*(int slot)>& new_picture) {
  StartQueue queue({});
  queue.connect(make_ffmpeg_sink(Destination(options.target), options, {}));
  const auto time_of = [fps](int slot) { return TimePoint{} + Duration(1s) * slot / fps; };
  Recording recording(queue, new_picture(0)->size(), FrameRate::nearest(fps), time_of(0),
                      options.duration.value().count(), {layout_for(options.encoder), options.constant_rate});
  int slot = 0;
  do {
    if (const Image* picture = new_picture(slot)) {
      recording.show({.picture = {.pixels = picture->view(), .time = time_of(slot)},
                      .changes = {.dirty = rect_of(picture->size())}});
    }
    // A little into the slot, clear of any rounding.
  } while (recording.advance(time_of(slot++) + 1ms));
  recording.end(time_of(slot), {});
  queue.finish();
}

}  // namespace framewire::test
