// Which pixels go exactly and which lossily, from the change finder to a viewer's picture, on a simulated
// clock.
#include "change/change_finder.hpp"
#include "codec/encoder.hpp"
#include "codec/mirror.hpp"
#include "motion/step.hpp"
#include "server/backlog.hpp"
#include "server/encoder_set.hpp"

namespace framewire::test {
namespace {

constexpr Size kScreen{832, 512};
constexpr Rect kWholeScreen = rect_of(kScreen);
constexpr int kFramesUntilRefined = 60;

// Blocks of flat colours, which look like an interface.
Image flat_shaded(Size size, int frame) {
  Random random(frame);
  Image image(size);
  for_each_piece(rect_of(size), {12, 9}, [&](Rect block) {
    fill_pixels(image.view().crop(block), (random.bits() & 0xe0e0e0) | 0x080808 * (frame % 3));
  });
  return image;
}

class ContentTest : public testing::Test {
 protected:
  ContentTest() {
    backlog_.reset(kScreen);
    tight_.set_encodings({{rfb::Encoding::kTight, rfb::Encoding::kCopyRect, rfb::Encoding::kQualityLevel0}});
    send(1s);
  }

  void draw(const Image& image, Point at) {
    copy_pixels(image.view(), screen.view().crop(rect_at(at, image.size())));
  }
  void draw_page(Rect pane, int offset) {
    copy_pixels(page_.view().crop(rect_at({0, offset}, pane.size())), screen.view().crop(pane));
  }

  // As under a compositor, the whole screen is reported.
  void send(Duration after = 7ms) {
    now_ += after;
    const Changes changes = finder_.find({previous_.view(), screen.view(), kWholeScreen, now_});
    copy_pixels(screen.view(), previous_.view());
    Job job = backlog_.plan(changes, kWholeScreen, 32 * kTilePx, now_);
    job.picture = screen.view();
    job.step = kFinestStep;
    ByteWriter bytes;
    lossy = encoder_.encode(job, bytes);
    backlog_.add_lossy(lossy, now_);
    mirror_.apply(bytes.span());
    if (with_tight) lossy_in_tight = tight_.encode(job, bytes);
  }

  testing::AssertionResult is_exact(Rect rect) const {
    return same_pixels(mirror_.view().crop(rect), screen.view().crop(rect));
  }

  Image screen = text_image(kScreen, 1);
  Region lossy;
  bool with_tight = false;
  Region lossy_in_tight;

 private:
  const Image page_ = text_image({kScreen.width, 2100}, 2);
  Image previous_ = solid_image(kScreen, 0);
  TimePoint now_ = TimePoint{} + 1h;
  ChangeFinder finder_;
  Backlog backlog_;
  SharedWork shared_{1};
  codec::Encoder encoder_{shared_};
  EncoderSet tight_{shared_};
  Mirror mirror_{kScreen};
};

TEST_F(ContentTest, WhatKeepsChangingStaysLossyWhateverItLooksLikeAndEndsExact) {
  with_tight = true;
  for (int frame = 0; frame < 12; ++frame) {
    draw(frame % 3 == 2 && frame > 2 ? text_image(kScreen, 10 + frame) : flat_shaded(kScreen, frame), {});
    send();
    EXPECT_TRUE(frame < 2 || (lossy == kWholeScreen && lossy_in_tight == kWholeScreen)) << frame;
  }
  with_tight = false;
  for (int frame = 0; frame < kFramesUntilRefined; ++frame) send();
  EXPECT_TRUE(is_exact(kWholeScreen));
}

TEST_F(ContentTest, PagesThatAreTurnedAndASmallAnimationAreExactAtOnce) {
  for (int page = 0; page < 5; ++page) {
    draw(text_image(kScreen, 10 + page), {});
    send(200ms);
    EXPECT_TRUE(is_exact(kWholeScreen)) << page;
  }
  for (int frame = 0; frame < 10; ++frame) {
    draw(flat_shaded({300, 200}, frame), {50, 50});
    send();
    EXPECT_TRUE(is_exact(kWholeScreen)) << frame;
  }
}

TEST_F(ContentTest, TwoPagesByTurnsAreExactAtOnce) {
  const Image pages[] = {text_image(kScreen, 10), text_image(kScreen, 11)};
  for (int frame = 0; frame < 8; ++frame) {
    draw(pages[frame % 2], {});
    send(160ms);
    EXPECT_TRUE(is_exact(kWholeScreen)) << frame;
  }
}

TEST_F(ContentTest, ScatteredSpecksNeverMakeARaggedUpdate) {
  Random random(1);
  const Image page = copy_of(screen.view());
  for (int frame = 0; frame < 8; ++frame) {
    draw(page, {});
    for (int speck = 0; speck < 2100; ++speck) {
      *screen.view().at({random.between(0, kScreen.width - 1), random.between(0, kScreen.height - 1)}) =
          random.bits();
    }
    send();
  }
  EXPECT_LT(lossy.rect_count(), 20U);
  EXPECT_GT(lossy.area(), area(kScreen) * 9 / 10);
}

TEST_F(ContentTest, AHudBecomesExactToItsCornersWhileTheGameRuns) {
  const Rect panels[] = {{37, 21, 301, 75}, {500, 470, 200, 20}, {0, 300, 90, 130}};
  const Rect bar{420, 100, 150, 12};
  for (int frame = 0; frame < kFramesUntilRefined + 10; ++frame) {
    draw(flat_shaded(kScreen, frame), {});
    for (const Rect panel : panels) draw_page(panel, 0);
    fill_pixels(screen.view().crop(bar), 0xc01020);
    send();
    if (frame < kFramesUntilRefined) continue;
    Region game = Region(kWholeScreen) - bar;
    EXPECT_TRUE(is_exact(bar)) << frame;
    for (const Rect panel : panels) {
      EXPECT_TRUE(is_exact(panel)) << panel << ", frame " << frame;
      game -= panel;
    }
    EXPECT_TRUE(lossy == game) << frame;
  }
}

TEST_F(ContentTest, TextBesideAVideoIsExactInEveryFrameWhileItIsTypedAndScrolled) {
  constexpr Rect kVideo{309, 7, 515, 441};
  constexpr Rect kPane{0, 0, 309, 480};
  for (int frame = 0; frame < 40; ++frame) {
    draw(photo_image(kVideo.size(), frame), kVideo.origin());
    if (frame < 20) {
      draw(text_image({8, 16}, frame), {kPane.right() - 8 * (20 - frame), 100});
    } else {
      draw_page(kPane, frame * frame);
    }
    send();
    for (const Rect rect : Region(kWholeScreen) - kVideo) ASSERT_TRUE(is_exact(rect)) << frame;
  }
}

TEST_F(ContentTest, TextOverAVideoStaysExactWhileItIsTypedScrolledAndDragged) {
  Rect window{101, 83, 300, 200};
  int offset = 0;
  int frame = 0;
  Image contents = text_image(window.size(), 2);
  const auto play = [&](int frames, bool exact, const auto& act) {
    for (const int end = frame + frames; frame < end; ++frame) {
      act();
      draw(photo_image(kScreen, frame), {});
      draw(contents, window.origin());
      send();
      if (exact) {
        EXPECT_TRUE(is_exact(window)) << "frame " << frame;
      }
    }
  };
  const auto rest = [] {};
  const Image page = text_image({window.width, 1000}, 3);
  const auto scroll = [&] {
    offset += 1 + frame % 9;
    copy_pixels(page.view().crop(rect_at({0, offset}, window.size())), contents.view());
  };
  scroll();
  play(kFramesUntilRefined, false, rest);
  play(8, true, [&] {
    copy_pixels(text_image({8, 16}, frame).view(), contents.view().crop({frame % 8 * 8, 0, 8, 16}));
  });
  play(12, true, scroll);
  play(3, true, rest);
  play(12, true, [&] { window = translated(window, {5 + frame % 4, 3}); });
  play(3, true, rest);
  play(8, true, [&] { window = translated(window, {-7, 0}); });
  play(3, true, rest);
}

TEST_F(ContentTest, WhatStandsStillInAVideoBecomesExactAndThenPlaysAgain) {
  // A ragged shape, which is no overlay.
  const Region still = Region(Rect{128, 64, 256, 128}) | Rect{256, 192, 256, 192};
  const Image frozen = photo_image(kScreen, 1000);
  for (int frame = 0; frame < 3 * kFramesUntilRefined; ++frame) {
    draw(photo_image(kScreen, frame), {});
    if (frame > 10) copy_pixels(frozen.view(), screen.view(), still);
    send();
  }
  for (const Rect rect : still) EXPECT_TRUE(is_exact(rect));
  for (int frame = 0; frame < 6; ++frame) {
    draw(flat_shaded(kScreen, frame), {});
    send();
  }
  EXPECT_TRUE(lossy == kWholeScreen);
}

TEST_F(ContentTest, TextBetweenVideosOfDifferentRatesIsExactInEveryFrame) {
  const Rect videos[] = {{13, 5, 300, 490}, {470, 200, 345, 301}};
  for (int frame = 0; frame < 60; ++frame) {
    draw(photo_image(videos[0].size(), frame), videos[0].origin());
    draw(photo_image(videos[1].size(), 100 + frame / 6), videos[1].origin());
    if (frame >= 19) draw(text_image({8, 16}, frame), {313 + 8 * (frame % 19), 250});
    send();
    for (const Rect rect : Region(kWholeScreen) - Region(videos)) ASSERT_TRUE(is_exact(rect)) << frame;
  }
}

TEST_F(ContentTest, AVideoIsAFewRectanglesThoughFewOfItsPixelsChange) {
  Random random(1);
  for (int frame = 0; frame < 30; ++frame) {
    fill_pixels(screen.view(), 0x405060);
    for (int x = random.between(0, 5); x < kScreen.width; x += random.between(9, 30))
      fill_pixels(screen.view().crop({x, 0, 1, kScreen.height}), 0xa0b0c0);
    send();
  }
  EXPECT_GT(lossy.area(), area(kScreen) * 9 / 10);
  EXPECT_LE(lossy.rect_count(), 3);
}

TEST_F(ContentTest, AWallThatRestsAndThenSlidesOnIsVideoAgain) {
  Rect wall{200, 100, 300, 300};
  for (int frame = 0; frame < kFramesUntilRefined + 12; ++frame) {
    if (frame >= kFramesUntilRefined) wall.x += 2;
    draw(flat_shaded(kScreen, frame), {});
    fill_pixels(screen.view().crop(wall), 0x604020);
    send();
    if (frame == kFramesUntilRefined - 1) {
      EXPECT_TRUE(is_exact(wall));
    }
  }
  EXPECT_TRUE(lossy.covers({200, 100, 20, 300}));
}

TEST_F(ContentTest, APaneThatNeverStopsScrollingIsFoundInAVideo) {
  constexpr Rect kChat{30, 250, 260, 190};
  for (int frame = 0; frame < 2 * kFramesUntilRefined; ++frame) {
    draw(photo_image(kScreen, frame), {});
    draw_page(kChat, 4 * frame);
    send();
  }
  EXPECT_TRUE(is_exact(kChat));
}

}  // namespace
}  // namespace framewire::test
