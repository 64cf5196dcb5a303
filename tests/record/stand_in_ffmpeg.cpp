// Plays ffmpeg. In the folder $STAND_IN_FOLDER it notes its arguments and each frame's slot and first byte,
// and it misbehaves as the files there tell it to:
//   broken-ENCODER  that encoder fails
//   refuse          it cannot open its output, or go on writing to it
//   stall           it stops reading
//   slow-trial      a trial does not end
//   no-reader       it waits to open its output
//   old             it does not know -forced_idr
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace {

bool read_input(std::vector<unsigned char>& bytes, std::size_t count) {
  bytes.resize(count);
  return std::fread(bytes.data(), 1, count, stdin) == count;
}

void report(const std::string& lines) {
  std::fputs(lines.c_str(), stdout);
  std::fflush(stdout);
}

void wait_while_exists(const std::filesystem::path& file) {
  while (exists(file)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

int play(const std::vector<std::filesystem::path>& raw_arguments) {
  const std::filesystem::path folder = std::getenv("STAND_IN_FOLDER");
  std::vector<std::string> arguments;
  std::string encoder;
  for (const std::filesystem::path& argument : raw_arguments) {
    const std::u8string text = argument.u8string();
    if (!arguments.empty() && arguments.back() == "-c:v") encoder.assign(text.begin(), text.end());
    arguments.emplace_back(text.begin(), text.end());
  }
  if (exists(folder / ("broken-" + encoder))) {
    std::fprintf(stderr, "[%s @ 0x1234] no such device\n", encoder.c_str());
    return 1;
  }

  if (exists(folder / "old") && std::ranges::count(arguments, "-forced_idr") > 0) return 1;

  const bool trial = arguments.back() == "-";
  wait_while_exists(folder / (trial ? "slow-trial" : "no-reader"));
  std::ofstream frames;
  if (!trial) {
    std::ofstream noted(folder / "arguments", std::ios::binary);
    for (const std::string& argument : arguments) noted << argument << '\n';
    frames.open(folder / "frames", std::ios::app);
  }

  std::vector<unsigned char> header;
  std::vector<unsigned char> pixels;
  read_input(header, 32);
  while (read_input(header, 12)) {
    std::uint32_t size = 0;
    std::int64_t slot = 0;
    std::memcpy(&size, header.data(), sizeof size);
    std::memcpy(&slot, header.data() + sizeof size, sizeof slot);
    if (!read_input(pixels, size)) break;
    if (!trial && exists(folder / "refuse")) {
      std::fprintf(stderr, "%s: Refused\n", arguments.back().c_str());
      return 1;
    }
    report("frame=1\ntotal_size=1000\nprogress=continue\n");
    frames << slot << ' ' << int{pixels.front()} << std::endl;
    if (!trial) wait_while_exists(folder / "stall");
  }
  report("progress=end\n");
  return 0;
}

}  // namespace

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
  _setmode(_fileno(stdin), _O_BINARY);
#else
int main(int argc, char** argv) {
#endif
  return play({argv + 1, argv + argc});
}
