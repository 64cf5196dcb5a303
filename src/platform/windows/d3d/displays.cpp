#include "platform/windows/d3d/displays.hpp"

#include <dxgi1_6.h>

#include <algorithm>

#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/d3d/damage_repair.hpp"
#include "platform/windows/d3d/gpu_source.hpp"
#include "platform/windows/d3d/mosaic.hpp"

namespace framewire::win32 {
namespace {

// A linear texture alone does not mean HDR: wide-gamut SDR has one too, with white at 1.
bool is_hdr(const ComPtr<IDXGIOutput>& output) {
  const auto output6 = query<IDXGIOutput6>(output);
  DXGI_OUTPUT_DESC1 description{};
  return output6 && output6->GetDesc1(&description) == S_OK &&
         description.ColorSpace == DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020;
}

// Fills in the output's description. Returns false for an output that shows no part of the desktop.
bool describe(Output& output) {
  DXGI_OUTPUT_DESC description{};
  if (output.dxgi->GetDesc(&description) != S_OK || !description.AttachedToDesktop) return false;
  output.info = describe_monitor(description.DeviceName, to_rect(description.DesktopCoordinates));
  output.monitor = description.Monitor;
  output.device_name = description.DeviceName;
  output.hdr = is_hdr(output.dxgi);
  output.white_level = output.hdr ? sdr_white_level(description.DeviceName) : 1;
  return true;
}

}  // namespace

void Output::check_layout() const {
  if (!factory->IsCurrent()) throw monitors_changed();
}

void Output::check_current() const {
  check_layout();
  if (refresh_hz_of(device_name.c_str()) != info.refresh_hz) throw monitors_changed();
  if (hdr && sdr_white_level(device_name.c_str()) != white_level) {
    throw SourceFailure(Kind::kLost, "the SDR content brightness changed; capture restarts by itself");
  }
}

std::vector<MonitorInfo> monitors_of(const std::vector<Output>& outputs) {
  std::vector<MonitorInfo> monitors;
  for (const Output& output : outputs) monitors.push_back(output.info);
  return monitors;
}

// A factory goes on listing the adapters and outputs of the moment when it was made.
void Displays::refresh() {
  const bool any_removed =
      std::ranges::any_of(gpus_, [](const auto& entry) { return entry.second->removed(); });
  if (factory_ && factory_->IsCurrent() && !any_removed) return;
  for (auto& [adapter_index, gpu] : std::exchange(gpus_, {})) outdated_.push_back(std::move(gpu));
  factory_ = nullptr;
  check("CreateDXGIFactory1", CreateDXGIFactory1(IID_PPV_ARGS(&factory_)));
}

std::vector<Output> Displays::outputs() {
  const PhysicalPixels physical;
  refresh();
  std::vector<Output> found;
  for (Output each{.factory = factory_};
       factory_->EnumAdapters1(each.adapter_index, put(each.adapter)) == S_OK; ++each.adapter_index) {
    for (UINT index = 0; each.adapter->EnumOutputs(index, put(each.dxgi)) == S_OK; ++index) {
      if (describe(each)) found.push_back(each);
    }
  }
  if (found.empty()) {
    factory_ = nullptr;
    throw SourceFailure(Kind::kUnavailable, "no GPU has a monitor; connect one, or a dummy plug");
  }
  std::ranges::sort(found, numbered_before, &Output::info);
  return found;
}

std::shared_ptr<Gpu> Displays::gpu_for(const Output& output) {
  if (const auto found = gpus_.find(output.adapter_index); found != gpus_.end()) return found->second;
  const auto gpu = std::make_shared<Gpu>(output.adapter.Get());
  for (auto& old : std::exchange(outdated_, {})) gpu->take_over_from(std::move(old));
  return gpus_[output.adapter_index] = gpu;
}

std::unique_ptr<Source> Displays::open_monitors(const SourceRequest& request, TargetMemory& memory,
                                                const OpenScreen& open_screen) {
  const std::vector<Output> all = outputs();
  const DesktopArea selected = memory.area(monitors_of(all), request.options);
  std::map<UINT, GpuScene> scenes;
  for (const std::size_t index : selected.monitors) {
    const Output& output = all[index];
    GpuScene& scene = scenes[output.adapter_index];
    scene.gpu = gpu_for(output);
    scene.screens.push_back(
        {with_damage_repair(open_screen(output, scene.gpu), scene.gpu), output.info.area});
    scene.area = selected.area;
    scene.refresh_hz = selected.refresh_hz;
  }
  if (scenes.size() == 1) return make_gpu_source(request, std::move(scenes.begin()->second));

  std::vector<GpuScene> parts;
  for (auto& [adapter_index, scene] : scenes) parts.push_back(std::move(scene));
  return make_mosaic(request, selected.area, std::move(parts));
}

}  // namespace framewire::win32
