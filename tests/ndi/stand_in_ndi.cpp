// A library with the NDI runtime's file name and functions, and nothing behind them but the test.
#include "stand_in_ndi.hpp"

using framewire::test::NdiBehaviour;

namespace {

NdiBehaviour* behaviour = nullptr;

struct Settings {
  const char* name;
  const char* groups;
  bool clock_video;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void set_behaviour(NdiBehaviour* next) { behaviour = next; }

bool NDIlib_initialize() { return true; }
void NDIlib_destroy() {}
const char* NDIlib_version() { return "a stand-in"; }

NdiBehaviour* NDIlib_send_create(const Settings* settings) {
  return behaviour->create(settings->name, settings->clock_video) ? behaviour : nullptr;
}
void NDIlib_send_destroy(NdiBehaviour* sender) { sender->destroy(); }
void NDIlib_send_send_video_async_v2(NdiBehaviour* sender, const void* frame) { sender->send(frame); }
void NDIlib_send_send_audio_v3(NdiBehaviour* sender, const void* frame) { sender->send_audio(frame); }
int NDIlib_send_get_no_connections(NdiBehaviour* sender, std::uint32_t timeout_ms) {
  return sender->connections(timeout_ms);
}
bool NDIlib_send_get_tally(NdiBehaviour* sender, bool* flags, std::uint32_t /*timeout_ms*/) {
  flags[0] = sender->on_program();
  flags[1] = false;
  return true;
}
const char* const* NDIlib_send_get_source_name(NdiBehaviour* /*sender*/) {
  static constexpr const char* kSource[] = {"STAND-IN (source)", nullptr};
  return kSource;
}
}
// NOLINTEND(readability-identifier-naming)
