#pragma once

#include <optional>

#include "feed/picture_hub.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {

// Passes the looks that this side's consumers ask for on to the server, for one connection.
class RemoteLooks {
 public:
  RemoteLooks(PictureHub& hub, const std::optional<Rect>& region)
      : hub_(hub), area_(region.value_or(Rect{0, 0, kMaxSide, kMaxSide})) {}

  void handle(const rfb::MarkSupport& /*message*/) { is_supported_ = true; }
  void handle(const rfb::LookDone& message);
  void handle(const rfb::Heartbeat& message);
  // Call this only while the server is being asked for pictures.
  void write_requests(ByteWriter& out, bool gets_heartbeats);

 private:
  PictureHub& hub_;
  Rect area_;  // What is lossy elsewhere does not matter.
  bool is_supported_ = false;
  LookNumbers requested_;
};

}  // namespace framewire
