#include "server/viewer_input.hpp"

namespace framewire {

ViewerInput::ViewerInput(std::shared_ptr<Hub> hub, std::function<void()> wake, const Log& log,
                         std::string peer)
    : sender_(std::move(hub), std::move(wake)),
      log_(log),
      peer_(std::move(peer)),
      clipboard_(rfb::ClipboardExchange::Side::kServer, log) {}

ViewerInput::~ViewerInput() {
  if (has_taken_control_) log_.info("{} leaves control", peer_);
}

void ViewerInput::note_use() {
  if (has_taken_control_ || !sender_.status().offered) return;
  has_taken_control_ = true;
  log_.info("{} takes control", peer_);
}

void ViewerInput::handle(const rfb::SetEncodings& message) {
  knows_offers_ = message.has(rfb::Encoding::kExtensionMessages);
  lists_extended_clipboard_ = message.has(rfb::Encoding::kExtendedClipboard);
  has_begun_clipboard_ = false;
}

void ViewerInput::handle(const rfb::KeyEvent& message) {
  note_use();
  sender_.set_key(message.key, message.down);
}

void ViewerInput::handle(const rfb::PointerEvent& message) {
  using enum MouseButton;
  note_use();
  sender_.move_pointer(message.at);
  const int changed = message.bits ^ pointer_bits_;
  pointer_bits_ = message.bits;
  for (const MouseButton button : {kLeft, kMiddle, kRight, kBack, kForward}) {
    if ((changed & rfb::bit_of(button)) != 0)
      sender_.set_button(button, (message.bits & rfb::bit_of(button)) != 0);
  }
  const auto notch = [&](rfb::PointerBit bit) { return (changed & message.bits & bit) != 0 ? 1 : 0; };
  sender_.scroll(
      {notch(rfb::kWheelRight) - notch(rfb::kWheelLeft), notch(rfb::kWheelDown) - notch(rfb::kWheelUp)});
}

void ViewerInput::handle(const rfb::CutText& message) {
  if (!sender_.status().clipboard) return;
  if (const std::optional<std::string> text = clipboard_.handle(message)) sender_.set_clipboard(*text);
}

void ViewerInput::write_news(ByteWriter& out) {
  const ControlStatus status = sender_.status();
  if (status.clipboard && lists_extended_clipboard_ && !has_begun_clipboard_) {
    has_begun_clipboard_ = true;
    clipboard_.begin_extended();
  }
  if (std::optional<std::string> text = sender_.take_clipboard()) clipboard_.offer(std::move(*text));
  clipboard_.write(out);

  const rfb::ControlOffer offer{status.offered, status.clipboard};
  if (!knows_offers_ || offer == told_) return;
  rfb::write_extension(offer, out);
  told_ = offer;
  may_send_extended_buttons_ = true;
}

void ViewerInput::hear(TimePoint now) {
  heard_at_ = now;
  has_probed_ = false;
}

TimePoint ViewerInput::silence_due() const {
  return sender_.holds_anything() ? heard_at_ + (has_probed_ ? kReleaseAfter : kProbeAfter) : kNever;
}

bool ViewerInput::check_silence(TimePoint now) {
  if (now < silence_due()) return false;
  if (!std::exchange(has_probed_, true)) return true;
  log_.info("{} is silent, so its keys and buttons are released", peer_);
  sender_.release_all();
  return false;
}

}  // namespace framewire
