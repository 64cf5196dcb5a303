#pragma once

#include <cstdint>

#include "base/log.hpp"
#include "os/shared_library.hpp"

// As much of the NDI runtime's binary interface as a sender needs. It is the same in versions 5 and 6.
namespace framewire::ndi {

struct Sender;

struct SenderSettings {
  const char* name = nullptr;
  const char* groups = nullptr;
  // Whether the runtime paces the caller.
  bool clock_video = false;
  bool clock_audio = false;
};

struct Source {
  const char* name = nullptr;
  const char* address = nullptr;
};

struct Tally {
  bool on_program = false;
  bool on_preview = false;
};

inline constexpr std::uint32_t kBgrx = 'B' | 'G' << 8 | 'R' << 16 | 'X' << 24;
inline constexpr int kProgressive = 1;

struct VideoFrame {
  int width = 0;
  int height = 0;
  std::uint32_t four_cc = kBgrx;
  int rate_frames = 0;
  int rate_seconds = 0;
  float aspect_ratio = 0;  // 0 for square pixels
  int scan = kProgressive;
  std::int64_t timecode_100ns = 0;
  const void* pixels = nullptr;
  int stride_bytes = 0;
  const char* metadata = nullptr;
  std::int64_t timestamp_100ns = 0;  // the runtime sets it
};

inline constexpr std::uint32_t kPlanarFloat = 'F' | 'L' << 8 | 'T' << 16 | 'p' << 24;

struct AudioFrame {
  int rate_hz = 0;
  int channels = 0;
  int samples = 0;
  std::int64_t timecode_100ns = 0;
  std::uint32_t four_cc = kPlanarFloat;
  const float* planes = nullptr;
  int plane_bytes = 0;
  const char* metadata = nullptr;
  std::int64_t timestamp_100ns = 0;  // the runtime sets it
};

// The user's NDI runtime, loaded and initialised. Functions are looked up by name, since the runtime's own
// table of them changes with its version.
class Runtime {
 public:
  // Throws Error, whose message says where to get the runtime.
  explicit Runtime(const Log& log);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  template <typename Signature>
  Signature* find(const char* name) const {
    return reinterpret_cast<Signature*>(require(name));
  }

 private:
  SharedLibrary::Function require(const char* name) const;

  SharedLibrary library_;
  void (*destroy_)();
};

}  // namespace framewire::ndi
