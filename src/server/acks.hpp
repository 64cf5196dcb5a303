#pragma once

#include "base/small_list.hpp"
#include "rfb/client_messages.hpp"
#include "server/link.hpp"

namespace framewire {

// Asks one viewer for acks, and tells a Link what leaves and what is acknowledged. An ack is the reply to a
// fence. From a viewer without fences, the next request for an update is the ack.
class Acks {
 public:
  explicit Acks(Link& link) : link_(link) {}

  bool uses_fences() const { return uses_fences_; }
  void set_uses_fences(bool uses_fences, ByteWriter& out);

  // These three note what has been written. The link counts it only in count_departure(), because the time
  // that encoding takes must not pass for the link's delay.
  void note_probe() { unsent_bytes_.push_back(0); }
  void note_update(std::size_t bytes);
  void note_rest_of_update(std::size_t bytes);
  void count_departure(TimePoint now);

  // Writes nothing for a viewer without fences.
  void write_request(ByteWriter& out) const;
  // A fence that only shows whether the viewer is still there. Its reply is no ack.
  static void write_ping(ByteWriter& out);

  // Writes a probe if the link wants one now that it is idle.
  void count_fence_reply(const rfb::Fence& reply, TimePoint now, ByteWriter& out);
  void count_update_request(TimePoint now);

 private:
  Link& link_;
  bool uses_fences_ = false;
  SmallList<std::size_t, 4> unsent_bytes_;  // of each probe (0) and update, in the order of writing
};

}  // namespace framewire
