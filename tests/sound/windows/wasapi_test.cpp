// WASAPI behind a simulation, since Wine has no loopback and loses no devices.
#include <audioclient.h>
#include <mmdeviceapi.h>

#include <algorithm>
#include <thread>

#include "capture/windows/sim/machine.hpp"
#include "framewire/capture.hpp"
#include "sound/signals.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using sim::Fake;

constexpr const char* kDeviceIds[] = {"speakers", "headphones"};

// Two outputs, of which the first plays the chord and the second nothing.
struct Outputs {
  std::atomic<int> default_index = 0;
  std::atomic<bool> unplugged = false;
  std::atomic<bool> gives_packets = true;
  std::atomic<int> loopbacks = 0;  // that run
  std::atomic<int> players = 0;
};

Outputs& outputs() {
  static Outputs all;
  return all;
}

struct Stream {
  int device = 0;
  bool is_loopback = false;
  bool runs = false;
  TimePoint start = Clock::now();
  SoundDuration given{};
  Samples packet;

  bool has_packet() {
    const SoundDuration elapsed = to_sound_time(Clock::now()) - to_sound_time(start);
    if (!outputs().gives_packets || outputs().players == 0) given = elapsed;
    return runs && given + kSoundPeriod <= elapsed;
  }
  HRESULT set_running(bool now) {
    (is_loopback ? outputs().loopbacks : outputs().players) += int{now} - int{runs};
    runs = now;
    return S_OK;
  }
};

HRESULT make_packets(const std::shared_ptr<Stream>& stream, void** out) {
  return Fake::make("packets")
      .face({__uuidof(IAudioCaptureClient)})
      .on(&IAudioCaptureClient::GetNextPacketSize,
          [stream](UINT32* count) -> HRESULT {
            *count = stream->has_packet() ? kSoundPeriod.count() : 0;
            return outputs().unplugged ? AUDCLNT_E_DEVICE_INVALIDATED : S_OK;
          })
      .on(&IAudioCaptureClient::GetBuffer,
          [stream](BYTE** data, UINT32* count, DWORD* flags, UINT64* /*position*/,
                   UINT64* counter) -> HRESULT {
            // A silent packet holds rubbish, and so does a stamp that is marked as wrong.
            stream->packet = chord(stream->given, kSoundPeriod);
            *data = reinterpret_cast<BYTE*>(stream->packet.data());
            *count = stream->packet.size();
            *flags =
                AUDCLNT_BUFFERFLAGS_TIMESTAMP_ERROR | (stream->device == 0 ? 0 : AUDCLNT_BUFFERFLAGS_SILENT);
            *counter = 1;
            return S_OK;
          })
      .on(&IAudioCaptureClient::ReleaseBuffer,
          [stream](UINT32 count) -> HRESULT {
            stream->given += SoundDuration(count);
            return S_OK;
          })
      .give(out);
}

HRESULT make_client(int device, void** out) {
  const auto stream = std::make_shared<Stream>(Stream{.device = device});
  return Fake::make("client")
      .face({__uuidof(IAudioClient)})
      .on(&IAudioClient::Initialize,
          [stream](AUDCLNT_SHAREMODE mode, DWORD flags, REFERENCE_TIME, REFERENCE_TIME period,
                   const WAVEFORMATEX*, const GUID*) -> HRESULT {
            stream->is_loopback = (flags & AUDCLNT_STREAMFLAGS_LOOPBACK) != 0;
            if (mode != AUDCLNT_SHAREMODE_SHARED || period != 0) return E_INVALIDARG;
            // The device has another format than any that is asked for.
            return (flags & AUDCLNT_STREAMFLAGS_AUTOCONVERTPCM) != 0 ? S_OK : AUDCLNT_E_UNSUPPORTED_FORMAT;
          })
      // As before Windows 10 1703, it is never set.
      .on(&IAudioClient::SetEventHandle, [](HANDLE) -> HRESULT { return S_OK; })
      .on(&IAudioClient::GetService,
          [stream](const GUID&, void** service) -> HRESULT {
            return stream->is_loopback ? make_packets(stream, service) : AUDCLNT_E_WRONG_ENDPOINT_TYPE;
          })
      .on(&IAudioClient::Start, [stream]() -> HRESULT { return stream->set_running(true); })
      .on(&IAudioClient::Stop, [stream]() -> HRESULT { return stream->set_running(false); })
      .give(out);
}

HRESULT make_device(int index, IMMDevice** out) {
  if (outputs().unplugged) return HRESULT_FROM_WIN32(ERROR_NOT_FOUND);
  return Fake::make("endpoint")
      .face({__uuidof(IMMDevice)})
      .on(&IMMDevice::GetId,
          [index](wchar_t** id) -> HRESULT {
            const std::string_view text = kDeviceIds[index];
            *id = static_cast<wchar_t*>(CoTaskMemAlloc((text.size() + 1) * sizeof(wchar_t)));
            *std::ranges::copy(text, *id).out = 0;
            return S_OK;
          })
      .on(&IMMDevice::OpenPropertyStore, [](DWORD, IPropertyStore**) -> HRESULT { return E_FAIL; })
      .on(&IMMDevice::Activate,
          [index](const GUID&, DWORD, PROPVARIANT*, void** client) -> HRESULT {
            return make_client(index, client);
          })
      .give(out);
}

HRESULT make_collection(UINT size, IMMDeviceCollection** out) {
  return Fake::make("endpoints")
      .face({__uuidof(IMMDeviceCollection)})
      .on(&IMMDeviceCollection::GetCount,
          [size](UINT* count) -> HRESULT {
            *count = size;
            return S_OK;
          })
      .on(&IMMDeviceCollection::Item,
          [](UINT index, IMMDevice** device) -> HRESULT {
            return make_device(static_cast<int>(index), device);
          })
      .give(out);
}

HRESULT make_enumerator(const GUID& /*kind*/, IUnknown* /*outer*/, DWORD /*context*/, const GUID& /*id*/,
                        void** out) {
  return Fake::make("enumerator")
      .face({__uuidof(IMMDeviceEnumerator)})
      .on(&IMMDeviceEnumerator::EnumAudioEndpoints,
          [](EDataFlow flow, DWORD, IMMDeviceCollection** list) -> HRESULT {
            return make_collection(flow == eRender && !outputs().unplugged ? 2 : 0, list);
          })
      .on(&IMMDeviceEnumerator::GetDefaultAudioEndpoint,
          [](EDataFlow flow, ERole, IMMDevice** device) -> HRESULT {
            return flow == eRender ? make_device(outputs().default_index, device)
                                   : HRESULT_FROM_WIN32(ERROR_NOT_FOUND);
          })
      .on(&IMMDeviceEnumerator::GetDevice,
          [](const wchar_t* id, IMMDevice** device) -> HRESULT {
            return make_device(id[0] == L's' ? 0 : 1, device);
          })
      .give(out);
}

TEST(SimulatedWasapi, LoopbackRidesOutSilenceANewDefaultAndALostDevice) {
  const sim::Machine machine({sim::Monitor{.area = {0, 0, 64, 64}}});
  sim::Hooks hooks;
  hooks.add("CoCreateInstance", make_enumerator);
  {
    const Capture capture({.backend = "gdi", .sound = ""});
    EXPECT_EQ(outputs().loopbacks, 0);
    std::optional<SoundReader> reader(capture);
    EXPECT_TRUE(comes_to_hear(*reader, is_chord));

    const auto is_silent_while = [&](auto& setting, auto value) {
      const auto before = setting.exchange(value);
      EXPECT_TRUE(comes_to_hear(*reader, is_silence));
      EXPECT_EQ(capture.sound_status().problem.empty(), !outputs().unplugged);
      setting = before;
      return comes_to_hear(*reader, is_chord);
    };
    EXPECT_TRUE(is_silent_while(outputs().gives_packets, false));
    EXPECT_TRUE(is_silent_while(outputs().default_index, 1));
    EXPECT_TRUE(is_silent_while(outputs().unplugged, true));
    EXPECT_EQ(capture.sound_status().problem, "");

    reader.reset();
    EXPECT_TRUE(wait_until([] { return outputs().loopbacks == 0 && outputs().players == 0; }));
  }
  EXPECT_EQ(Fake::census(), std::vector<std::string>{});
  EXPECT_EQ(machine.breaches(), std::vector<std::string>{});
}

}  // namespace
}  // namespace framewire::test
