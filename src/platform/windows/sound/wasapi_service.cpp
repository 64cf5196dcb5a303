#include "platform/windows/sound/wasapi_service.hpp"

#include <objbase.h>
#include <propsys.h>

#include "base/handle.hpp"
#include "os/windows/apartment.hpp"
#include "os/windows/com_memory.hpp"
#include "os/windows/wide.hpp"
#include "platform/windows/sound/audio_result.hpp"
#include "platform/windows/sound/process_loopback.hpp"
#include "platform/windows/sound/wasapi_source.hpp"

namespace framewire::win32 {
namespace {

// PKEY_Device_FriendlyName, which no library of MinGW's defines.
constexpr PROPERTYKEY kFriendlyName{
    {0xa45c254e, 0xdf1c, 0x4efd, {0x80, 0x20, 0x67, 0xd1, 0x46, 0xa8, 0x50, 0xe0}}, 14};

void clear_property(PROPVARIANT* value) { PropVariantClear(value); }

EDataFlow flow_of(SoundDeviceKind kind) { return kind == SoundDeviceKind::kOutput ? eRender : eCapture; }

std::string endpoint_id_of(IMMDevice& device) {
  wchar_t* id = nullptr;
  check_audio("GetId", device.GetId(&id));
  const win32::ComText owned(id);
  return narrowed(id);
}

// Returns an empty name if the device has none, as happens while its driver is being installed.
std::string friendly_name_of(IMMDevice& device) {
  ComPtr<IPropertyStore> properties;
  PROPVARIANT name{};
  if (FAILED(device.OpenPropertyStore(STGM_READ, put(properties))) ||
      FAILED(properties->GetValue(kFriendlyName, &name))) {
    return "";
  }
  const Handle<PROPVARIANT, clear_property> owned(&name);
  return name.vt == VT_LPWSTR && name.pwszVal ? narrowed(name.pwszVal) : "";
}

class WasapiService final : public SoundService {
 public:
  explicit WasapiService(std::stop_token stop) : stop_(std::move(stop)) {
    check_audio("CoCreateInstance", CoCreateInstance(__uuidof(MMDeviceEnumerator), nullptr, CLSCTX_ALL,
                                                     IID_PPV_ARGS(&enumerator_)));
  }

  std::vector<SoundDeviceInfo> devices() override {
    std::vector<SoundDeviceInfo> list;
    add_devices(SoundDeviceKind::kOutput, list);
    add_devices(SoundDeviceKind::kMicrophone, list);
    return list;
  }

  std::string default_id(SoundDeviceKind kind) override {
    ComPtr<IMMDevice> device;
    const HRESULT result = enumerator_->GetDefaultAudioEndpoint(flow_of(kind), eConsole, put(device));
    if (result == HRESULT_FROM_WIN32(ERROR_NOT_FOUND)) return "";
    check_audio("GetDefaultAudioEndpoint", result);
    return endpoint_id_of(*device.Get());
  }

  std::unique_ptr<SoundSource> open(const SoundDeviceInfo& wanted) override {
    ComPtr<IMMDevice> device;
    check_audio("GetDevice", enumerator_->GetDevice(widened(wanted.id).c_str(), put(device)));
    return open_wasapi_source(*device.Get(), wanted.kind, stop_);
  }

  void require_program_sound() override { require_process_loopback(stop_); }

  std::unique_ptr<SoundSource> open_program(Program& program) override {
    return open_process_loopback(program, stop_);
  }

 private:
  void add_devices(SoundDeviceKind kind, std::vector<SoundDeviceInfo>& list) {
    ComPtr<IMMDeviceCollection> active;
    check_audio("EnumAudioEndpoints",
                enumerator_->EnumAudioEndpoints(flow_of(kind), DEVICE_STATE_ACTIVE, put(active)));
    UINT count = 0;
    check_audio("GetCount", active->GetCount(&count));
    const std::string current_default = default_id(kind);
    for (UINT index = 0; index < count; ++index) {
      ComPtr<IMMDevice> device;
      check_audio("Item", active->Item(index, put(device)));
      const std::string id = endpoint_id_of(*device.Get());
      list.push_back({kind, id, friendly_name_of(*device.Get()), id == current_default});
    }
  }

  Apartment apartment_;
  std::stop_token stop_;
  ComPtr<IMMDeviceEnumerator> enumerator_;
};

}  // namespace

std::unique_ptr<SoundService> connect_to_wasapi(const std::stop_token& stop) {
  return std::make_unique<WasapiService>(stop);
}

}  // namespace framewire::win32
