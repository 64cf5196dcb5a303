#pragma once

#include <filesystem>
#include <stop_token>

#include "base/bytes.hpp"
#include "record/mp4_fragments.hpp"

namespace framewire::mp4 {

// Builds the moov box of an ordinary MP4 whose samples lie where those of the fragments do. Throws Error.
ByteWriter indexed_movie(const Fragments& fragments);

// Turns a fragmented MP4 into an ordinary one. A fragmented file survives a kill, but states no length and is
// hard to seek in. No video is copied: an index is appended, and the fragments are then marked as plain data.
// The file can be played at every moment. A failure throws Error, and leaves the file as it was.
void add_index(const std::filesystem::path& path, const std::stop_token& stop);

}  // namespace framewire::mp4
