#pragma once

#include <memory>
#include <utility>

#include "feed/hub.hpp"

namespace framewire {

// States one consumer's need for as long as it lives. A producer works only for the needs that are stated.
// Use each Interest from one thread at a time.
class Interest {
 public:
  Interest(std::shared_ptr<Hub> hub, Need need) : hub_(std::move(hub)), need_(need) {
    hub_->pictures().add_need(need_);
  }
  Interest(const Interest&) = delete;
  Interest& operator=(const Interest&) = delete;
  ~Interest() { hub_->pictures().remove_need(need_); }

  // Takes no lock if the need stays the same.
  void set_need(Need need) {
    if (need == need_) return;
    // The new need comes first, so that the producer never sees a moment with neither.
    hub_->pictures().add_need(need);
    hub_->pictures().remove_need(std::exchange(need_, need));
  }

 private:
  std::shared_ptr<Hub> hub_;
  Need need_;
};

}  // namespace framewire
