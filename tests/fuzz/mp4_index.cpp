// The file that ffmpeg leaves, which anything may have changed meanwhile.
#include "record/mp4_index.hpp"

#include <sstream>

#include "fuzz/fuzz.hpp"
#include "record/mp4_box.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace framewire;
  std::istringstream file{std::string(fuzz::as_text(data, size))};
  ByteWriter movie;
  if (fuzz::accepts([&] { movie = mp4::indexed_movie(mp4::read_fragments(file, {})); })) {
    fuzz::require(mp4::boxes_in(movie.span()).size() == 1, "the index is one whole box");
  }
  return 0;
}
