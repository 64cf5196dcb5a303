#pragma once

#include <stop_token>

#include "feed/hub.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {

// Tells a native viewer of the feed's rate, its relays, its sound, its pauses and its end.
class StatusSender {
 public:
  StatusSender(Hub& hub, std::stop_token server_stop) : hub_(hub), server_stop_(std::move(server_stop)) {}

  // Writes what has changed since the last call.
  void write_news(ByteWriter& out);

 private:
  rfb::ShareStatus share_status() const;

  Hub& hub_;
  std::stop_token server_stop_;

  // What the viewer has been told.
  double fps_ = 0;
  std::shared_ptr<const RelayChain> relay_chain_;
  rfb::ShareStatus share_status_;
  rfb::SoundOffer sound_offer_;
  bool has_said_goodbye_ = false;
};

}  // namespace framewire
