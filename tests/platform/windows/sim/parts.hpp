#pragma once

#include <d3d11.h>

#include "platform/windows/sim/machine.hpp"

// What the parts of the simulation offer one another.
namespace framewire::sim {

void hook_desktop(Hooks& hooks);
void hook_direct3d(Hooks& hooks);
void hook_dispatcher(Hooks& hooks);
void hook_dxgi(Hooks& hooks);
void hook_process(Hooks& hooks);
void hook_wgc(Hooks& hooks);

HMONITOR handle_of(const Monitor& monitor);
std::wstring name_of(const Monitor& monitor);
// As the calling thread's DPI awareness lets it see them.
RECT coordinates_of(const Monitor& monitor);
bool is_dpi_aware();
bool is_on_input_desktop();

// The window through which this thread's DispatcherQueue gets its work; null if it has no queue.
HWND dispatcher_of_this_thread();
// The work is lost unless that thread dispatches its messages.
void dispatch(HWND dispatcher, std::function<void()> work);

// How long an ordinary wait with this timeout lasts.
Duration rounded_to_tick(Duration timeout);

struct Adapter {
  int index = 0;
};

struct Device {
  int adapter = 0;
  std::size_t removals_before = 0;
  win32::Owned<HANDLE> thread;
  int unread_copies = 0;
  int flushes = 0;
  int compute_shaders = 0;

  HRESULT removal() const;
};

std::shared_ptr<Device> device_of(ID3D11Device* device);

// A texture that shows `picture` in its corner and rubbish around it. Shaders cannot read it.
// SDR white is at `white` in a linear one, and an 8-bit one clips that as Windows does.
ComPtr<ID3D11Texture2D> make_surface(ID3D11Device* device, ImageView picture, Size size, DXGI_FORMAT format,
                                     float white);
// From now on, copying from it is a breach.
void forbid(ID3D11Texture2D* surface, const std::string& why);

inline float white_of(const Monitor& monitor) {
  return monitor.sdr_white_level != 0 ? static_cast<float>(monitor.sdr_white_level) / 1000 : 1;
}

HRESULT duplicate(const Monitor& monitor, IUnknown* device, bool accepts_linear,
                  IDXGIOutputDuplication** out);

}  // namespace framewire::sim
