#pragma once

#include "image/geometry.hpp"
#include "rfb/client_messages.hpp"

namespace framewire {

// The area of the screen for which one viewer wants updates, either once or continuously.
class UpdateRequests {
 public:
  // Writes the offer of continuous updates when the viewer first lists all that they need.
  void handle(const rfb::SetEncodings& message, ByteWriter& out);
  void handle(const rfb::UpdateRequest& message, Size screen);
  // Throws ProtocolError if the viewer has no fences.
  void handle(const rfb::EnableContinuousUpdates& message, Size screen, ByteWriter& out);

  Rect wanted_area(Size screen) const { return intersection(bounding(once_, continuous_), rect_of(screen)); }
  // The viewer has turned continuous updates off, and does not ask for updates one by one.
  bool is_resting() const { return has_stopped_ && once_.empty(); }
  // One update answers all single requests so far.
  void note_answer() { once_ = {}; }

 private:
  bool has_fences_ = false;
  bool can_push_ = false;
  bool has_stopped_ = false;
  Rect once_;
  Rect continuous_;
};

}  // namespace framewire
