#include "bindings/c/border.hpp"

// NOLINTBEGIN(readability-identifier-naming): framewire.h sets the names
struct fw_frame_reader : framewire::FrameReader {
  using FrameReader::FrameReader;
};

struct fw_sound_reader : framewire::SoundReader {
  using SoundReader::SoundReader;
};
// NOLINTEND(readability-identifier-naming)

namespace framewire::c {
namespace {

class OwnedFrame : public fw_frame {
 public:
  explicit OwnedFrame(const Frame& frame)
      : fw_frame{.picture = {frame.pixels.get(), frame.stride_bytes, frame.size.width, frame.size.height,
                             FW_BGRA},
                 .dirty_count = frame.dirty.size(),
                 .time_ns = to_ns(frame.time),
                 .skipped = frame.skipped},
        pixels_(frame.pixels) {
    for (const Rect rect : frame.dirty) dirty_.push_back(to_c(rect));
    dirty = dirty_.data();
  }

 private:
  std::shared_ptr<const std::uint8_t> pixels_;
  std::vector<fw_rect> dirty_;
};

class OwnedSound : public fw_sound {
 public:
  explicit OwnedSound(SoundBlock block)
      : fw_sound{.sample_count = block.samples.size(), .time_ns = to_ns(block.time)},
        samples_(std::move(block.samples)) {
    levels = reinterpret_cast<const std::int16_t*>(samples_.data());
  }

 private:
  std::vector<SoundSample> samples_;
};

template <typename Owned, typename Reader>
std::unique_ptr<Owned> next_of(Reader* reader, std::int32_t timeout_ms, const fw_stop* stop) {
  auto item = required(reader).next_unless_stopped(timeout_of(timeout_ms), token_of(stop));
  return item ? std::make_unique<Owned>(std::move(*item)) : nullptr;
}

}  // namespace

extern "C" {

FW_API fw_code fw_open_frame_reader(const fw_feed* feed, fw_frame_reader** reader, fw_message* error) {
  return hand_out(reader, error, [&] { return std::make_unique<fw_frame_reader>(*required(feed).feed); });
}

FW_API fw_code fw_next_frame(fw_frame_reader* reader, int32_t timeout_ms, const fw_stop* stop,
                             const fw_frame** frame, fw_message* error) {
  return hand_out(frame, error, [&] { return next_of<OwnedFrame>(reader, timeout_ms, stop); });
}

FW_API void fw_release_frame(const fw_frame* frame) { delete static_cast<const OwnedFrame*>(frame); }

FW_API void fw_close_frame_reader(fw_frame_reader* reader) { delete reader; }

FW_API fw_code fw_open_sound_reader(const fw_feed* feed, fw_sound_reader** reader, fw_message* error) {
  return hand_out(reader, error, [&] { return std::make_unique<fw_sound_reader>(*required(feed).feed); });
}

FW_API fw_code fw_next_sound(fw_sound_reader* reader, int32_t timeout_ms, const fw_stop* stop,
                             const fw_sound** sound, fw_message* error) {
  return hand_out(sound, error, [&] { return next_of<OwnedSound>(reader, timeout_ms, stop); });
}

FW_API void fw_release_sound(const fw_sound* sound) { delete static_cast<const OwnedSound*>(sound); }

FW_API void fw_close_sound_reader(fw_sound_reader* reader) { delete reader; }

}  // extern "C"
}  // namespace framewire::c
