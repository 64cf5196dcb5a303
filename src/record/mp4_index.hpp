#pragma once

#include <filesystem>
#include <stop_token>

#include "base/bytes.hpp"
#include "record/mp4_fragments.hpp"

namespace framewire::mp4 {

// The moov box of an ordinary MP4 that has these samples where they are. Throws Error.
ByteWriter indexed_movie(const Fragments& fragments);

// Turns a fragmented MP4, which outlives a kill but states no length and is hard to seek in, into an ordinary
// one. No video is copied: an index is appended, and all before it is then marked as plain data. The file
// plays at every moment. Throws Error, and leaves the file as it was.
void add_index(const std::filesystem::path& path, const std::stop_token& stop);

}  // namespace framewire::mp4
