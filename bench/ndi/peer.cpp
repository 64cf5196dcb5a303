// The two NDI programs that framewire is measured with. Each runs until it is killed.
//
// `ndi_peer send NAME ART_FOLDER` sends the rig's "game" scene from memory at 1080p144, which is the least
// that a sender can do. `ndi_peer receive SOURCE` prints the monotonic time, in seconds, at which each frame
// arrives.
#include <cstdio>
#include <fstream>
#include <thread>
#include <vector>

#include "ndi/posix/ndi_receiver.hpp"

namespace framewire {
namespace {

constexpr Size kScreen{1920, 1080};
constexpr int kFps = 144;
constexpr int kFilmFrames = 12;

Image load_ppm(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string word;
  Size size;
  if (!(file >> word >> size.width >> size.height >> word).ignore()) throw Error("cannot read " + path);
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (Pixel& pixel : std::span(image.view().row(y), static_cast<std::size_t>(size.width))) {
      pixel = 0;
      for (int channel = 0; channel < 3; ++channel) pixel = pixel << 8 | static_cast<Pixel>(file.get());
    }
  }
  return image;
}

int there_and_back(int step, int span) { return span - std::abs(step % (2 * span) - span); }

[[noreturn]] void send(const std::string& name, const std::string& art) {
  std::vector<Image> film;
  for (int i = 0; i < kFilmFrames; ++i) film.push_back(load_ppm(fmt::format("{}/film-{}.ppm", art, i)));

  const ndi::Runtime runtime{Log()};
  const ndi::SenderSettings settings{.name = name.c_str()};
  auto* sender = runtime.find<ndi::Sender*(const ndi::SenderSettings*)>("NDIlib_send_create")(&settings);
  if (!sender) throw Error("cannot make the source");
  const auto send_async =
      runtime.find<void(ndi::Sender*, const ndi::VideoFrame*)>("NDIlib_send_send_video_async_v2");

  TimePoint due = Clock::now();
  for (int step = 0;; ++step) {
    const ImageView from = film[there_and_back(step, kFilmFrames - 1)].view();
    const Point corner{there_and_back(3 * step, from.size.width - kScreen.width - 1),
                       there_and_back(2 * step, from.size.height - kScreen.height - 7)};
    const ndi::VideoFrame frame{.width = kScreen.width,
                                .height = kScreen.height,
                                .rate_frames = kFps,
                                .rate_seconds = 1,
                                .pixels = from.at(corner),
                                .stride_bytes = static_cast<int>(from.stride_bytes())};
    send_async(sender, &frame);
    due = std::max(due + from_seconds(1.0 / kFps), Clock::now() - 10ms);
    std::this_thread::sleep_until(due);
  }
}

void receive(const std::string& source) {
  test::NdiReceiver(source, test::NdiReceiver::Format::kUyvy)
      .receive(24h, [](const ndi::VideoFrame& /*frame*/) {
        fmt::print("{:.6f}\n", to_seconds(Clock::now().time_since_epoch()));
        return std::fflush(stdout) != 0;
      });
}

}  // namespace
}  // namespace framewire

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "send") framewire::send(words[1], words[2]);
  if (words.size() != 2 || words[0] != "receive") return 2;
  framewire::receive(words[1]);
}
