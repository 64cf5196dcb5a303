// Measures what more viewers cost. The server's CPU includes finding what moved, but no reading of a real
// screen, which would be the same for any number of viewers and so lower the ratio.
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <thread>

#include <pthread.h>

#include "base/text.hpp"
#include "framewire/canvas.hpp"
#include "framewire/server.hpp"
#include "image/font.hpp"
#include "light_viewer.hpp"
#include "net/connection.hpp"

namespace framewire {
namespace {

constexpr Size kScreen{1920, 1080};
constexpr int kScreensPerPage = 8;
constexpr int kFps = 144;
constexpr int kScrollPx = 7;
constexpr int kCrowd = 32;
constexpr double kTargetRatio = 4;

Image page_of_text() {
  Image page({kScreen.width, kScreensPerPage * kScreen.height});
  fill_pixels(page.view(), 0xfafafa);
  const Font font(2);
  const Size cell = font.measure("m");
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run shows the same page
  for (int y = 0; y < page.size().height; y += cell.height) {
    std::string line(kScreen.width / cell.width, ' ');
    for (char& letter : line) letter = random() % 6 == 0 ? ' ' : static_cast<char>('a' + random() % 26);
    font.draw(page.view(), {0, y}, line, 0x202020);
  }
  return page;
}

double cpu_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

// The viewers are threads of this process, so their CPU time is subtracted from the process's.
double server_cpu_seconds(std::span<std::jthread> viewers) {
  double seconds = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
  for (std::jthread& viewer : viewers) {
    clockid_t clock{};
    if (pthread_getcpuclockid(viewer.native_handle(), &clock) != 0) throw Error("a viewer ended early");
    seconds -= cpu_seconds(clock);
  }
  return seconds;
}

struct Result {
  double cpu_ms_per_frame = 0;  // for each frame that the average viewer got
  double fps = 0;
};

Result measure(ImageView page, rfb::Encoding encoding, int viewer_count, int seconds) {
  Canvas canvas(kFps);
  int shown = 0;
  const auto scroll = [&](int frames) {
    const int range = page.size.height - kScreen.height;
    for (TimePoint due = Clock::now(); frames-- > 0;
         std::this_thread::sleep_until(due += Duration(1s) / kFps)) {
      canvas.push(page.row(std::abs(kScrollPx * shown++ % (2 * range) - range)), page.stride_bytes(),
                  kScreen);
    }
  };
  scroll(1);

  // The viewers end after the server, which hangs up on them.
  std::vector<std::jthread> viewers(viewer_count);
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = std::nullopt, .insecure = true});
  for (std::jthread& viewer : viewers) {
    viewer = std::jthread([address = net::parse_address(server.info().address), encoding] {
      try {
        watch_lightly(address, encoding);
      } catch (const net::ConnectionClosed&) {
      }
    });
  }
  scroll(kFps / 2);

  const std::uint64_t frames_before = server.stats().frames_sent;
  const double cpu_before = server_cpu_seconds(viewers);
  const TimePoint start = Clock::now();
  scroll(kFps * seconds);
  const double cpu = server_cpu_seconds(viewers) - cpu_before;
  const ServerStats stats = server.stats();
  if (stats.viewers != viewer_count) throw Error("a viewer was lost");
  const double frames = static_cast<double>(stats.frames_sent - frames_before) / viewer_count;
  return {1000 * cpu / frames, frames / to_seconds(Clock::now() - start)};
}

bool meets_target(ImageView page, std::string_view name, rfb::Encoding encoding, int seconds) {
  const Result one = measure(page, encoding, 1, seconds);
  const Result per_host = measure(page, encoding, kCrowd, seconds);
  const double ratio = per_host.cpu_ms_per_frame / one.cpu_ms_per_frame;
  fmt::print(
      "{:9}  1 viewer: {:.2f} ms a frame at {:.0f} fps   {} viewers: {:.2f} ms at {:.0f} fps   ratio {:.1f} "
      "(at most {})\n",
      name, one.cpu_ms_per_frame, one.fps, kCrowd, per_host.cpu_ms_per_frame, per_host.fps, ratio,
      kTargetRatio);
  return ratio <= kTargetRatio;
}

}  // namespace
}  // namespace framewire

int main(int argc, char** argv) try {
  using namespace framewire;
  const int seconds = argc == 2 ? parse_integer<int>(argv[1]).value_or(0) : 0;
  if (seconds < 1 || seconds > 3600)
    throw UsageError("give the seconds for each measurement, from 1 to 3600");
  const Image page = page_of_text();
  const bool own = meets_target(page.view(), "framewire", rfb::Encoding::kFramewire, seconds);
  return meets_target(page.view(), "Tight", rfb::Encoding::kTight, seconds) && own ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "viewers_bench: %s\n", error.what());
  return 2;
}
