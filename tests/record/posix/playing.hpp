#pragma once

#include "support/colours.hpp"
#include "support/images.hpp"
#include "support/posix/process.hpp"

// Reads recordings of the size kSize with ffmpeg.
namespace framewire::test {

using Words = std::vector<std::string>;
inline constexpr Size kSize{320, 180};

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline std::string probe(const std::string& file, const std::string& entries) {
  return run({"ffprobe", "-v", "error", "-show_entries", entries, "-of", "default=nw=1:nk=1", file}).out;
}

// As a player does it: by the stream's own colour tags.
inline Words decode_command(const std::string& source) {
  return Words{"ffmpeg", "-v", "error"} +
         (source.starts_with("rtsp") ? Words{"-rtsp_transport", "tcp"} : Words{}) +
         Words{"-analyzeduration", "1", "-fpsprobesize", "0", "-i", source, "-fps_mode", "passthrough"} +
         Words{"-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "bgr0", "-f", "rawvideo"};
}

inline std::vector<Image> frames_in(std::string_view bytes) {
  std::vector<Image> frames;
  const auto frame_bytes = static_cast<std::size_t>(area(kSize)) * sizeof(Pixel);
  for (; bytes.size() >= frame_bytes; bytes.remove_prefix(frame_bytes)) {
    frames.push_back(copy_of({reinterpret_cast<const Pixel*>(bytes.data()), kSize.width, kSize}));
  }
  return frames;
}

inline std::vector<Image> decode(const std::string& file) {
  return frames_in(run(decode_command(file) + Words{"-"}).out);
}

// Looks at the middle of each bar, away from the edges that lossy codecs blur.
inline testing::AssertionResult shows_colour_bars(ImageView image) {
  constexpr int kTolerance = 4;
  for (int bar = 0; bar < 8; ++bar) {
    const Rect middle{(2 * bar + 1) * image.size.width / 16, image.size.height / 4, 1, image.size.height / 2};
    auto result =
        same_pixels(image.crop(middle), solid_image(middle.size(), kBarColours[bar]).view(), kTolerance);
    if (!result) return result << " in bar " << bar;
  }
  return testing::AssertionSuccess();
}

}  // namespace framewire::test
