#pragma once

#include <deque>

#include "feed/input_hub.hpp"
#include "receiver/remote_screen.hpp"
#include "rfb/clipboard_exchange.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {

// Sends the input of this side's controllers to a server that offers control, and publishes its clipboard.
class RemoteInput {
 public:
  // `wake` is called, on any thread, when there is input to write.
  RemoteInput(InputHub& hub, const RemoteScreen& screen, std::function<void()> wake, const Log& log);
  RemoteInput(const RemoteInput&) = delete;
  RemoteInput& operator=(const RemoteInput&) = delete;
  ~RemoteInput();

  void handle(const rfb::ControlOffer& message);
  void handle(const rfb::ViewerCursor& message);
  void handle(const rfb::CopyAge& message);
  void handle(const rfb::CutText& message);
  void handle(const rfb::MarkSupport& /*message*/) { answers_marks_ = true; }
  void handle(const rfb::InputMarkReached& message);
  void write(ByteWriter& out);

 private:
  void write(const KeyInput& input, ByteWriter& out);
  void write(const RepeatStopInput& input, ByteWriter& out);
  void write(const MotionInput& input, ByteWriter& out) const;
  static void write(const MonitorInput& input, ByteWriter& out);
  void write(const PointerInput& input, ByteWriter& out) const;
  void write(const ButtonInput& input, ByteWriter& out);
  void write(const WheelInput& input, ByteWriter& out) const;
  void write(const ClipboardInput& input, ByteWriter& out);
  void write(const MarkInput& input, ByteWriter& out);

  InputHub& hub_;
  const RemoteScreen& screen_;
  rfb::ClipboardExchange clipboard_;
  std::uint16_t buttons_ = 0;
  std::optional<KeyLayout> told_layout_;
  // Whether the server reports each copy. Otherwise each text that goes either way counts as a copy.
  bool is_told_of_copies_ = false;
  bool answers_marks_ = false;
  std::deque<MarkInput> unanswered_marks_;  // The last has the id `last_mark_id_`.
  std::uint32_t last_mark_id_ = 0;
};

}  // namespace framewire
