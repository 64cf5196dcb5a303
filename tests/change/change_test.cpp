#include <utility>

#include "change/change_finder.hpp"
#include "change/differences.hpp"
#include "change/row_filter.hpp"
#include "support/changes.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

Changes analyse(ChangeFinder& finder, ImageView before, ImageView after) {
  return finder.find({before, after, after.bounds()});
}

TEST(Differences, HoldEveryChangedPixelOnEveryTarget) {
  for_each_simd_target([] {
    Random random(1);
    for (int round = 0; round < 150; ++round) {
      const Image before = noise_image({211, 70}, 7);
      const Point shift{random.between(0, 5), random.between(0, 5)};
      const Rect within = translated(random.rect_in({205, 64}), shift);
      Image after = noise_image(before.size(), 8);
      copy_pixels(before.view().crop(translated(within, -shift)), after.view().crop(within));
      Region changed;
      for (int count = random.between(0, 6); count > 0; --count) {
        const Rect pixel = rect_at(random.rect_in(within.size()).origin() + within.origin(), {1, 1});
        if (!changed.touches(pixel)) *after.view().at(pixel.origin()) ^= 1U << random.between(0, 23);
        changed |= pixel;
      }

      const Region found = find_differences(before.view(), after.view(), within, shift);
      EXPECT_TRUE((changed - found).empty());
      EXPECT_TRUE((found - within).empty());
      EXPECT_EQ(found.empty(), changed.empty());
    }
  });
}

TEST(Differences, FitSmallChangesClosely) {
  const Image before = solid_image({640, 480}, 0);
  Image after = copy_of(before.view());
  fill_pixels(after.view().crop({123, 77, 9, 18}), 1);
  EXPECT_TRUE(find_differences(before.view(), after.view(), after.view().bounds()) == Rect({123, 77, 9, 18}));
}

TEST(RowFilter, NeverHidesAChangeAndNarrowsQuietRepaints) {
  Random random(2);
  RowFilter filter;
  Image picture = text_image({200, 120}, 1);
  int narrowed = 0;
  for (int frame = 0; frame < 600; ++frame) {
    // A pixel that blinks comes back to hashes that were true before.
    const Rect changed =
        random.one_in(30) ? random.rect_in(picture.size()) : Rect{7, random.between(0, 2), 1, 1};
    for_each_piece(changed, {1, 1}, [&](Rect pixel) { *picture.view().at(pixel.origin()) ^= 1; });
    // The whole screen or a window is reported, and now and then the change alone.
    const Rect window = frame / 100 % 2 == 0 ? picture.view().bounds() : Rect{3, 0, 150, 90};
    const Region suspect = random.one_in(10) ? changed : Region(window) | changed;
    const Region left = filter.narrow(picture.view(), suspect);
    ASSERT_TRUE(left.covers(changed)) << frame;
    narrowed += left.area() < suspect.area() ? 1 : 0;
    filter.learn({.dirty = changed}, picture.size());
  }
  EXPECT_GT(narrowed, 300);
}

TEST(RowHashes, RuleOutExactlyTheRowsThatMovedWithinTheSameColumns) {
  const Image page = noise_image({100, 100}, 1);
  const auto from_row = [&](int y) { return page.view().crop({0, y, 100, 60}); };
  const Rect area{10, 5, 80, 50};
  RowHashes hashes;
  const auto unproven = [&](ImageView picture, Rect within, int shift_y = 0) {
    hashes.update(picture, within);
    return within - hashes.matching_rows(shift_y);
  };
  EXPECT_TRUE(unproven(from_row(10), area) == area);
  EXPECT_TRUE(unproven(from_row(17), area, -7) == Rect({10, 48, 80, 7}));
  EXPECT_EQ(hashes.likeliest_shift(), -7);
  EXPECT_TRUE(unproven(from_row(14), area, 3) == Rect({10, 5, 80, 3}));
  hashes.forget(Rect{50, 20, 1, 2});
  EXPECT_TRUE(unproven(from_row(14), area) == Rect({10, 20, 80, 2}));
  // The same pixels, but in other columns.
  const Rect beside = translated(area, {-1, 0});
  EXPECT_TRUE(unproven(page.view().crop({1, 14, 99, 60}), beside) == beside);
}

// A page in a pane, under a fixed header and beside a scroll bar.
Image browser(Point offset) {
  Image screen = text_image({900, 640}, 1);
  copy_pixels(text_image({1200, 1400}, 2).view().crop(rect_at(offset, {800, 540})),
              screen.view().crop({40, 70, 800, 540}));
  fill_pixels(screen.view().crop({840, 70, 14, 540}), 0xdddddd);
  fill_pixels(screen.view().crop({842, 70 + offset.y / 2, 10, 90}), 0x555555);
  return screen;
}

TEST(ChangeFinder, FindsScrollsBesideAHeaderAndAScrollBar) {
  for (const Point by : {Point{0, 1}, {0, -7}, {0, 130}, {0, -290}, {13, 0}, {-150, 0}}) {
    ChangeFinder finder;
    const Changes changes = analyse(finder, browser({200, 300}).view(), browser(Point{200, 300} - by).view());
    ASSERT_FALSE(changes.shifts.empty()) << by;
    EXPECT_EQ(changes.shifts[0].by, by);
    const int exposed_px = std::abs(by.y) * 800 + std::abs(by.x) * 540;
    EXPECT_LE(changes.dirty.area(), exposed_px + 20000) << by;
  }
}

Image window_at(Point corner) {
  Image screen = photo_image({900, 640}, 3);
  copy_pixels(text_image({400, 300}, 4).view(), screen.view().crop(rect_at(corner, {400, 300})));
  return screen;
}

TEST(ChangeFinder, FindsDiagonalDrags) {
  for (const Point by : {Point{5, 2}, {-3, 11}, {41, -37}}) {
    ChangeFinder finder;
    const Changes changes =
        analyse(finder, window_at({200, 150}).view(), window_at(Point{200, 150} + by).view());
    ASSERT_EQ(changes.shifts.size(), 1U) << by;
    EXPECT_EQ(changes.shifts[0].by, by);
    EXPECT_LE(changes.dirty.area(), std::abs(by.y) * 450 + std::abs(by.x) * 350 + 6000) << by;
  }
}

TEST(ChangeFinder, FollowsScrollsAndDragsWhoseSpeedKeepsChanging) {
  const auto follow = [](Point at, const auto& draw, const auto& next_step) {
    ChangeFinder finder;
    for (int frame = 0; frame < 20; ++frame) {
      const Point by = next_step();
      Image mirror = draw(at);
      const Image after = draw(at = at + by);
      const Changes changes = analyse(finder, mirror.view(), after.view());
      ASSERT_FALSE(changes.shifts.empty()) << frame;
      EXPECT_EQ(changes.shifts[0].by, by) << frame;
      EXPECT_LE(changes.dirty.area(), 30'000) << frame;
      apply_changes(changes, after.view(), mirror.view());
      ASSERT_TRUE(same_pixels(mirror.view(), after.view())) << frame;
    }
  };
  Random random(3);
  follow(
      {0, -400}, [](Point at) { return browser(-at); },
      [&] {
        return Point{0, random.between(1, 15)};
      });
  follow({20, 20}, window_at, [&] { return Point{random.between(0, 20), random.between(1, 12)}; });
}

TEST(ChangeFinder, MissesNoPixelOnceAVideoStops) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    ChangeFinder finder;
    Image before = noise_image({300, 200}, 100);
    for (std::uint32_t frame = 0; frame < 8; ++frame) {
      const Image older = std::exchange(before, noise_image(before.size(), frame));
      analyse(finder, older.view(), before.view());
    }
    Image after = copy_of(before.view());
    const Rect pixel = rect_at(Random(seed).rect_in(after.size()).origin(), {1, 1});
    ++*after.view().at(pixel.origin());
    EXPECT_TRUE(analyse(finder, before.view(), after.view()).dirty == pixel) << seed;
  }
}

TEST(ChangeFinder, FindsTextWhereverItsBlankRowsFall) {
  const Image page = text_image({400, 400}, 5);
  for (int top = 0; top < 32; ++top) {
    ChangeFinder finder;
    const Changes changes =
        analyse(finder, page.view().crop({0, top, 400, 300}), page.view().crop({0, top + 16, 400, 300}));
    EXPECT_EQ(changes.shifts.size(), 1U) << top;
  }
}

TEST(ChangeFinder, FindsAScrollSoonAfterVideoInTheSamePlace) {
  ChangeFinder finder;
  for (int frame = 0; frame < 20; ++frame) {
    EXPECT_TRUE(
        analyse(finder, noise_image({300, 200}, frame).view(), noise_image({300, 200}, frame + 1).view())
            .shifts.empty());
  }
  const Image page = noise_image({300, 300}, 99);
  bool found = false;
  for (int y = 0; y < 8; ++y) {
    found = !analyse(finder, page.view().crop({0, y, 300, 200}), page.view().crop({0, y + 1, 300, 200}))
                 .shifts.empty();
  }
  EXPECT_TRUE(found);
}

TEST(ChangeFinder, ReportsNothingOnceAScrollHasStopped) {
  ChangeFinder finder;
  for (const int y : {300, 307, 314}) analyse(finder, browser({0, y}).view(), browser({0, y + 7}).view());
  EXPECT_TRUE(analyse(finder, browser({0, 321}).view(), browser({0, 321}).view()).empty());
}

TEST(Changes, KeepAScrollAcrossSkippedFrames) {
  ChangeFinder finder;
  Changes all;
  for (int y = 300; y < 370; y += 7)
    all.append(analyse(finder, browser({0, y}).view(), browser({0, y + 7}).view()));
  EXPECT_EQ(all.shifts.at(0).by, (Point{0, -70}));
  EXPECT_LE(all.dirty.area(), 70 * 800 + 25000);
}

TEST(Changes, NeverHoldMoreMovesThanAnUpdateCanCount) {
  std::vector<Rect> specks;
  for (int i = 0; i < 70'000; ++i) specks.push_back({2 * (i % 300), 1 + 2 * (i / 300), 1, 1});
  Changes pending;
  pending.append({.shifts = {{Region(specks), {0, 1}}}});
  EXPECT_LT(in_order(pending).moves.size(), 10'000U);
  EXPECT_TRUE((Region(specks) - pending.all()).empty());
}

TEST(Changes, KeepAMirrorExactHoweverManyFramesAreSkipped) {
  int shifts_applied = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    RandomDesktop desktop(seed, {400, 300});
    Random random(seed);
    ChangeFinder finder;
    Image mirror = copy_of(desktop.view());
    Changes pending;
    for (int frame = 0; frame < 40; ++frame) {
      const Image before = copy_of(desktop.view());
      const Region hint = desktop.change();
      pending.append(finder.find({before.view(), desktop.view(), hint}));
      if (!random.one_in(3)) continue;

      const Rect lost = random.one_in(3) ? random.rect_in({150, 150}) : Rect{};
      fill_pixels(mirror.view().crop(lost), 0xff00ff);
      pending.forget_source(lost);
      pending.add_dirty(lost);
      shifts_applied += static_cast<int>(pending.shifts.size());
      apply_changes(std::exchange(pending, {}), desktop.view(), mirror.view());
      ASSERT_TRUE(same_pixels(mirror.view(), desktop.view())) << "seed " << seed << ", frame " << frame;
    }
  }
  EXPECT_GT(shifts_applied, 50);
}

}  // namespace
}  // namespace framewire::test
