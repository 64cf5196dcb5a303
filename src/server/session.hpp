#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "feed/cadence.hpp"
#include "net/connection.hpp"
#include "server/encoder_set.hpp"
#include "server/picture_sender.hpp"
#include "server/session_group.hpp"
#include "server/sound_sender.hpp"
#include "server/status_sender.hpp"
#include "server/update_splitter.hpp"
#include "server/viewer_input.hpp"

namespace framewire {

// The RFB conversation with one viewer that has logged in, on its connection's thread. A stalled viewer
// costs one update in the private encoding, or one portion of an update in any other, and two seconds of
// sound.
class Session {
 public:
  Session(net::Connection& connection, const std::shared_ptr<Hub>& hub, SessionGroup& group, int quality);

  // Without this, the viewer's input is dropped. It must come before run().
  void give_control(const Log& log, bool with_clipboard);

  // Ends only by throwing: net::ConnectionClosed, or an Error that says what the viewer did wrong.
  [[noreturn]] void run();

 private:
  void greet();
  void receive(TimePoint deadline);
  void dispatch(const rfb::ClientMessage& message);
  void handle(const rfb::SetPixelFormat& message);
  void handle(const rfb::SetEncodings& message);
  void handle(const rfb::UpdateRequest& message);
  void handle(const rfb::EnableContinuousUpdates& message);
  void handle(const rfb::Fence& message);
  void handle(const rfb::SetDesktopSize& message);
  void handle(const rfb::Listen& message);
  void handle(const rfb::RateLimit& message);
  void handle(const rfb::QemuAudioSwitch& message);
  void handle(const rfb::QemuAudioFormat& message) { sound_sender_.handle(message); }
  void handle(const rfb::KeyEvent& message) { pass_to_input(message); }
  void handle(const rfb::PointerEvent& message) { pass_to_input(message); }
  void handle(const rfb::Paste& message) { pass_to_input(message); }
  void handle(const rfb::CutText& message) { pass_to_input(message); }
  void pass_to_input(const auto& message) {
    if (input_) input_->handle(message);
  }
  void handle(const rfb::UnusedMessage& /*message*/) {}

  bool has(rfb::Encoding ability) const { return abilities_.has(ability); }
  bool uses_layouts() const;
  bool is_within_update() const { return encoders_.has_more_portions(); }
  // An ability of the viewer's that it must be told it may use.
  std::optional<rfb::Encoding> owed_confirmation() const;
  bool can_take_update() const;
  Rect wanted_area() const;
  TimePoint allowed_at() const { return rate_limit_ ? rate_limit_->opens() : TimePoint{}; }
  TimePoint ready_at() const;
  TimePoint update_due() const;
  TimePoint heartbeat_due() const;
  StatusSender::Way way_to_tell_status() const;

  void write_due_messages();
  void write_for_input();
  void write_heartbeat();
  void write_empty_update();
  void write_update();
  void write_owed_layout();
  void add_confirmations(std::size_t start_of_update);
  bool write_picture();
  bool write_new_size(Size size);
  void write_pixels(Delivery delivery);
  void write_portion();
  void write_part();
  void end_update();
  void request_ack();
  void flush();

  net::Connection& connection_;
  std::shared_ptr<Hub> hub_;
  NoticeMailbox mailbox_;
  SessionGroup& group_;
  SessionGroup::Member member_;
  std::stop_token server_stop_;
  rfb::ClientParser parser_;
  EncoderSet encoders_;
  PictureSender sender_;
  StatusSender status_sender_;
  SoundSender sound_sender_;
  std::optional<ViewerInput> input_;
  UpdateSplitter splitter_;
  ByteWriter out_;
  ServerStats unreported_;

  // What the viewer has asked for.
  rfb::SetEncodings abilities_;
  Rect requested_;
  Rect continuous_;
  bool is_resting_ = false;  // it has turned continuous updates off, and does not ask for them one by one
  std::optional<Cadence> rate_limit_;
  bool owes_layout_ = false;
  bool owes_resize_refusal_ = false;
  bool awaits_synced_message_ = false;         // after a fence with SyncNext
  std::vector<rfb::ClientMessage> postponed_;  // until the update's last portion is written

  // What it has been told.
  Size size_;
  bool has_layout_ = false;
  std::vector<rfb::Encoding> confirmed_;
  TimePoint last_sent_{};
  std::uint64_t last_sequence_ = 0;  // of the picture that the last update came from

  std::shared_ptr<const Picture> kept_;  // for the update's later portions; without it they show the newest
  bool awaits_picture_ = false;
};

}  // namespace framewire
