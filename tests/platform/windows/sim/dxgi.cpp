// DXGI's factory, adapters and outputs. Like the real ones, they describe the moment of the factory's making.

#include <dxgi1_6.h>

#include <algorithm>

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

struct Snapshot {
  std::vector<Monitor> monitors;
  int layout = 0;
};

HRESULT make_output(const Monitor& monitor, IDXGIOutput** out) {
  const auto lock = machine().lock();
  std::vector<GUID> ids{__uuidof(IDXGIOutput), __uuidof(IDXGIOutput1)};
  if (machine().quirks.has_duplicate1)
    ids.insert(ids.end(), {__uuidof(IDXGIOutput5), __uuidof(IDXGIOutput6)});
  return Fake::make("output")
      .face(ids)
      .on(&IDXGIOutput::GetDesc,
          [monitor](DXGI_OUTPUT_DESC* description) {
            *description = {{}, coordinates_of(monitor), TRUE, {}, handle_of(monitor)};
            wcscpy(description->DeviceName, name_of(monitor).c_str());
            return S_OK;
          })
      .on(&IDXGIOutput6::GetDesc1,
          [monitor](DXGI_OUTPUT_DESC1* description) {
            description->ColorSpace = monitor.sdr_white_level != 0
                                          ? DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020
                                          : DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709;
            return S_OK;
          })
      .on(&IDXGIOutput1::DuplicateOutput,
          [monitor](IUnknown* device, IDXGIOutputDuplication** result) {
            return duplicate(monitor, device, false, result);
          })
      .on(&IDXGIOutput5::DuplicateOutput1,
          [monitor](IUnknown* device, UINT flags, UINT count, const DXGI_FORMAT* formats,
                    IDXGIOutputDuplication** result) {
            const auto lists = [&](DXGI_FORMAT format) {
              return std::count(formats, formats + count, format) > 0;
            };
            if (flags != 0 || !lists(DXGI_FORMAT_B8G8R8A8_UNORM)) breach("DuplicateOutput1's arguments");
            if (!is_dpi_aware()) return DXGI_ERROR_UNSUPPORTED;
            return duplicate(monitor, device, lists(DXGI_FORMAT_R16G16B16A16_FLOAT), result);
          })
      .give(out);
}

HRESULT make_adapter(const Snapshot& snapshot, int adapter, IDXGIAdapter1** out) {
  std::vector<Monitor> own = snapshot.monitors;
  if (std::ranges::none_of(own, [&](const Monitor& each) { return each.adapter >= adapter; })) {
    return DXGI_ERROR_NOT_FOUND;
  }
  std::erase_if(own, [&](const Monitor& each) { return each.adapter != adapter; });
  return Fake::make("adapter", std::make_shared<Adapter>(Adapter{adapter}))
      .face({__uuidof(IDXGIAdapter), __uuidof(IDXGIAdapter1)})
      .on(&IDXGIAdapter::GetDesc,
          [](DXGI_ADAPTER_DESC* description) {
            const auto lock = machine().lock();
            *description = {};
            if (machine().compute.basic_render_driver) *description = {.VendorId = 0x1414, .DeviceId = 0x8c};
            return S_OK;
          })
      .on(&IDXGIAdapter::EnumOutputs,
          [own](UINT index, IDXGIOutput** output) {
            return index < own.size() ? make_output(own[index], output) : DXGI_ERROR_NOT_FOUND;
          })
      .give(out);
}

HRESULT make_factory(const GUID& /*id*/, void** out) {
  const auto lock = machine().lock();
  const Snapshot snapshot{machine().quirks.display_asleep ? std::vector<Monitor>() : machine().monitors,
                          machine().layout};
  return Fake::make("factory")
      .face({__uuidof(IDXGIFactory1)})
      .on(&IDXGIFactory1::EnumAdapters1,
          [snapshot](UINT index, IDXGIAdapter1** adapter) {
            return make_adapter(snapshot, int(index), adapter);
          })
      .on(&IDXGIFactory1::IsCurrent,
          [snapshot]() -> BOOL {
            const auto held = machine().lock();
            return machine().layout == snapshot.layout;
          })
      .give(out);
}

}  // namespace

void hook_dxgi(Hooks& hooks) { hooks.add("CreateDXGIFactory1", make_factory); }

}  // namespace framewire::sim
