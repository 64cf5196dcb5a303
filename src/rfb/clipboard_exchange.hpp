#pragma once

#include <optional>
#include <string>

#include "base/log.hpp"
#include "rfb/input_messages.hpp"

namespace framewire::rfb {

// One side of sharing the clipboard: in UTF-8 with a peer that knows the extended messages, and else in
// Latin-1. Its texts have LF between lines.
class ClipboardExchange {
 public:
  enum class Side { kServer, kViewer };

  ClipboardExchange(Side side, Log log) : side_(side), log_(std::move(log)) {}

  // A server calls this when its viewer has listed Encoding::kExtendedClipboard.
  void begin_extended();
  // Gives the peer's text, if the message has one within the limit. Throws ProtocolError.
  std::optional<std::string> handle(const CutText& message);
  // A viewer sends its text at once and keeps none, so a server's request never draws one out.
  void offer(std::string text);
  // Takes back the text that was offered.
  void withdraw();
  // Writes the messages that the calls above have made due.
  void write(ByteWriter& out);

  // Whether the peer has announced a text, and has yet to send it.
  bool awaits_text() const { return awaits_text_; }
  void give_up_awaited_text();

 private:
  std::optional<std::string> handle_extended(ByteReader body);
  std::optional<std::string> within_limit(std::optional<std::string> text) const;
  void write_text(const std::string& text, ByteWriter& out) const;
  void write_extended(std::uint32_t flags, const ByteWriter& rest, ByteWriter& out) const;
  ByteWriter& begin_message(ByteWriter& out) const;

  Side side_;
  Log log_;
  bool is_extended_ = false;
  std::size_t unasked_limit_bytes_ = 0;  // the longest text that the peer takes unasked
  std::optional<std::string> offered_;

  bool awaits_text_ = false;

  bool owes_abilities_ = false;
  bool owes_request_ = false;
  bool owes_notify_ = false;
  bool owes_text_ = false;
};

}  // namespace framewire::rfb
