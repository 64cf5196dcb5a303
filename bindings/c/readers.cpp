#include "bindings/c/border.hpp"

// NOLINTBEGIN(readability-identifier-naming): framewire.h sets the names
struct fw_frame_reader : framewire::FrameReader {
  using FrameReader::FrameReader;
};

struct fw_observer : framewire::Observer {
  using Observer::Observer;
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

  std::vector<std::uint8_t> png() const {
    return encode_png(
        {.pixels = pixels_, .stride_bytes = picture.stride_bytes, .size = {picture.width, picture.height}});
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

class OwnedBytes : public fw_bytes {
 public:
  explicit OwnedBytes(std::vector<std::uint8_t> bytes) : fw_bytes{}, bytes_(std::move(bytes)) {
    data = bytes_.data();
    count = bytes_.size();
  }

 private:
  std::vector<std::uint8_t> bytes_;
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

FW_API fw_code fw_open_observer(const fw_feed* feed, fw_observer** observer, fw_message* error) {
  return hand_out(observer, error, [&] { return std::make_unique<fw_observer>(*required(feed).feed); });
}

FW_API fw_code fw_latest_frame(fw_observer* observer, int32_t timeout_ms, const fw_stop* stop,
                               const fw_frame** frame, fw_message* error) {
  return hand_out(frame, error, [&] {
    return std::make_unique<OwnedFrame>(required(observer).latest(timeout_of(timeout_ms), token_of(stop)));
  });
}

FW_API fw_code fw_settled_frame(fw_observer* observer, int32_t quiet_ms, int32_t timeout_ms,
                                const fw_stop* stop, const fw_frame** frame, fw_message* error) {
  return hand_out(frame, error, [&] {
    const SettleOptions options{std::chrono::milliseconds(quiet_ms), timeout_of(timeout_ms)};
    return std::make_unique<OwnedFrame>(required(observer).settled(options, token_of(stop)));
  });
}

FW_API void fw_close_observer(fw_observer* observer) { delete observer; }

FW_API fw_code fw_encode_png(const fw_frame* frame, const fw_bytes** png, fw_message* error) {
  return hand_out(png, error, [&] {
    return std::make_unique<OwnedBytes>(static_cast<const OwnedFrame&>(required(frame)).png());
  });
}

FW_API void fw_release_bytes(const fw_bytes* bytes) { delete static_cast<const OwnedBytes*>(bytes); }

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
