#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <stop_token>
#include <vector>

namespace framewire::mp4 {

struct Sample {
  std::uint32_t bytes = 0;
  std::uint32_t duration = 0;            // in the track's time scale
  std::uint32_t composition_offset = 0;  // from decoding to showing; 0 without B-frames
  bool is_key = false;
};

// Samples that follow each other in the file.
struct Chunk {
  std::uint64_t offset = 0;
  std::uint32_t samples = 0;
};

struct Track {
  std::vector<Sample> samples;
  std::vector<Chunk> chunks;
};

// What a fragmented MP4 holds, as ffmpeg writes it for us.
struct Fragments {
  std::uint64_t movie_offset = 0;
  std::vector<std::uint8_t> movie;        // the body of the moov box, whose tables are empty
  std::map<std::uint32_t, Track> tracks;  // by their ids
  std::uint64_t file_bytes = 0;
};

// Reads only the headers of the boxes. Throws Error for a file that is not a fragmented MP4, and on a stop.
Fragments read_fragments(std::istream& file, const std::stop_token& stop);

}  // namespace framewire::mp4
