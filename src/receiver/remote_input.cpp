#include "receiver/remote_input.hpp"

namespace framewire {

RemoteInput::RemoteInput(InputHub& hub, std::function<void()> wake, const Log& log)
    : hub_(hub), clipboard_(rfb::ClipboardExchange::Side::kViewer, log) {
  hub_.set_on_input(std::move(wake));
}

RemoteInput::~RemoteInput() {
  hub_.set_on_input({});
  hub_.set_status({});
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

void RemoteInput::write(ByteWriter& out) {
  for (const Input& input : hub_.take()) std::visit([&](const auto& each) { this->write(each, out); }, input);
  clipboard_.write(out);
}

void RemoteInput::write(const KeyInput& input, ByteWriter& out) {
  rfb::write(rfb::KeyEvent{input.key, input.down}, out);
}

void RemoteInput::write(const PointerInput& input, ByteWriter& out) const {
  rfb::write(rfb::PointerEvent{input.at, buttons_}, out);
}

void RemoteInput::write(const ButtonInput& input, ByteWriter& out) {
  const int bit = rfb::bit_of(input.button);
  buttons_ = static_cast<std::uint16_t>(input.down ? buttons_ | bit : buttons_ & ~bit);
  write(PointerInput{input.at}, out);
}

void RemoteInput::write(const WheelInput& input, ByteWriter& out) const {
  const auto turn = [&](rfb::PointerBit bit, int notches) {
    for (; notches > 0; --notches) {
      rfb::write(rfb::PointerEvent{input.at, static_cast<std::uint16_t>(buttons_ | bit)}, out);
      write(PointerInput{input.at}, out);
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

}  // namespace framewire
