#include "platform/windows/sound/audio_result.hpp"

#include <audioclient.h>
#include <fmt/format.h>

#include "framewire/error.hpp"

namespace framewire::win32 {
namespace {

std::string_view audio_problem_of(HRESULT result) {
  switch (result) {
    case AUDCLNT_E_DEVICE_INVALIDATED:
      return "the sound device was unplugged or changed";
    case AUDCLNT_E_DEVICE_IN_USE:
      return "another program has the sound device for itself; switch its exclusive mode off";
    case AUDCLNT_E_SERVICE_NOT_RUNNING:
      return "the Windows Audio service is not running";
    case E_ACCESSDENIED:
      return "Windows' privacy settings deny desktop apps the microphone";
    default:
      return "the sound device does not work";
  }
}

}  // namespace

void check_audio(std::string_view call, HRESULT result) {
  if (SUCCEEDED(result)) return;
  throw Error(
      fmt::format("{} ({}: {:#010x})", audio_problem_of(result), call, static_cast<std::uint32_t>(result)));
}

}  // namespace framewire::win32
