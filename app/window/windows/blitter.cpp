#include "app/window/blitter.hpp"

#include <SDL_syswm.h>
#include <dxgi.h>
#include <windows.h>
#include <wrl/client.h>

#include <algorithm>

namespace framewire::app {
namespace {

// GDI takes pixels from any memory.
class GdiBlitter final : public Blitter {
 public:
  explicit GdiBlitter(HDC context) : context_(context) {}

  bool put(ImageView picture, const Region& region, Point corner) override {
    return std::ranges::all_of(region, [&](Rect part) {
      // The bitmap holds just these rows, since GDI counts a source rectangle's rows from the bottom.
      BITMAPINFO rows{};
      rows.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                        .biWidth = static_cast<LONG>(picture.stride_px),
                        .biHeight = -part.height,
                        .biPlanes = 1,
                        .biBitCount = 32,
                        .biCompression = BI_RGB};
      return SetDIBitsToDevice(context_, corner.x + part.x, corner.y + part.y, part.width, part.height,
                               part.x, 0, 0, part.height, picture.row(part.y), &rows, DIB_RGB_COLORS) > 0;
    });
  }

 private:
  HDC context_;  // SDL's, which lasts as long as the window
};

}  // namespace

std::unique_ptr<Blitter> make_blitter(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (!SDL_GetWindowWMInfo(window, &info)) return std::make_unique<Blitter>();
  return std::make_unique<GdiBlitter>(info.info.win.hdc);
}

// Microsoft's own adapters draw in software, or for a remote desktop.
bool has_gpu(SDL_Window* /*window*/) {
  constexpr UINT kMicrosoft = 0x1414;
  Microsoft::WRL::ComPtr<IDXGIFactory1> factory;
  Microsoft::WRL::ComPtr<IDXGIAdapter> adapter;
  DXGI_ADAPTER_DESC description{};
  return GetSystemMetrics(SM_REMOTESESSION) == 0 && SUCCEEDED(CreateDXGIFactory1(IID_PPV_ARGS(&factory))) &&
         SUCCEEDED(factory->EnumAdapters(0, adapter.GetAddressOf())) &&
         SUCCEEDED(adapter->GetDesc(&description)) && description.VendorId != kMicrosoft;
}

}  // namespace framewire::app
