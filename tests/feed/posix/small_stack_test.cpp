// musl's threads, and fibres, have small stacks.
#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>

#include "base/time.hpp"
#include "support/canvas.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

// The most stack that `work` used.
std::size_t stack_bytes_of(std::function<void()> work) {
  constexpr std::uint8_t kUntouched = 0xa5;
  std::vector<std::uint8_t> stack(8 << 20, kUntouched);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return stack.end() - std::ranges::find_if(stack, [](std::uint8_t byte) { return byte != kUntouched; });
}

TEST(SmallStack, IsEnoughToPushAndToRead) {
  Canvas canvas;
  FrameReader prompt(canvas, {.moves = true});
  FrameReader late(canvas, {.moves = true});
  std::size_t moves = 0;
  const std::size_t used_bytes = stack_bytes_of([&] {
    RandomDesktop desktop(1, {640, 480});
    for (int frame = 0; frame < 300; ++frame) {
      desktop.change();
      push(canvas, desktop.view());
      if (const auto next = prompt.next(0ms)) moves += next->moves.size();
      if (frame % 5 == 0) late.next(0ms);
    }
  });
  EXPECT_GT(moves, 0U);
  EXPECT_LT(used_bytes, 128U * 1024);
}

}  // namespace
}  // namespace framewire::test
