#include <gtest/gtest.h>

#include "platform/linux/portal/mosaic.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

using portal::GrantedStream;
using portal::Mosaic;

Grab grab_of(const Image& picture, const Region& damage = {}) {
  return {.pixels = picture.view(), .damage = damage};
}

TEST(PortalMosaic, MonitorsKeepTheirPixelsAndTheirPlaces) {
  Mosaic mosaic({{.logical_origin = Point{-100, 0}, .logical_size = {100, 50}},
                 {.logical_origin = Point{0, 10}, .logical_size = {60, 60}}});
  mosaic.add(1, grab_of(solid_image({60, 60}, 1)));
  EXPECT_FALSE(mosaic.take({})) << "a monitor is still missing";
  mosaic.add(0, grab_of(solid_image({200, 100}, 2)));
  EXPECT_EQ(mosaic.areas(), (std::vector<Rect>{{0, 0, 200, 100}, {200, 20, 60, 60}}));
  EXPECT_EQ(mosaic.take({}).value().pixels.size, (Size{260, 100}));
  EXPECT_FALSE(mosaic.take({}));

  mosaic.add(1, grab_of(solid_image({60, 60}, 3), Rect{0, 0, 5, 50}));
  const Grab in_region = mosaic.take({.region = Rect{190, 10, 30, 30}}).value();
  EXPECT_EQ(in_region.damage, Region(Rect{10, 10, 5, 20}));
  EXPECT_EQ(*in_region.pixels.at({10, 10}) & 0xff, 3U);
}

TEST(PortalMosaic, ItsDamageKeepsACopyExactThroughChangesAndResizes) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<Image> monitors(3);
    Mosaic mosaic{std::vector<GrantedStream>(monitors.size())};
    Image copy;
    for (std::uint32_t step = 0; step < 60; ++step) {
      const std::size_t index = random.between(0, 2);
      Image& monitor = monitors[index];
      const bool is_new = !is_valid(monitor.size()) || random.one_in(8);
      if (is_new) monitor = noise_image({random.between(1, 40), random.between(1, 40)}, step);
      const Rect change = random.rect_in(monitor.size());
      fill_pixels(monitor.view().crop(change), step);
      mosaic.add(index, grab_of(monitor, is_new ? rect_of(monitor.size()) : change));

      const std::optional<Grab> grab = random.one_in(2) ? mosaic.take({}) : std::nullopt;
      if (!grab) continue;
      if (copy.size() != grab->pixels.size) copy = copy_of(grab->pixels);
      copy_pixels(grab->pixels, copy.view(), grab->damage);
      for (std::size_t each = 0; each < monitors.size(); ++each)
        ASSERT_TRUE(same_pixels(copy.view().crop(mosaic.areas()[each]), monitors[each].view())) << seed;
    }
  }
}

}  // namespace
}  // namespace framewire::test
