#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "capture/backend.hpp"
#include "platform/windows/common/target_memory.hpp"
#include "platform/windows/d3d/screen.hpp"

namespace framewire::win32 {

// A monitor as DXGI knew it at one moment.
struct Output {
  MonitorInfo info;
  HMONITOR monitor = nullptr;
  std::wstring device_name;
  bool hdr = false;
  float white_level = 1;

  ComPtr<IDXGIFactory1> factory;
  UINT adapter_index = 0;
  ComPtr<IDXGIAdapter1> adapter;
  ComPtr<IDXGIOutput> dxgi;

  // Throws if monitors have come, gone or moved. The check is quick.
  void check_layout() const;
  // Throws if anything in the description has gone out of date.
  void check_current() const;
};

std::vector<MonitorInfo> monitors_of(const std::vector<Output>& outputs);

// The outputs of every adapter, and a device for each adapter in use. A device is kept for as long as it
// works, because making one takes long enough to show as a hiccup in another backend's stream.
class Displays {
 public:
  using OpenScreen = std::function<std::unique_ptr<Screen>(const Output&, const std::shared_ptr<Gpu>&)>;

  // Returns the outputs in the order of their numbers. Throws if there are none.
  std::vector<Output> outputs();
  // Returns a device on the output's own adapter, since duplication works on no other.
  std::shared_ptr<Gpu> gpu_for(const Output& output);

  // One source for the monitors that the request asks for, whichever adapters they are on.
  std::unique_ptr<Source> open_monitors(const SourceRequest& request, TargetMemory& memory,
                                        const OpenScreen& open_screen);

 private:
  void refresh();

  ComPtr<IDXGIFactory1> factory_;
  std::map<UINT, std::shared_ptr<Gpu>> gpus_;
  std::vector<std::shared_ptr<Gpu>> outdated_;  // until there is a new device to take them over
};

}  // namespace framewire::win32
