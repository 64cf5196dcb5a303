#pragma once

#include <optional>
#include <vector>

#include "feed/grab.hpp"
#include "framewire/capture.hpp"
#include "platform/linux/portal/grant.hpp"

namespace framewire::portal {

// Joins the pictures of several monitors into one. Each monitor keeps its own pixels, the logical places are
// multiplied by the largest scale, and gaps are black. Where the portal tells no places, the monitors stand
// in a row. The methods throw SourceFailure if the picture is too large, or the region does not fit.
class Mosaic {
 public:
  explicit Mosaic(std::vector<GrantedStream> streams);

  // `grab` is the whole of the stream at this index, with any cursor in its pixels.
  void add(std::size_t index, const Grab& grab);
  // Returns nothing until each stream has added a grab, and afterwards while no stream has added a new grab.
  // Of the options, only the region counts.
  std::optional<Grab> take(const CaptureOptions& options);
  // Where each stream lies, before the region is applied.
  const std::vector<Rect>& areas() const { return areas_; }

 private:
  void resize(std::size_t index, Size size);

  std::vector<GrantedStream> streams_;
  std::vector<Rect> areas_;  // empty for a stream that has added nothing
  Image picture_;
  Region damage_;
  std::optional<TimePoint> changed_at_;
};

}  // namespace framewire::portal
