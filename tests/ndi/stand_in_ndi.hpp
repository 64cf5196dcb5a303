#pragma once

#include <cstdint>

namespace framewire::test {

// What the stand-in NDI library passes each call on to, so that the test itself can play the runtime.
class NdiBehaviour {
 public:
  virtual bool create(const char* name, bool clocked) = 0;
  virtual void destroy() = 0;
  // The bytes of an NDIlib_video_frame_v2_t, or null.
  virtual void send(const void* frame) = 0;
  // The bytes of an NDIlib_audio_frame_v3_t.
  virtual void send_audio(const void* frame) = 0;
  virtual int connections(std::uint32_t timeout_ms) = 0;
  virtual bool on_program() = 0;

 protected:
  ~NdiBehaviour() = default;
};

}  // namespace framewire::test
