#include "server/update_requests.hpp"

#include "image/image.hpp"
#include "rfb/server_messages.hpp"

namespace framewire {
namespace {

// A request for the whole screen holds for any size that the screen takes later.
Rect lasting(Rect area, Size screen) {
  return contains(area, rect_of(screen)) ? Rect{0, 0, kMaxSide, kMaxSide} : area;
}

}  // namespace

void UpdateRequests::handle(const rfb::SetEncodings& message, ByteWriter& out) {
  has_fences_ = message.has(rfb::Encoding::kFence);
  // Without fences, nothing would hold continuous updates back.
  const bool can_push = has_fences_ && message.has(rfb::Encoding::kContinuousUpdates);
  if (can_push && !can_push_) rfb::write_end_of_continuous_updates(out);
  if (!can_push) continuous_ = {};
  can_push_ = can_push;
}

void UpdateRequests::handle(const rfb::UpdateRequest& message, Size screen) {
  if (message.incremental) has_stopped_ = false;
  once_ = bounding(once_, lasting(message.area, screen));
}

void UpdateRequests::handle(const rfb::EnableContinuousUpdates& message, Size screen, ByteWriter& out) {
  if (!has_fences_) throw ProtocolError("it asks for continuous updates without fences");
  continuous_ = message.enable ? lasting(message.area, screen) : Rect{};
  has_stopped_ = !message.enable;
  if (!message.enable) rfb::write_end_of_continuous_updates(out);
}

}  // namespace framewire
