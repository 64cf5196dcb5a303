#include "server/acks.hpp"

#include <cassert>

namespace framewire {
namespace {

constexpr const char* kPingPayload = "there?";

}  // namespace

void Acks::set_uses_fences(bool uses_fences, ByteWriter& out) {
  if (uses_fences == uses_fences_) return;
  uses_fences_ = uses_fences;
  link_.forget_in_flight();
  unsent_bytes_.clear();
  if (!uses_fences) return;
  // A first fence shows the viewer that the server knows fences, and shows the server the delay.
  write_request(out);
  note_probe();
}

void Acks::note_update(std::size_t bytes) {
  assert(bytes > 0);
  unsent_bytes_.push_back(bytes);
}

void Acks::note_rest_of_update(std::size_t bytes) {
  assert(unsent_bytes_.empty());
  link_.count_part(bytes);
}

void Acks::count_departure(TimePoint now) {
  for (const std::size_t bytes : unsent_bytes_) {
    if (bytes == 0) {
      link_.count_probe(now);
    } else {
      link_.count_update(bytes, now);
    }
  }
  unsent_bytes_.clear();
}

void Acks::write_request(ByteWriter& out) const {
  if (uses_fences_) rfb::write(rfb::Fence{rfb::kFenceRequest | rfb::kFenceBlockBefore}, out);
}

void Acks::write_ping(ByteWriter& out) { rfb::write(rfb::Fence{rfb::kFenceRequest, kPingPayload}, out); }

void Acks::count_fence_reply(const rfb::Fence& reply, TimePoint now, ByteWriter& out) {
  if (reply.payload == kPingPayload) return;
  link_.count_ack(now);
  if (!uses_fences_ || !unsent_bytes_.empty() || !link_.wants_probe_alone(now)) return;
  write_request(out);
  note_probe();
}

void Acks::count_update_request(TimePoint now) {
  if (uses_fences_) return;
  // A request that comes before the greeting has left answers that probe, and says nothing about the delay.
  if (!unsent_bytes_.empty() && unsent_bytes_.front() == 0) {
    unsent_bytes_.erase(unsent_bytes_.begin());
  } else {
    link_.count_ack(now);
  }
}

}  // namespace framewire
