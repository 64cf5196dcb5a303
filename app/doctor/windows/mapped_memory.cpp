#include "app/doctor/windows/mapped_memory.hpp"

#include "framewire/error.hpp"
#include "os/timer.hpp"

namespace framewire::app {
namespace {

constexpr Size kPictureSize{1920, 1080};
constexpr int kReadRounds = 5;

// Sleeps until the queued copy into the staging texture is done.
ImageView map_when_ready(win32::Gpu& gpu, ID3D11Texture2D* staging, D3D11_MAP access) {
  gpu.flush();
  for (const TimePoint deadline = Clock::now() + 10s; Clock::now() < deadline;
       sleep_until(Clock::now() + 1ms)) {
    D3D11_MAPPED_SUBRESOURCE map{};
    const HRESULT result = gpu.context().Map(staging, 0, access, D3D11_MAP_FLAG_DO_NOT_WAIT, &map);
    if (result == DXGI_ERROR_WAS_STILL_DRAWING) continue;
    gpu.check("Map", result);
    return {static_cast<const Pixel*>(map.pData), static_cast<std::ptrdiff_t>(map.RowPitch / sizeof(Pixel)),
            kPictureSize};
  }
  throw Error("the GPU did not finish a copy");
}

}  // namespace

double mapped_read_gb_per_s(win32::Gpu& gpu, D3D11_MAP access) {
  const auto picture = gpu.make_texture({kPictureSize}, D3D11_BIND_SHADER_RESOURCE);
  D3D11_TEXTURE2D_DESC description{};
  picture->GetDesc(&description);
  description.Usage = D3D11_USAGE_STAGING;
  description.BindFlags = 0;
  description.CPUAccessFlags =
      D3D11_CPU_ACCESS_READ | (access == D3D11_MAP_READ ? 0 : D3D11_CPU_ACCESS_WRITE);
  win32::ComPtr<ID3D11Texture2D> staging;
  gpu.check("CreateTexture2D", gpu.device()->CreateTexture2D(&description, nullptr, &staging));

  Image copy(kPictureSize);
  Duration fastest = Duration::max();
  for (int round = 0; round < kReadRounds; ++round) {
    gpu.copy(picture.Get(), rect_of(kPictureSize), staging.Get());
    const ImageView mapped = map_when_ready(gpu, staging.Get(), access);
    const TimePoint start = Clock::now();
    copy_pixels(mapped, copy.view());
    fastest = std::min(fastest, Clock::now() - start);
    gpu.context().Unmap(staging.Get(), 0);
  }
  return static_cast<double>(area(kPictureSize)) * sizeof(Pixel) / to_seconds(fastest) / 1e9;
}

}  // namespace framewire::app
