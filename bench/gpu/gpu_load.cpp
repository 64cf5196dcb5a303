// Keeps the first GPU full, as a GPU-bound game does: the next batch of work is queued while the last batch
// runs. The work is framewire's own passes on 4K noise. The program prints a line once the work has begun,
// and runs until it is killed.

#include <fmt/format.h>

#include <cstdio>
#include <random>
#include <thread>

#include "platform/windows/common/failure.hpp"
#include "platform/windows/d3d/compute/tile_passes.hpp"

namespace framewire::win32 {
namespace {

constexpr Size kLoadSize{3840, 2160};
constexpr int kRoundsPerBatch = 12;

RenderTexture make_noise(const Gpu& gpu, unsigned seed) {
  Image noise(kLoadSize);
  std::mt19937 random(seed);
  for_each_point(rect_of(kLoadSize), [&](Point point) { *noise.view().at(point) = random(); });
  RenderTexture texture(gpu, {kLoadSize});
  gpu.upload(noise.view(), texture.texture.Get(), {});
  return texture;
}

[[noreturn]] void fill_gpu() {
  ComPtr<IDXGIFactory1> factory;
  ComPtr<IDXGIAdapter1> adapter;
  check("CreateDXGIFactory1", CreateDXGIFactory1(IID_PPV_ARGS(&factory)));
  check("EnumAdapters1", factory->EnumAdapters1(0, &adapter));
  Gpu gpu(adapter.Get());
  while (gpu.compute_shaders() == nullptr) std::this_thread::sleep_for(10ms);

  const std::array pictures{make_noise(gpu, 1), make_noise(gpu, 2)};
  const AnalysisRequest request{.motion_step = kFinestStep, .motion_area = rect_of(kLoadSize)};
  TilePasses passes(gpu, *gpu.compute_shaders(), kLoadSize);
  passes.expect_coded_length(0);
  Readout unread(gpu);
  Waiter waiter({});
  const Event* running = &gpu.flush();
  std::puts("running");
  std::fflush(stdout);
  while (true) {
    for (int round = 0; round < kRoundsPerBatch; ++round) {
      for (const RenderTexture& picture : pictures)
        passes.run(picture, cells_touched(rect_of(kLoadSize), kTileSide), request, unread);
    }
    const Event* queued = &gpu.flush();
    waiter.wait_for(*running, Clock::now() + 1min);
    running = queued;
  }
}

}  // namespace
}  // namespace framewire::win32

int main() try { framewire::win32::fill_gpu(); } catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
