#pragma once

#include "feed/notice_mailbox.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {

// Tells one viewer of the feed's rate, its relays, its pauses and its end, in whichever way that viewer
// understands. Those that understand none see the notices in their mailbox's pictures.
class StatusSender {
 public:
  enum class Way {
    kExtensionMessages,
    kPrivateEncoding,  // as a kind of update, so only while the viewer asks for one
    kNone,
  };

  StatusSender(const Hub& hub, NoticeMailbox& mailbox, std::stop_token server_stop)
      : hub_(hub), mailbox_(mailbox), server_stop_(std::move(server_stop)) {}

  // The viewer had to be greeted without a picture.
  void explain_missing_picture();
  // Whether the viewer needs a notice in its picture to learn of a pause.
  void set_notices(bool needed);
  // Writes what has changed since the last call. `size` is that of the viewer's picture.
  void write(Way way, Size size, ByteWriter& out);

 private:
  rfb::ShareStatus current_status() const;
  void show_end_notice(bool shown);
  void write_extension_messages(ByteWriter& out);

  const Hub& hub_;
  NoticeMailbox& mailbox_;
  std::stop_token server_stop_;
  bool awaits_first_picture_ = false;
  bool needs_notices_ = true;
  bool shows_end_notice_ = false;

  // What the viewer has been told.
  rfb::ShareStatus status_;
  double fps_ = 0;
  std::shared_ptr<const RelayChain> relay_chain_;
  bool said_goodbye_ = false;
};

}  // namespace framewire
