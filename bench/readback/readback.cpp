// Times bringing 144 frames a second from the GPU to the CPU, framewire's way and the usual way.
//
// usage: readback_bench [FRAMES [ROUNDS]]
//
// A texture that the GPU repaints stands in for the desktop. The CPU time is the whole process's, drivers'
// threads included, and each frame's pixels are checked. The exit code is 1 if a target is missed.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <functional>

#include "base/text.hpp"
#include "os/windows/wide.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/d3d/gpu_source.hpp"
#include "platform/windows/d3d/shader_pass.hpp"

namespace framewire::win32 {
namespace {

constexpr double kRefreshHz = 144;
constexpr int kWarmUpFrames = 30;

struct Case {
  const char* name;
  Size size;
  Size change;
  double scale;
  double target_ratio;  // 0 if the case has no target
};

constexpr Case kCases[] = {{"1080p, all changing", {1920, 1080}, {1920, 1080}, 1, 1.0 / 2},
                           {"4K, all changing", {3840, 2160}, {3840, 2160}, 1, 1.0 / 3},
                           {"4K, 256x256 changing", {3840, 2160}, {256, 256}, 1, 1.0 / 8},
                           {"4K, all changing, sent at 1080p", {3840, 2160}, {3840, 2160}, 0.5, 0}};

// Presents a frame at each refresh, as Desktop Duplication would.
class PaintedScreen : public Screen {
 public:
  PaintedScreen(const Gpu& gpu, const Case& which)
      : gpu_(gpu), desktop_(gpu, {which.size}), brush_(gpu, {which.change}) {}

  bool poll(Waiter& waiter, TimePoint deadline, const Use& use) override {
    waiter.sleep_until(std::min(deadline, due_));
    const TimePoint now = Clock::now();
    if (now < due_) return false;
    due_ = std::max(due_ + from_seconds(1 / kRefreshHz), now);
    shade_ = shade_ % 255 + 1;
    const float colour[] = {0, 0, static_cast<float>(shade_) / 255, 1};
    const Rect changed = rect_of(brush_.shape.size);
    gpu_.context().ClearRenderTargetView(brush_.as_target.Get(), colour);
    gpu_.copy(brush_.texture.Get(), changed, desktop_.texture.Get());
    presents_[shade_] = now;
    use({.texture = desktop_.texture.Get(), .size = desktop_.shape.size, .damage = changed, .time = now});
    return true;
  }
  Cursor cursor() override { return {}; }
  void check() override {}
  std::string_view wait_method() const override { return "timer"; }

  // Returns when the picture was presented. The picture's colour tells which frame it is.
  TimePoint present_of(ImageView picture, double scale) const {
    const Size changed = brush_.shape.size;
    const Point last{static_cast<int>(changed.width * scale) - 1,
                     static_cast<int>(changed.height * scale) - 1};
    const Pixel shade = *picture.at({}) & kColourMask;
    if (shade == 0 || shade > 255 || (*picture.at(last) & kColourMask) != shade)
      throw Error("a frame is wrong");
    return presents_[shade];
  }

 private:
  const Gpu& gpu_;
  RenderTexture desktop_;
  RenderTexture brush_;
  TimePoint due_;
  int shade_ = 0;
  std::array<TimePoint, 256> presents_;
};

struct Result {
  double fps = 0;
  double cpu_ms = 0;      // for each frame
  double latency_ms = 0;  // the median, from the present to having the pixels
};

double process_cpu_ms() {
  FILETIME unused{};
  FILETIME times[2]{};
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &times[0], &times[1]);
  double ticks = 0;
  for (const FILETIME time : times) ticks += time.dwHighDateTime * 0x1p32 + time.dwLowDateTime;
  return ticks / 10'000;
}

// `get_frame` gives the time at which its frame was presented.
Result measure(int frames, const std::function<TimePoint()>& get_frame) {
  for (int frame = 0; frame < kWarmUpFrames; ++frame) get_frame();
  std::vector<Duration> latencies;
  const TimePoint start = Clock::now();
  const double cpu_start_ms = process_cpu_ms();
  for (TimePoint previous; std::ssize(latencies) < frames;) {
    const TimePoint presented = get_frame();
    if (presented <= std::exchange(previous, presented)) throw Error("a frame is out of date");
    latencies.push_back(Clock::now() - presented);
  }
  std::ranges::sort(latencies);
  return {frames / to_seconds(Clock::now() - start), (process_cpu_ms() - cpu_start_ms) / frames,
          to_ms(latencies[frames / 2])};
}

// Runs all of framewire's code behind Desktop Duplication. The previous frame is held, as in the pipeline.
Result measure_framewire(const std::shared_ptr<Gpu>& gpu, const Case& which, int frames) {
  auto owned = std::make_unique<PaintedScreen>(*gpu, which);
  const PaintedScreen& screen = *owned;
  GpuScene scene{.gpu = gpu, .area = rect_of(which.size), .refresh_hz = kRefreshHz};
  scene.screens.push_back({std::move(owned), rect_of(which.size)});
  const auto source = make_gpu_source({.options = {.scale = which.scale}}, std::move(scene));
  std::optional<Grab> held;
  return measure(frames, [&] {
    held = source->next(kNever);
    return screen.present_of(held->pixels, which.scale);
  });
}

// Copies the whole frame into a staging texture, blocks in Map, and copies to the caller. Nothing is scaled.
// The usual way makes a new texture for each frame; keeping one texture is the obvious improvement.
Result measure_blocking(const Gpu& gpu, const Case& which, int frames, bool keeps_texture) {
  PaintedScreen screen(gpu, which);
  Waiter waiter({});
  Image callers(which.size);
  ComPtr<ID3D11Texture2D> staging;
  const auto read_back = [&](const Surface& surface) {
    D3D11_TEXTURE2D_DESC description{};
    surface.texture->GetDesc(&description);
    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    if (!staging) check("CreateTexture2D", gpu.device()->CreateTexture2D(&description, nullptr, &staging));
    gpu.context().CopyResource(staging.Get(), surface.texture);
    D3D11_MAPPED_SUBRESOURCE map{};
    check("Map", gpu.context().Map(staging.Get(), 0, D3D11_MAP_READ, 0, &map));
    copy_pixels({static_cast<const Pixel*>(map.pData), map.RowPitch / 4, which.size}, callers.view());
    gpu.context().Unmap(staging.Get(), 0);
    if (!keeps_texture) staging = nullptr;
  };
  return measure(frames, [&] {
    screen.poll(waiter, kNever, read_back);
    return screen.present_of(callers.view(), 1);
  });
}

Result median_by_cpu(std::vector<Result> results) {
  std::ranges::sort(results, {}, &Result::cpu_ms);
  return results[results.size() / 2];
}

// Prints the case's rows, and returns whether the case meets its target.
bool run_case(const std::shared_ptr<Gpu>& gpu, const Case& which, int frames, int rounds) {
  std::vector<Result> usual_rounds;
  std::vector<Result> keeping_rounds;
  std::vector<Result> our_rounds;
  for (int round = 0; round < rounds; ++round) {
    usual_rounds.push_back(measure_blocking(*gpu, which, frames, false));
    keeping_rounds.push_back(measure_blocking(*gpu, which, frames, true));
    our_rounds.push_back(measure_framewire(gpu, which, frames));
  }
  const Result usual = median_by_cpu(usual_rounds);
  const Result ours = median_by_cpu(our_rounds);
  const auto print = [&](std::string_view way, const Result& result, std::string_view target) {
    fmt::print("| {} | {} | {:.1f} | {:.2f} | {:.2f} | {:.3f} | {} |\n", which.name, way, result.fps,
               result.cpu_ms, result.latency_ms, result.cpu_ms / usual.cpu_ms, target);
    std::fflush(stdout);
  };
  const bool met = ours.cpu_ms <= which.target_ratio * usual.cpu_ms && ours.fps >= 0.99 * kRefreshHz;
  print("usual", usual, "");
  print("one kept texture", median_by_cpu(keeping_rounds), "");
  print("framewire", ours,
        which.target_ratio == 0 ? "" : fmt::format("{:.3f}, {}", which.target_ratio, met ? "met" : "missed"));
  return met || which.target_ratio == 0;
}

bool run(int frames, int rounds) {
  ComPtr<IDXGIFactory1> factory;
  ComPtr<IDXGIAdapter1> adapter;
  DXGI_ADAPTER_DESC1 description{};
  check("CreateDXGIFactory1", CreateDXGIFactory1(IID_PPV_ARGS(&factory)));
  check("EnumAdapters1", factory->EnumAdapters1(0, &adapter));
  check("GetDesc1", adapter->GetDesc1(&description));
  const auto gpu = std::make_shared<Gpu>(adapter.Get());
  fmt::print("{}, waiting by {}; the median of {} rounds of {} frames\n\n", narrowed(description.Description),
             gpu->wait_method(), rounds, frames);
  fmt::print(
      "| Case | Way | fps | CPU ms a frame | Latency ms | CPU ratio | Target "
      "|\n|---|---|---|---|---|---|---|\n");

  bool all_met = true;
  for (const Case& which : kCases) all_met &= run_case(gpu, which, frames, rounds);
  return all_met;
}

}  // namespace
}  // namespace framewire::win32

int main(int count, char** arguments) try {
  using framewire::parse_integer;
  const int frames = count > 1 ? parse_integer<int>(arguments[1]).value_or(0) : 720;
  const int rounds = count > 2 ? parse_integer<int>(arguments[2]).value_or(0) : 3;
  if (count > 3 || frames < 1 || rounds < 1)
    throw framewire::UsageError("usage: readback_bench [FRAMES [ROUNDS]]");
  return framewire::win32::run(frames, rounds) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
