#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "capture/backend.hpp"
#include "support/images.hpp"

// The promises of capture/source.hpp, checked alike for every backend. Link framewire_conformance.
namespace framewire::test {

// For a backend whose server the test is going to stop, so that the test need not wait out the real timeout.
inline constexpr Duration kShortAnswerTimeout = 300ms;

// A screen or a window whose pixels the test controls, and a backend that can capture it.
class Rig {
 public:
  struct Traits {
    int tolerance = 0;  // of each colour channel
    // The source gives nothing while nothing changes. False for one that polls.
    bool quiet_when_still = true;
    // Its damage for a small change is less than the whole picture.
    bool precise_damage = true;
  };

  // Why a situation cannot exist with this backend, or be brought about by this rig. The suite prints it.
  // Nothing if the rig has brought it about.
  using Obstacle = std::optional<std::string>;

  // The shared monitor, and another that is all kForeignColour. The first is primary, and has the number 1.
  enum class Monitors { kSharedFirst, kOtherFirst, kOtherAlone };

  // How the shared window meets another program's, which is all kForeignColour. It does not repaint.
  enum class Overlap { kGrowsOverIt, kCoveredByIt, kShapedAboveIt };

  static constexpr Pixel kForeignColour = 0xff2000;

  virtual ~Rig() = default;

  virtual Traits traits() const { return {}; }
  virtual Backend& backend() = 0;
  // Options that select the target, with no cursor in the pixels.
  virtual CaptureOptions options() const { return {.cursor = CursorMode::kHidden}; }
  // At least 64x64.
  virtual Size size() const = 0;
  // Shows `picture`, which has that size and differs from the previous one only within `changed`.
  virtual void show(ImageView picture, const Region& changed) = 0;
  // Changes size() to something else, or returns false if this rig cannot.
  virtual bool resize() { return false; }

  // For a rig whose options name no window. size() and show() go on meaning the shared monitor.
  virtual Obstacle arrange_monitors(Monitors /*layout*/) { return "the rig has one monitor"; }

  // For a rig whose options name a window. separate() undoes overlap(), but size() may stay changed.
  virtual Obstacle overlap(Overlap /*how*/) { return "the rig has one window"; }
  virtual void separate() {}
  // Closes the window. Another program opens one with its title and, if the system allows, its id.
  virtual Obstacle replace_window() { return "the rig has one window"; }
};

// Reads a source as the pipeline does: it keeps a copy of the picture up to date from the damage alone, holds
// on to recent buffers, and scribbles a cursor into them. A broken promise fails the test.
class Follower {
 public:
  Follower(Backend& backend, const CaptureOptions& options);

  // Takes one grab, if there is one in time. A lost source is opened again; other failures are thrown.
  bool step(Duration timeout);
  void catch_up();
  // Steps until the condition holds, and returns whether it did.
  bool step_until(const std::function<bool()>& condition);
  testing::AssertionResult reaches(ImageView expected, int tolerance = 0);
  // Steps until nothing has come for a while; false if grabs keep coming.
  bool settles();
  // Steps until the source fails with more than a loss.
  std::optional<SourceFailure> failure();
  // From now on, a grab with a pixel of this colour fails the test.
  void forbid(Pixel colour, int tolerance = 0) { forbidden_ = {colour, tolerance}; }

  ImageView picture() const { return copy_.view(); }
  const Cursor& cursor() const { return cursor_; }
  // Of all grabs since the previous call.
  Region take_damage();
  Source& source() { return *source_; }
  std::stop_source& stop() { return stop_; }

 private:
  struct Held {
    std::shared_ptr<Buffer> buffer;
    Image pixels;
  };

  struct Colour {
    Pixel value;
    int tolerance;
  };

  void take(const Grab& grab);

  Backend& backend_;
  CaptureOptions options_;
  std::stop_source stop_;
  std::unique_ptr<Source> source_;
  bool first_ = true;
  Image copy_;
  Cursor cursor_;
  Region damage_;
  std::deque<Held> held_;
  std::optional<Colour> forbidden_;
  Random random_{1};
};

// Runs every check on this rig, one after the other. The last may close its window.
void check_conformance(Rig& rig);

// The part of those that holds a backend to showing only what was shared.
void check_only_the_target_is_shown(Rig& rig);

// `set_stopped` stops and continues a server that the backend depends on, as SIGSTOP and SIGCONT do. This
// takes seconds, so check_conformance() leaves it out.
void check_a_stopped_server_is_a_pause(Rig& rig, const std::function<void(bool)>& set_stopped);

// `set_refresh_hz` changes the rate of the shared monitor.
void check_a_new_rate_is_followed(Rig& rig, const std::function<void(int)>& set_refresh_hz);

// The checks that need no known pixels, for a source that changes by itself.
void check_moving_source(Backend& backend, const CaptureOptions& options);

}  // namespace framewire::test
