#include <fmt/format.h>
#include <png.h>

#include <cerrno>
#include <fstream>

#include "app/commands/commands.hpp"
#include "app/commands/stats.hpp"
#include "framewire/error.hpp"
#include "image/image.hpp"
#include "os/config_folder.hpp"

namespace framewire::app {
namespace {

constexpr auto kPatience = 10s;

Frame first_frame(const Capture& capture) {
  FrameReader reader(capture);
  for (const TimePoint deadline = Clock::now() + kPatience; Clock::now() < deadline;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (std::optional<Frame> frame = reader.next(left)) return std::move(*frame);
  }
  const std::string reason = capture.status().reason;
  throw Error(fmt::format("no picture came in {} s: {}", kPatience.count(),
                          reason.empty() ? "run `framewire doctor` to see why" : reason));
}

std::string encode_png(ImageView picture) {
  std::vector<std::uint8_t> rgb;
  rgb.reserve(3 * static_cast<std::size_t>(area(picture.size)));
  for (int y = 0; y < picture.size.height; ++y) {
    for (const Pixel pixel : std::span(picture.row(y), static_cast<std::size_t>(picture.size.width))) {
      for (const int shift : {16, 8, 0}) rgb.push_back(static_cast<std::uint8_t>(pixel >> shift));
    }
  }

  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(picture.size.width),
                   .height = static_cast<png_uint_32>(picture.size.height),
                   .format = PNG_FORMAT_RGB};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string png(length, '\0');
  if (!png_image_write_to_memory(&header, png.data(), &length, 0, rgb.data(), 0, nullptr)) {
    throw Error(fmt::format("cannot make the PNG: {}", header.message));
  }
  png.resize(length);
  return png;
}

// A failure leaves an older file of that name as it was.
void save(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::path draft = path;
  draft.replace_filename(fmt::format(".framewire-{:x}.part", Clock::now().time_since_epoch().count()));
  std::ofstream file(draft, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (file) file.close();

  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) std::filesystem::rename(draft, path, error);
  if (file && !error) return;
  const std::string why = error.message();
  file.close();
  std::filesystem::remove(draft, error);
  throw Error(fmt::format("cannot write {}: {}; choose another place", to_utf8(path), why));
}

}  // namespace

void run(const ShotCommand& command, const Context& context) {
  const bool to_stdout = command.file == "-";
  const Capture capture(context.logged(command.capture));
  const StatsReporter stats(context, {status_meter(capture), capture_meter(capture)},
                            to_stdout ? StatsReporter::Stdout::kTaken : StatsReporter::Stdout::kFree);
  const std::string png = encode_png(view_of(first_frame(capture)));
  if (to_stdout) return context.console.write_data(png);
  context.interrupts.defer();
  save(command.file, png);
}

}  // namespace framewire::app
