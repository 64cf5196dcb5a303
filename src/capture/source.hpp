#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/time.hpp"
#include "feed/buffer_pool.hpp"
#include "change/changes.hpp"
#include "framewire/error.hpp"
#include "framewire/frame.hpp"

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

  SourceFailure(Kind kind, const std::string& reason) : Error(reason), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// One picture from a source.
struct Grab {
  // The whole target, upright, cropped to the region and without our cursor. A source may scale it to
  // output_size(); otherwise that is done for it.
  ImageView pixels;
  // If set, `pixels` is buffer->pixels and becomes the frame with no copy. The cursor is painted into it and
  // added to its stale region. If null, `pixels` is only borrowed until the source's next call.
  std::shared_ptr<Buffer> buffer;
  // Covers all of `pixels` that changed since the last grab. It is ignored for the first, and after a change
  // of size. When only the cursor changed, it is empty and `pixels` is the same picture again.
  Region damage;
  // Offsets that the OS says pixels moved by: only guesses, and their destinations are in `damage` too.
  OffsetList move_hints;

  // The size before any scaling, if the source scaled. The cursor's position is in these unscaled pixels.
  std::optional<Size> unscaled_size;
  Cursor cursor;
  // When the OS presented the picture or, failing that, when reading it back began.
  TimePoint time;
};

struct SourceInfo {
  double refresh_hz = 0;    // 0 if unknown
  std::string wait_method;  // what next() sleeps on, for `doctor`
};

// One open OS capture, with no policy. One thread makes, uses and destroys it.
class Source {
 public:
  virtual ~Source() = default;

  // Sleeps until there is a new picture, and returns it. Returns nothing at `deadline`, or promptly once the
  // request's stop token fires. The first picture comes as soon as a true one can be had. The caller paces:
  // it calls no faster than it wants frames, and changes in between add up. Throws SourceFailure.
  virtual std::optional<Grab> next(TimePoint deadline) = 0;

  virtual SourceInfo info() const = 0;

  // Nobody is watching. A source that returns false is closed, and opened again later. One that is costly to
  // open (it would ask the user) stops working, returns true, and resumes in next() with a whole picture.
  virtual bool suspend() { return false; }
};

}  // namespace framewire
