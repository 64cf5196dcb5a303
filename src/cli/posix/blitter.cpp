// For a build without XCB.
#include "cli/window/blitter.hpp"

namespace framewire::cli {

std::unique_ptr<Blitter> make_blitter(SDL_Window* /*window*/) { return std::make_unique<Blitter>(); }

}  // namespace framewire::cli
