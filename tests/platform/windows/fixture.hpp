#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <optional>
#include <string>

#include "capture/conformance.hpp"
#include "platform/windows/sim/machine.hpp"
#include "support/environment.hpp"

namespace framewire::test {

using Kind = SourceFailure::Kind;
using testing::HasSubstr;

inline constexpr Rect kSmallScreen{0, 0, 200, 120};

std::unique_ptr<Backend> backend_named(const std::string& name);

// Whether the work throws a SourceFailure of this kind whose text has this part.
testing::AssertionResult fails_with(Kind kind, const std::string& text, const std::function<void()>& work);

// A simulated machine that shows noise. At its end, no rule may be broken and no object left.
class SimulatedDesktop : public Rig {
 public:
  explicit SimulatedDesktop(std::string backend_name, std::vector<sim::Monitor> monitors = {{kSmallScreen}},
                            sim::Quirks quirks = {});
  ~SimulatedDesktop() override;

  Traits traits() const override { return rig_traits; }
  Backend& backend() override;
  CaptureOptions options() const override { return capture_options; }
  Size size() const override { return machine.size(); }
  void show(ImageView pixels, const Region& changed) override { machine.show(pixels, changed); }
  bool resize() override;

  void drop_backend() { backend_ = nullptr; }
  void paint(Rect rect);
  void paint_somewhere() { paint(random_.rect_in(picture.size())); }
  void plug(std::vector<sim::Monitor> monitors);
  // One that has the whole picture.
  Follower follow();
  std::unique_ptr<Source> open() { return backend().open({capture_options}); }

  sim::Machine machine;
  Image picture;
  Traits rig_traits;
  CaptureOptions capture_options;

 private:
  std::unique_ptr<Backend> backend_;
  Random random_{3};
};

// The source's next grab, which must come.
Grab next_grab(Source& source);

}  // namespace framewire::test
