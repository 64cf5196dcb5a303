#pragma once

#include <functional>
#include <string>

#include "base/time.hpp"
#include "framewire/error.hpp"
#include "image/image.hpp"
#include "ndi/ndi_runtime.hpp"

namespace framewire::test {

// With this in $NDI_CONFIG_DIR/ndi-config.v1.json, sources on this computer are found without mDNS.
inline constexpr const char* kLoopbackNdiConfig = R"({"ndi":{"networks":{"ips":"127.0.0.1"}}})";

// The NDI runtime's own receiver.
class NdiReceiver {
 public:
  enum class Format { kBgrx = 0, kUyvy = 1 };

  explicit NdiReceiver(const std::string& source_name, Format format = Format::kBgrx)
      : NdiReceiver(ndi::Source{.name = source_name.c_str()}, format) {}
  explicit NdiReceiver(ndi::Source source, Format format = Format::kBgrx) {
    const Settings settings{.source = source, .format = format};
    receiver_ = runtime_.find<void*(const Settings*)>("NDIlib_recv_create_v3")(&settings);
    if (!receiver_) throw Error("cannot make an NDI receiver");
  }
  NdiReceiver(const NdiReceiver&) = delete;
  NdiReceiver& operator=(const NdiReceiver&) = delete;
  ~NdiReceiver() { runtime_.find<void(void*)>("NDIlib_recv_destroy")(receiver_); }

  void set_tally(ndi::Tally tally) {
    runtime_.find<bool(void*, const ndi::Tally*)>("NDIlib_recv_set_tally")(receiver_, &tally);
  }

  // Shows frames to `is_last` until it returns true, and returns whether it did in time.
  bool receive(Duration timeout, const std::function<bool(const ndi::VideoFrame&)>& is_last) {
    constexpr int kVideo = 1;
    constexpr int kAudio = 2;
    const auto capture = runtime_.find<int(void*, ndi::VideoFrame*, ndi::AudioFrame*, void*, std::uint32_t)>(
        "NDIlib_recv_capture_v3");
    const auto release = runtime_.find<void(void*, const ndi::VideoFrame*)>("NDIlib_recv_free_video_v2");
    for (const TimePoint deadline = Clock::now() + timeout; Clock::now() < deadline;) {
      ndi::VideoFrame frame;
      ndi::AudioFrame audio;
      const int kind = capture(receiver_, &frame, on_audio ? &audio : nullptr, nullptr, 100);
      if (kind == kAudio) {
        on_audio(audio);
        runtime_.find<void(void*, const ndi::AudioFrame*)>("NDIlib_recv_free_audio_v3")(receiver_, &audio);
      }
      if (kind != kVideo) continue;
      const bool last = is_last(frame);
      release(receiver_, &frame);
      if (last) return true;
    }
    return false;
  }

  static ImageView pixels_of(const ndi::VideoFrame& frame) {
    return {static_cast<const Pixel*>(frame.pixels), frame.stride_bytes / 4, {frame.width, frame.height}};
  }

  // Called from receive(), if it is set.
  std::function<void(const ndi::AudioFrame&)> on_audio;

 private:
  struct Settings {
    ndi::Source source;
    Format format;
    int bandwidth = 100;  // the highest
    bool allow_fields = false;
    const char* name = nullptr;
  };

  ndi::Runtime runtime_{Log()};
  void* receiver_;
};

}  // namespace framewire::test
