#include <gmock/gmock.h>

#include "capture/conformance.hpp"
#include "support/environment.hpp"

namespace framewire::test {
namespace {

testing::AssertionResult follows_new_noise(Rig& rig, Follower& follower, std::uint32_t seed) {
  const Image picture = noise_image(rig.size(), seed);
  rig.show(picture.view(), rect_of(picture.size()));
  return follower.reaches(picture.view(), rig.traits().tolerance);
}

// Under a short timeout a busy machine can pass for a silent server. That is only a pause, so the follower
// goes on as a Supervisor would.
bool comes_to_follow_new_noise(Rig& rig, std::optional<Follower>& follower, std::uint32_t seed) {
  return wait_until([&] {
    try {
      if (!follower) follower.emplace(rig.backend(), rig.options());
      return static_cast<bool>(follows_new_noise(rig, *follower, seed));
    } catch (const SourceFailure& failure) {
      if (failure.code() != ErrorCode::kDisplaySilent) throw;
      return false;
    }
  });
}

}  // namespace

void check_a_stopped_server_is_a_pause(Rig& rig, const std::function<void(bool)>& set_stopped) {
  const auto is_silence =
      testing::AllOf(testing::Property(&SourceFailure::kind, SourceFailure::Kind::kPaused),
                     testing::Property(&SourceFailure::code, ErrorCode::kDisplaySilent));
  std::optional<Follower> follower;
  ASSERT_TRUE(comes_to_follow_new_noise(rig, follower, 1));
  set_stopped(true);
  EXPECT_THAT(follower->failure(), testing::Optional(is_silence));
  EXPECT_THAT(follower->failure(), testing::Optional(is_silence)) << "when it is opened again";
  EXPECT_THAT([&] { rig.backend().monitors(); }, testing::Throws<SourceFailure>(is_silence));
  set_stopped(false);
  EXPECT_TRUE(comes_to_follow_new_noise(rig, follower, 2));
}

void check_a_new_rate_is_followed(Rig& rig, const std::function<void(int)>& set_refresh_hz) {
  Follower follower(rig.backend(), rig.options());
  for (const int refresh_hz : {75, 165}) {
    set_refresh_hz(refresh_hz);
    ASSERT_TRUE(follows_new_noise(rig, follower, refresh_hz));
    EXPECT_TRUE(follower.step_until([&] { return follower.source().info().refresh_hz == refresh_hz; }))
        << refresh_hz;
  }
}

}  // namespace framewire::test
