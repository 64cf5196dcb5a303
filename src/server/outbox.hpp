#pragma once

#include <array>
#include <functional>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace framewire {

// The messages that are about to go to one viewer, in lanes by priority. The outbox alone decides what may be
// written now. It does no I/O and reads no clock.
//
// Bytes in a socket cannot be recalled or overtaken. So a writer keeps its content until its lane has room,
// and cuts long content into parts, between which the other lanes get their turn.
class Outbox {
 public:
  // The most urgent comes first.
  enum class Lane : std::uint8_t { kControl, kSound, kPicture, kBulk };

  // Whether a writer may add to the lane now. An answer to the viewer's own message needs no room.
  bool has_room(Lane lane) const;
  ByteWriter& operator[](Lane lane) { return lanes_.at(static_cast<std::size_t>(lane)); }
  bool empty() const;

  // The socket has not yet taken all that was sent.
  void set_socket_full(bool is_full) { is_socket_full_ = is_full; }
  // The picture lane ends in the middle of a message, which no other message may interrupt.
  void set_picture_unfinished(bool is_unfinished) { is_picture_unfinished_ = is_unfinished; }

  // Passes `write` all that may leave, in the order in which it must, and returns the number of bytes.
  std::size_t send(TimePoint now, const std::function<void(ByteSpan)>& write);
  TimePoint last_sent_at() const { return last_sent_at_; }

 private:
  std::array<ByteWriter, 4> lanes_;
  bool is_socket_full_ = false;
  bool is_picture_unfinished_ = false;
  bool has_sent_start_of_picture_ = false;  // of the message that was unfinished at the last send()
  TimePoint last_sent_at_{};
};

}  // namespace framewire
