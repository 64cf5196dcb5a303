#pragma once

#include <memory>
#include <optional>
#include <string>

#include "net/connection.hpp"
#include "rfb/extension_messages.hpp"
#include "server/encoder_set.hpp"
#include "server/picture_sender.hpp"
#include "server/session_group.hpp"

namespace framewire {

// The RFB conversation with one viewer that has logged in, on its connection's thread. While it waits it
// holds no picture, so a stalled viewer costs one encoded update and nothing more.
class Session {
 public:
  Session(net::Connection& connection, const std::shared_ptr<Hub>& hub, SessionGroup& group, int quality);

  // Ends only by throwing: net::ConnectionClosed, or an Error that says what the viewer did wrong.
  [[noreturn]] void run();

 private:
  void greet();
  [[noreturn]] void say_goodbye();
  void receive(TimePoint deadline);
  void handle(const rfb::SetPixelFormat& message);
  void handle(const rfb::SetEncodings& message);
  void handle(const rfb::UpdateRequest& message);
  void handle(const rfb::EnableContinuousUpdates& message);
  void handle(const rfb::Fence& message);
  void handle(const rfb::SetDesktopSize& message);

  bool has(rfb::Encoding ability) const { return abilities_.has(ability); }
  bool can_take_update() const;
  Rect wanted_area() const;
  TimePoint update_due() const;
  TimePoint heartbeat_due() const;

  void write_status();
  void write_update();
  bool write_new_size(Size size);
  void write_pixels(Delivery delivery);
  void request_ack();
  void flush();

  net::Connection& connection_;
  std::shared_ptr<Hub> hub_;
  Mailbox mailbox_;
  SessionGroup::Member member_;
  std::stop_token server_stop_;
  rfb::ClientParser parser_;
  EncoderSet encoders_;
  PictureSender sender_;
  ByteWriter out_;
  ServerStats unreported_;

  // What the viewer has asked for.
  rfb::SetEncodings abilities_;
  Rect requested_;
  Rect continuous_;
  bool owes_layout_ = false;
  bool owes_resize_refusal_ = false;

  // What it has been told.
  Size size_;
  rfb::ShareStatus status_;
  double fps_ = 0;
  TimePoint last_sent_{};
  std::uint64_t last_sequence_ = 0;  // of the picture that the last update came from

  bool awaits_picture_ = false;
};

}  // namespace framewire
