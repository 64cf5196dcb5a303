#pragma once

#include <optional>

#include "server/outbox.hpp"
#include "server/update_sender.hpp"

namespace framewire {

// Tells a native viewer of its link: when the link begins or ceases to hold quality down, and otherwise once
// a second while the picture changes. A still screen costs no message.
class LinkStatusSender {
 public:
  LinkStatusSender(const UpdateSender& updates, Outbox& outbox) : updates_(updates), outbox_(outbox) {}

  // `has_written_change` says whether the outbox has just been given a change of the picture.
  void write_due(bool has_written_change, TimePoint now);
  TimePoint due() const;

 private:
  const UpdateSender& updates_;
  Outbox& outbox_;
  bool holds_quality_down_ = false;  // as the viewer was last told
  std::optional<TimePoint> interval_start_;
  TimePoint checked_at_{};
};

}  // namespace framewire
