#include "platform/windows/fixture.hpp"

#include "platform/platform.hpp"

namespace framewire::test {

std::unique_ptr<Backend> backend_named(const std::string& name) {
  return std::move(choose_backends({.backend = name}).front());
}

testing::AssertionResult fails_with(Kind kind, const std::string& text, const std::function<void()>& work) {
  try {
    work();
  } catch (const SourceFailure& failure) {
    const bool matches =
        failure.kind() == kind && std::string(failure.what()).find(text) != std::string::npos;
    return testing::AssertionResult(matches)
           << "kind " << static_cast<int>(failure.kind()) << ": " << failure.what();
  }
  return testing::AssertionFailure() << "nothing failed";
}

SimulatedDesktop::SimulatedDesktop(std::string backend_name, std::vector<sim::Monitor> monitors,
                                   sim::Quirks quirks)
    : machine(monitors, quirks),
      capture_options{.backend = std::move(backend_name), .cursor = CursorMode::kHidden} {
  plug(std::move(monitors));
}

SimulatedDesktop::~SimulatedDesktop() {
  drop_backend();
  EXPECT_TRUE(wait_until([] { return sim::Fake::census().empty(); }))
      << "leaked: " << testing::PrintToString(sim::Fake::census());
  EXPECT_THAT(machine.breaches(), testing::IsEmpty());
  EXPECT_EQ(machine.requests, sim::Requests{}) << "a setting was not taken back";
}

Backend& SimulatedDesktop::backend() {
  if (!backend_) backend_ = backend_named(capture_options.backend);
  return *backend_;
}

bool SimulatedDesktop::resize() {
  std::vector<sim::Monitor> monitors = machine.monitors;
  if (monitors.size() > 1) return false;
  monitors.front().area = {0, 0, random_.between(64, 300), random_.between(64, 300)};
  plug(std::move(monitors));
  return true;
}

void SimulatedDesktop::paint(Rect rect) {
  copy_pixels(noise_image(rect.size(), random_.bits()).view(), picture.view().crop(rect));
  machine.show(picture.view(), rect);
}

// Between the monitors, the desktop is black.
void SimulatedDesktop::plug(std::vector<sim::Monitor> monitors) {
  Region covered;
  for (const sim::Monitor& monitor : monitors) covered |= monitor.area;
  const Rect bounds = covered.bounds();
  picture = solid_image(bounds.size(), 0);
  copy_pixels(noise_image(bounds.size(), random_.bits()).view(), picture.view(),
              covered.translated(-bounds.origin()));
  machine.plug(std::move(monitors), picture.view());
}

Follower SimulatedDesktop::follow() {
  Follower follower(backend(), capture_options);
  EXPECT_TRUE(follower.reaches(picture.view(), rig_traits.tolerance));
  return follower;
}

Grab next_grab(Source& source) { return source.next(Clock::now() + kTimeout).value(); }

}  // namespace framewire::test
