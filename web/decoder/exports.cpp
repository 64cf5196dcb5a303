// The functions that web/worker/wasm_screen.js calls. A Screen is never deleted: its memory goes with the
// WebAssembly instance.
#include "web/decoder/screen.hpp"

using framewire::Rect;
using framewire::web::Screen;

extern "C" {

// The page puts one rectangle of `pixels` on its canvas.
[[clang::import_module("page"), clang::import_name("paint")]] void paint(const framewire::Pixel* pixels,
                                                                         int stride_px, int x, int y,
                                                                         int width, int height);

[[clang::export_name("open")]] Screen* open_screen() { return new Screen; }

[[clang::export_name("reserve")]] std::uint8_t* reserve(Screen* screen, std::size_t size_bytes) {
  return screen->reserve(size_bytes);
}

[[clang::export_name("decode")]] bool decode(Screen* screen, int width, int height) {
  return screen->decode({width, height});
}

[[clang::export_name("render")]] void render(Screen* screen, int width, int height) {
  for (const Rect rect : screen->render({width, height})) {
    paint(screen->shown().data, static_cast<int>(screen->shown().stride_px), rect.x, rect.y, rect.width,
          rect.height);
  }
}
}
