#pragma once

#include "platform/windows/fixture.hpp"

namespace framewire::test {

using State = Status::State;

// A reader of the public Capture, who stays connected.
class Watcher {
 public:
  explicit Watcher(SimulatedDesktop& desktop)
      : capture(desktop.options()), desktop_(desktop), reader_(capture) {}

  testing::AssertionResult sees(ImageView expected) {
    const auto matches = [&] {
      return frame ? same_pixels(view_of(*frame), expected) : testing::AssertionFailure() << "no frame";
    };
    for (const TimePoint give_up = Clock::now() + kTimeout; !matches() && Clock::now() < give_up;) {
      std::optional<Frame> next = reader_.next(50ms);
      if (next && (!frame || frame->size != next->size)) sizes.push_back(next->size);
      if (next) frame = std::move(next);
    }
    return matches() << "; " << capture.status().reason;
  }

  testing::AssertionResult sees_a_change() {
    desktop_.paint_somewhere();
    return sees(desktop_.picture.view());
  }

  testing::AssertionResult reaches(State state, const std::string& backend, const std::string& reason = "") {
    Status status;
    const bool reached = wait_until([&] {
      status = capture.status();
      return status.state == state && status.backend == backend &&
             status.reason.find(reason) != std::string::npos;
    });
    return testing::AssertionResult(reached) << status.backend << ": " << status.reason;
  }

  Capture capture;
  std::optional<Frame> frame;
  std::vector<Size> sizes;

 private:
  SimulatedDesktop& desktop_;
  FrameReader reader_;
  // Capture works only as fast as frames are taken, also while a test waits for something else.
  FrameListener always_ready_{capture, [](const Frame&) {}};
};

}  // namespace framewire::test
