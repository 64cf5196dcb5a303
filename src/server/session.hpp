#pragma once

#include <memory>
#include <optional>
#include <string>

#include "feed/hub.hpp"
#include "net/connection.hpp"
#include "server/encoder_set.hpp"
#include "server/session_group.hpp"
#include "server/backlog.hpp"
#include "server/link.hpp"
#include "server/quality.hpp"

namespace framewire {

// Serves one viewer that has logged in, on its connection's thread. While it waits, for the viewer or in a
// write, it holds no picture, so a stalled viewer costs one encoded update and nothing more.
class Session {
 public:
  Session(net::Connection& connection, const std::shared_ptr<Hub>& hub, SessionGroup& group, int quality);

  // Ends only by throwing: net::ConnectionClosed, or an Error that says what the viewer did wrong.
  [[noreturn]] void run();

 private:
  void greet();
  void receive(TimePoint deadline);
  void handle(const rfb::SetPixelFormat& message);
  void handle(const rfb::SetEncodings& message);
  void handle(const rfb::UpdateRequest& message);
  void handle(const rfb::EnableContinuousUpdates& message);
  void handle(const rfb::Fence& message);
  void handle(const rfb::SetDesktopSize& message);

  Rect wanted_area() const;
  TimePoint update_due() const;
  void write_status();
  void write_update();
  bool write_new_size(Size size);
  void write_pixels(Delivery delivery, TimePoint now);
  std::int64_t refinement_budget_px(bool alongside_changes, TimePoint now) const;
  void request_ack();
  void flush();

  net::Connection& connection_;
  std::shared_ptr<Hub> hub_;
  Mailbox mailbox_;
  SessionGroup::Member member_;
  rfb::ClientParser parser_;
  EncoderSet writer_;
  ByteWriter out_;

  Link link_;
  Quality quality_;
  Backlog backlog_;
  ServerStats unreported_;

  // What the viewer has asked for and been told.
  rfb::SetEncodings abilities_;
  Size size_;
  Rect requested_;
  Rect continuous_;
  bool owes_layout_ = false;
  bool owes_resize_refusal_ = false;
  std::string paused_reason_;

  bool awaits_picture_ = false;
  TimePoint last_refinement_{};
};

}  // namespace framewire
