// A d3d11.dll to put beside the unmodified program, with DXVK's as d3d11_dxvk.dll. This DLL adds a Desktop
// Duplication that plays a film at 144 Hz and reports each frame as all changed. The frames are kept on the
// GPU, so playing the film costs the process next to nothing.
//
// FILM_FOLDER holds film-0.ppm and so on, which play forwards and backwards. FILM_REPEATS says how often each
// frame is mirrored across and down, so 2 makes 4K of 1080p. With FILM_GLYPH set, only one glyph changes.

#include <d3d11.h>
#include <dxgi1_5.h>
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "image/image.hpp"
#include "platform/windows/sim/com.hpp"

namespace framewire::sim {

void breach(const std::string& what) {
  fmt::print(stderr, "{}\n", what);
  std::abort();
}

namespace {

constexpr Duration kRefreshPeriod = std::chrono::nanoseconds(1s) / 144;
constexpr Size kFilmSize{1920, 1080};
constexpr Rect kGlyph{603, 414, 9, 18};

int there_and_back(std::int64_t step, int last) {
  return last - std::abs(static_cast<int>(step % (2 * last)) - last);
}

Size screen_size() {
  const int repeats = std::stoi(std::getenv("FILM_REPEATS"));
  return {repeats * kFilmSize.width, repeats * kFilmSize.height};
}

bool load_frame(int number, MutableImageView screen) {
  std::ifstream file(fmt::format("{}/film-{}.ppm", std::getenv("FILM_FOLDER"), number), std::ios::binary);
  std::vector<std::uint8_t> rgb(3 * area(kFilmSize));
  file.seekg(-std::ssize(rgb), std::ios::end).read(reinterpret_cast<char*>(rgb.data()), std::ssize(rgb));
  if (!file) return false;
  for_each_point(screen.bounds(), [&](Point point) {
    const int x = there_and_back(point.x, kFilmSize.width - 1);
    const int y = there_and_back(point.y, kFilmSize.height - 1);
    const std::uint8_t* colour = &rgb[3 * (std::size_t{kFilmSize.width} * y + x)];
    *screen.at(point) = kOpaque | colour[0] << 16 | colour[1] << 8 | colour[2];
  });
  return true;
}

void draw_glyph(int number, MutableImageView screen) {
  for_each_point(kGlyph, [&](Point point) {
    *screen.at(point) = (point.x * 3 + point.y + number) % 5 < 2 ? kOpaque : kOpaque | kColourMask;
  });
}

using Film = std::vector<ComPtr<ID3D11Texture2D>>;

Film upload_film(ID3D11Device& device) {
  constexpr int kGlyphFrames = 5;
  const bool glyph = std::getenv("FILM_GLYPH") != nullptr;
  Image screen(screen_size());
  Film film;
  for (int number = 0; !(glyph && number == kGlyphFrames) && load_frame(glyph ? 0 : number, screen.view());
       ++number) {
    if (glyph) draw_glyph(number, screen.view());
    const D3D11_TEXTURE2D_DESC description{
        .Width = UINT(screen.size().width),
        .Height = UINT(screen.size().height),
        .MipLevels = 1,
        .ArraySize = 1,
        .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
        .SampleDesc = {.Count = 1},
        .BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET};
    const D3D11_SUBRESOURCE_DATA pixels{screen.view().data, UINT(screen.view().stride_bytes())};
    if (device.CreateTexture2D(&description, &pixels, &film.emplace_back()) != S_OK)
      breach("no room for the film");
  }
  if (film.size() < 2) breach("FILM_FOLDER holds no film");
  return film;
}

// Sleep() takes whole milliseconds, which is too coarse for 144 Hz.
void sleep_precisely_until(TimePoint time) {
  static const auto delay =
      Hooks::real<LONG(BOOLEAN, const LARGE_INTEGER*)>(L"ntdll.dll", "NtDelayExecution");
  const LARGE_INTEGER relative{.QuadPart = -((time - Clock::now()) / 100ns) - 1};
  if (relative.QuadPart < 0) delay(FALSE, &relative);
}

class Player {
 public:
  explicit Player(const Film& film) : film_(film) {}

  HRESULT acquire(UINT timeout_ms, DXGI_OUTDUPL_FRAME_INFO* info, IDXGIResource** frame) {
    sleep_precisely_until(std::min(time_of(refresh_ + 1), Clock::now() + timeout_ms * 1ms));
    const TimePoint now = Clock::now();
    if (now < time_of(refresh_ + 1)) return DXGI_ERROR_WAIT_TIMEOUT;
    refresh_ = (now - start_) / kRefreshPeriod;

    LARGE_INTEGER ticks_per_second{};
    QueryPerformanceFrequency(&ticks_per_second);
    *info = {.AccumulatedFrames = 1};
    QueryPerformanceCounter(&info->LastPresentTime);
    info->LastPresentTime.QuadPart -= (now - time_of(refresh_)) * ticks_per_second.QuadPart / 1s;
    ++shown_;
    return film_[there_and_back(shown_, static_cast<int>(film_.size()) - 1)]->QueryInterface(
        IID_PPV_ARGS(frame));
  }

 private:
  TimePoint time_of(std::int64_t refresh) const { return start_ + refresh * kRefreshPeriod; }

  const Film& film_;
  TimePoint start_ = Clock::now();
  std::int64_t refresh_ = -1;
  std::int64_t shown_ = 0;
};

HRESULT duplicate(IUnknown* device, IDXGIOutputDuplication** out) {
  using Interface = IDXGIOutputDuplication;
  // The film is never freed, since the program may end at any moment.
  static const Film& film =
      *new Film(upload_film(*win32::query<ID3D11Device>(ComPtr<IUnknown>(device)).Get()));
  const auto player = std::make_shared<Player>(film);
  return Fake::make("duplication")
      .face({__uuidof(Interface)})
      .on(&Interface::GetDesc, [](DXGI_OUTDUPL_DESC* description) { *description = {}; })
      .on(&Interface::AcquireNextFrame,
          [player](UINT timeout_ms, DXGI_OUTDUPL_FRAME_INFO* info, IDXGIResource** frame) {
            return player->acquire(timeout_ms, info, frame);
          })
      .on(&Interface::ReleaseFrame, [] { return S_OK; })
      .give(out);
}

HRESULT make_factory(const GUID& id, void** out) {
  const HRESULT result =
      Hooks::real<decltype(CreateDXGIFactory1)>(L"dxgi.dll", "CreateDXGIFactory1")(id, out);
  ComPtr<IDXGIAdapter> adapter;
  ComPtr<IDXGIOutput> output;
  if (result != S_OK || static_cast<IDXGIFactory*>(*out)->EnumAdapters(0, &adapter) != S_OK ||
      adapter->EnumOutputs(0, &output) != S_OK) {
    breach("DXVK finds no GPU with a monitor");
  }
  intercept(output.Get(), &IDXGIOutput::GetDesc,
            [](auto real, IDXGIOutput* self, DXGI_OUTPUT_DESC* description) {
              const HRESULT described = real(self, description);
              description->DesktopCoordinates = {0, 0, screen_size().width, screen_size().height};
              return described;
            });
  intercept(
      win32::query<IDXGIOutput5>(output).Get(), &IDXGIOutput5::DuplicateOutput1,
      [](auto /*real*/, IDXGIOutput5* /*self*/, IUnknown* device, UINT /*flags*/, UINT /*count*/,
         const DXGI_FORMAT* /*formats*/, IDXGIOutputDuplication** made) { return duplicate(device, made); });
  return S_OK;
}

}  // namespace
}  // namespace framewire::sim

extern "C" BOOL WINAPI DllMain(HINSTANCE /*module*/, DWORD reason, void* /*reserved*/) {
  using namespace framewire::sim;
  if (reason == DLL_PROCESS_ATTACH) (new Hooks)->add("CreateDXGIFactory1", make_factory);
  return TRUE;
}
