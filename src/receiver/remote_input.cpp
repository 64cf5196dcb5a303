#include "receiver/remote_input.hpp"

#include <utility>

namespace framewire {
namespace {

void write_buttons(Point at, bool is_relative, std::uint16_t bits, ByteWriter& out) {
  if (is_relative) return rfb::write_extension(rfb::RelativePointer{{}, bits}, out);
  rfb::write(rfb::PointerEvent{at, bits}, out);
}

}  // namespace

RemoteInput::RemoteInput(InputHub& hub, const RemoteScreen& screen, std::function<void()> wake,
                         const Log& log)
    : hub_(hub), screen_(screen), clipboard_(rfb::ClipboardExchange::Side::kViewer, log) {
  hub_.set_on_input(std::move(wake));
}

RemoteInput::~RemoteInput() {
  hub_.set_on_input({});
  hub_.set_status({});
}

// The server forgets the buttons and the layout when control ends.
void RemoteInput::handle(const rfb::ControlOffer& message) {
  if (!message.offered) {
    buttons_ = 0;
    told_layout_.reset();
    unanswered_marks_.clear();
  }
  hub_.set_status({message.offered, message.offered && message.clipboard});
}

void RemoteInput::handle(const rfb::ViewerCursor& message) {
  hub_.set_cursor(message.shape.pixels.empty() ? nullptr : std::make_shared<CursorShape>(message.shape));
}

void RemoteInput::handle(const rfb::CopyAge& message) {
  is_told_of_copies_ = true;
  if (message.age_ms == rfb::CopyAge::kNoCopy) return hub_.publish_copy({});
  hub_.publish_copy({rfb::time_of_age(message.age_ms), message.is_pasted});
}

void RemoteInput::handle(const rfb::CutText& message) {
  // An extended message is always handled, since the server lists its abilities before it offers control.
  if (!message.is_extended && !hub_.status().clipboard) return;
  const std::optional<std::string> text = clipboard_.handle(message);
  if (!text || !hub_.status().clipboard) return;
  if (!is_told_of_copies_) hub_.publish_copy({.time = Clock::now()});
  hub_.publish_clipboard(*text);
}

void RemoteInput::handle(const rfb::InputMarkReached& message) {
  if (message.has_refusal) hub_.count_refusal();
  for (const std::uint32_t later_count = last_mark_id_ - message.id; unanswered_marks_.size() > later_count;
       unanswered_marks_.pop_front()) {
    hub_.reach(unanswered_marks_.front());
  }
}

void RemoteInput::write(ByteWriter& out) {
  for (std::vector<Input> inputs; !(inputs = hub_.take()).empty();) {
    for (const Input& input : inputs) std::visit([&](const auto& each) { this->write(each, out); }, input);
  }
  clipboard_.write(out);
}

void RemoteInput::write(const KeyInput& input, ByteWriter& out) {
  if (input.key.scan_code != 0 && told_layout_ != input.key.layout) {
    told_layout_ = input.key.layout;
    rfb::write_extension(rfb::LayoutChoice{input.key.layout}, out);
  }
  rfb::write(rfb::KeyEvent{input.key, input.down}, out);
}

// The server hears from a relay all the time, so only a release stops the repeat there.
void RemoteInput::write(const RepeatStopInput& input, ByteWriter& out) {
  write(KeyInput{input.key, false}, out);
}

void RemoteInput::write(const MotionInput& input, ByteWriter& out) const {
  rfb::write_extension(rfb::RelativePointer{input.distance, buttons_}, out);
}

void RemoteInput::write(const MonitorInput& input, ByteWriter& out) {
  if (std::in_range<std::uint8_t>(input.index))
    rfb::write_extension(rfb::MonitorChoice{static_cast<std::uint8_t>(input.index)}, out);
}

void RemoteInput::write(const PointerInput& input, ByteWriter& out) const {
  rfb::write(rfb::PointerEvent{screen_.to_screen(input.at), buttons_}, out);
}

void RemoteInput::write(const ButtonInput& input, ByteWriter& out) {
  const int bit = rfb::bit_of(input.button);
  buttons_ = static_cast<std::uint16_t>(input.down ? buttons_ | bit : buttons_ & ~bit);
  write_buttons(screen_.to_screen(input.at), input.is_relative, buttons_, out);
}

void RemoteInput::write(const WheelInput& input, ByteWriter& out) const {
  const auto turn = [&](rfb::PointerBit bit, int notches) {
    for (; notches > 0; --notches) {
      write_buttons(screen_.to_screen(input.at), input.is_relative, buttons_ | bit, out);
      write_buttons(screen_.to_screen(input.at), input.is_relative, buttons_, out);
    }
  };
  turn(input.notches.y < 0 ? rfb::kWheelUp : rfb::kWheelDown, std::abs(input.notches.y));
  turn(input.notches.x < 0 ? rfb::kWheelLeft : rfb::kWheelRight, std::abs(input.notches.x));
}

void RemoteInput::write(const ClipboardInput& input, ByteWriter& out) {
  if (input.copied_at)
    rfb::write_extension(rfb::Paste{rfb::age_ms_of(*input.copied_at), input.is_secret}, out);
  if (!is_told_of_copies_) hub_.publish_copy({.time = Clock::now(), .is_pasted = true});
  clipboard_.offer(input.text);
  clipboard_.write(out);
}

// Of a server that cannot be asked, nothing more is known than that the input has been sent. A relay's
// viewers can make marks faster than they are answered, and the newest answers for a sender's earlier ones.
void RemoteInput::write(const MarkInput& input, ByteWriter& out) {
  constexpr std::size_t kMaxUnanswered = 1 << 16;
  if (!answers_marks_) return hub_.reach(input);
  if (unanswered_marks_.size() == kMaxUnanswered) unanswered_marks_.pop_front();
  unanswered_marks_.push_back(input);
  rfb::write_extension(rfb::InputMark{++last_mark_id_}, out);
}

}  // namespace framewire
