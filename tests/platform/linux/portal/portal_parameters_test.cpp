#include <gtest/gtest.h>
#include <spa/param/video/format-utils.h>

#include <cmath>

#include "platform/linux/portal/parameters.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

// The properties of a video format, each with any type, any number of values and any bits.
const spa_pod& random_video_format(Random& random, spa_pod_builder& builder) {
  struct Property {
    std::uint32_t key;
    std::uint32_t type;
    std::uint32_t value_bytes;
  };
  constexpr std::array<Property, 5> kProperties{{{SPA_FORMAT_VIDEO_format, SPA_TYPE_Id, 4},
                                                 {SPA_FORMAT_VIDEO_size, SPA_TYPE_Rectangle, 8},
                                                 {SPA_FORMAT_VIDEO_framerate, SPA_TYPE_Fraction, 8},
                                                 {SPA_FORMAT_VIDEO_maxFramerate, SPA_TYPE_Fraction, 8},
                                                 {SPA_FORMAT_VIDEO_modifier, SPA_TYPE_Long, 8}}};
  const auto word = [&] { return random.one_in(8) ? random.bits() : random.bits() % 14; };
  spa_pod_frame object{};
  spa_pod_builder_push_object(&builder, &object, SPA_TYPE_OBJECT_Format, SPA_PARAM_Format);
  for (const Property& property : kProperties) {
    if (random.one_in(8)) continue;
    spa_pod_builder_prop(&builder, property.key, 0);
    const Property& shape = random.one_in(8) ? kProperties[random.between(0, 4)] : property;
    const bool is_choice = random.one_in(3);
    spa_pod_frame choice{};
    if (is_choice) spa_pod_builder_push_choice(&builder, &choice, random.between(0, SPA_CHOICE_Flags), 0);
    for (int count = is_choice ? random.between(1, 4) : 1; count > 0; --count) {
      const std::array value{shape.value_bytes, shape.type, word(), word()};
      spa_pod_builder_primitive(&builder, reinterpret_cast<const spa_pod*>(value.data()));
    }
    if (is_choice) spa_pod_builder_pop(&builder, &choice);
  }
  return *static_cast<const spa_pod*>(spa_pod_builder_pop(&builder, &object));
}

TEST(PipeWireFormats, AnyOneIsRefusedOrUsable) {
  int usable = 0;
  for (std::uint32_t seed = 0; seed < 5000; ++seed) {
    Random random(seed);
    std::array<std::uint64_t, 128> memory{};
    spa_pod_builder builder{};
    spa_pod_builder_init(&builder, memory.data(), sizeof memory);
    const spa_pod& format = random_video_format(random, builder);

    ASSERT_TRUE(std::isfinite(portal::parse_offered_rate(format).refresh_hz)) << seed;
    const std::optional<portal::AgreedFormat> agreed = portal::parse_agreed_format(format);
    if (!agreed) continue;
    ++usable;
    ASSERT_TRUE(is_valid(agreed->size) && std::isfinite(agreed->max_fps)) << seed;
    ASSERT_TRUE(!agreed->dma_buf || agreed->pixels.native()) << seed;
  }
  EXPECT_GT(usable, 100);
}

}  // namespace
}  // namespace framewire::test
