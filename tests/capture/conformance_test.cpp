#include "capture/conformance.hpp"

#include "platform/demo/demo_backend.hpp"

namespace framewire::test {
namespace {

TEST(Conformance, Demo) { check_moving_source(*make_demo_backend(), {}); }

TEST(Conformance, DemoRegion) {
  check_moving_source(*make_demo_backend(), {.region = Rect{33, 21, 901, 555}});
}

}  // namespace
}  // namespace framewire::test
