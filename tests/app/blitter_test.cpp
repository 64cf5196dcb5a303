// The window falls back to its surface without a word, so only this shows that the direct way works.
#include "app/window/blitter.hpp"

#include <SDL.h>

#include "app/window/event_wait.hpp"
#include "framewire/capture.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"
#ifndef _WIN32
#include "support/posix/xvfb.hpp"
#endif

namespace framewire::test {
namespace {

void put_random_parts(SDL_Window* window, const std::string& backend) {
  const std::unique_ptr<app::Blitter> blitter = app::make_blitter(window);
  const Rect place{11, 7, 150, 100};
  const Capture capture({.backend = backend, .region = place, .cursor = CursorMode::kHidden});
  FrameReader reader(capture);
  Image expected(place.size());
  Random random(1);
  for (int round = 0; round < 6; ++round) {
    const PixelMemory memory = blitter->allocate(place.size());
    Image heap(place.size());
    const MutableImageView shared{reinterpret_cast<Pixel*>(memory.pixels.get()), memory.stride_bytes / 4,
                                  place.size()};
    const MutableImageView picture = memory.pixels ? shared : heap.view();
    copy_pixels(noise_image(place.size(), round).view(), picture);
    const Region parts = round == 0 ? rect_of(place.size())
                                    : Region(random.rect_in(place.size())) | random.rect_in(place.size());
    ASSERT_TRUE(blitter->put(picture, parts, place.origin()));
    copy_pixels(picture, expected.view(), parts);
    fill_pixels(picture, 0);

    ASSERT_TRUE(wait_until([&] {
      SDL_PumpEvents();
      const std::optional<Frame> frame = reader.next(50ms);
      return frame && same_pixels(view_of(*frame), expected.view());
    })) << round;
  }
}

TEST(Blitter, PutsThePartsAndNothingElse) {
#ifdef _WIN32
  const std::string backend = "gdi";
#else
  const std::string backend = "x11";
  const Xvfb server;
  const ScopedVariable display("DISPLAY", server.display()), driver("SDL_VIDEODRIVER", std::nullopt);
#endif
  SDL_SetHint(SDL_HINT_VIDEODRIVER, app::video_driver());
  SDL_SetMainReady();
  ASSERT_EQ(SDL_Init(SDL_INIT_VIDEO), 0) << SDL_GetError();
  SDL_Window* window = SDL_CreateWindow("test", 0, 0, 200, 120, SDL_WINDOW_BORDERLESS);
  ASSERT_NE(window, nullptr) << SDL_GetError();
  SDL_PumpEvents();
  put_random_parts(window, backend);
  SDL_Quit();
}

}  // namespace
}  // namespace framewire::test
