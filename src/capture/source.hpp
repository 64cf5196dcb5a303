#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/time.hpp"
#include "feed/grab.hpp"
#include "framewire/error.hpp"

namespace framewire {

// What a source or a backend throws. The kind tells the Supervisor what to do, and the source is closed.
class SourceFailure : public Error {
 public:
  enum class Kind {
    kLost,         // Reopen now; after ten tries in a row, treat it as unavailable.
    kPaused,       // Locked, minimised or disconnected: retry this backend for ever.
    kUnavailable,  // Use the next backend, and keep probing this one.
    kNoTarget,     // No such monitor, window or region: bad usage at the start, a pause later.
    kEnded,        // The window was closed or the user stopped the share: never retry.
  };

  SourceFailure(Kind kind, const std::string& reason) : SourceFailure(kind, usual_code(kind), reason) {}
  SourceFailure(Kind kind, ErrorCode code, const std::string& reason) : Error(code, reason), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  static ErrorCode usual_code(Kind kind) {
    if (kind == Kind::kNoTarget) return ErrorCode::kNoTarget;
    if (kind == Kind::kEnded) return ErrorCode::kShareEnded;
    return kind == Kind::kUnavailable ? ErrorCode::kNoBackend : ErrorCode::kOther;
  }

  Kind kind_;
};

inline SourceFailure screen_locked() {
  return {SourceFailure::Kind::kPaused, ErrorCode::kScreenLocked,
          "the screen is locked; capture resumes when it is unlocked"};
}

// The sound of everything is no substitute for that of one program.
inline SourceFailure unknown_window_process() {
  return {
      SourceFailure::Kind::kNoTarget, ErrorCode::kUnknownProgram,
      "this desktop does not tell which program owns the window, so its sound cannot be picked out: name the "
      "program, or ask for all the sound"};
}

struct SourceInfo {
  double refresh_hz = 0;    // 0 if unknown
  std::string wait_method;  // what next() sleeps on, for `doctor`
};

// One open OS capture, with no policy. One thread makes, uses and destroys it, but for interrupt().
class Source {
 public:
  using Deliver = std::function<void(Grab&)>;

  virtual ~Source() = default;

  // Sleeps until there is a new picture, and returns it. Returns nothing at `deadline`, or promptly once the
  // request's stop token fires. The first picture comes as soon as a true one can be had. The caller paces:
  // it calls no faster than it wants frames, and changes in between add up. Throws SourceFailure.
  virtual std::optional<Grab> next(TimePoint deadline) = 0;

  // Makes a next() that runs on another thread return soon. If none runs, the next one may return early.
  virtual void interrupt() {}
  // After the first picture: delivers all that has changed up to this call, without waiting for a change.
  virtual void catch_up(const Deliver& deliver) {
    if (std::optional<Grab> grab = next(Clock::now())) deliver(*grab);
  }

  // As things are now: it is asked again a few times a second.
  virtual SourceInfo info() const = 0;

  // Nobody is watching. A source that returns false is closed, and opened again later. One that is costly to
  // open (it would ask the user) stops working, returns true, and resumes in next() with a whole picture.
  virtual bool suspend() { return false; }
};

}  // namespace framewire
