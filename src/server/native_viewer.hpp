#pragma once

#include <optional>

#include "feed/cadence.hpp"
#include "server/link_status_sender.hpp"
#include "server/look_answerer.hpp"
#include "server/opus_choice.hpp"
#include "server/sound_coder.hpp"
#include "server/sound_sender.hpp"
#include "server/status_sender.hpp"
#include "server/viewer.hpp"

namespace framewire {

// A viewer that knows framewire's extension messages, such as a Receiver or the browser page. Those messages
// give it the feed's status, sound, capture times and the state of its link, and let it limit its rate.
class NativeViewer final : public Viewer {
 public:
  // Writes Hello and MarkSupport.
  explicit NativeViewer(const ViewerContext& context);

  void handle(const rfb::ClientMessage& message, TimePoint now) override;
  void write_due(TimePoint now) override;
  TimePoint due(TimePoint now) const override;
  TimePoint changes_allowed_at() const override { return rate_limit_ ? rate_limit_->opens() : TimePoint{}; }

 private:
  void handle_each(const rfb::SetEncodings& message, TimePoint now);
  void handle_each(const rfb::UpdateRequest& message, TimePoint now);
  void handle_each(const rfb::Listen& message, TimePoint now);
  void handle_each(const rfb::RateLimit& message, TimePoint now);
  void handle_each(const rfb::DecodeTime& message, TimePoint now);
  void handle_each(const rfb::DecoderOffer& message, TimePoint /*now*/) { decodes_opus_ = message.opus; }
  void handle_each(const rfb::LookRequest& message, TimePoint /*now*/) { looks_.handle(message); }
  void handle_each(const auto& /*message*/, TimePoint /*now*/) {}

  void write_sound(TimePoint now);
  TimePoint rest_of_sound_due() const;
  TimePoint update_due(TimePoint now) const;
  TimePoint heartbeat_due() const;
  // Returns whether the update has changed the picture.
  bool write_update(TimePoint now);

  const ViewerContext& context_;
  StatusSender status_;
  LinkStatusSender link_status_;
  LookAnswerer looks_;
  SoundSender sound_;
  SoundCoder sound_coder_;
  OpusChoice opus_choice_;
  bool has_asked_for_decoders_ = false;
  bool decodes_opus_ = false;
  std::optional<Cadence> rate_limit_;
  bool lists_parts_ = false;
  bool is_listening_ = false;
  std::uint64_t timed_sequence_ = 0;  // of the last picture whose CaptureTime the viewer has
};

}  // namespace framewire
