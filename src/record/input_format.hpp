#pragma once

#include "feed/cadence.hpp"
#include "record/video_frame.hpp"
#include "sound/samples.hpp"

// The containers in which ffmpeg is fed raw frames and sound, each with its time. The functions write only
// the headers, and the caller sends the data after them.
namespace framewire {

// IVF is the simplest container with a time on each frame. It holds only I420, and no sound.
namespace ivf {

void write_start(const VideoFrame& first, FrameRate rate, ByteWriter& out);
void write_frame_header(std::size_t frame_bytes, std::int64_t slot, ByteWriter& out);

}  // namespace ivf

namespace matroska {

enum class Track : std::uint8_t { kVideo = 1, kSound = 2 };

void write_start(const VideoFrame& first, FrameRate rate, bool has_sound, ByteWriter& out);
void write_block_header(Track track, std::size_t data_bytes, Duration time, ByteWriter& out);

}  // namespace matroska

}  // namespace framewire
