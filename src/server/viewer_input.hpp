#pragma once

#include <variant>
#include <vector>

#include "feed/input_sender.hpp"
#include "rfb/client_messages.hpp"
#include "rfb/clipboard_exchange.hpp"

namespace framewire {

// Passes the keys, pointer and clipboard of one viewer who has control on to the feed, and the desktop's
// clipboard back. What the viewer holds is released when the viewer leaves or falls silent.
class ViewerInput {
 public:
  // A viewer that holds a key or a button and is silent is pinged. If it does not answer, its release may be
  // held up on the way. Its keys are then kept from repeating, sooner than any desktop would begin to, and
  // later it loses what it holds.
  static constexpr Duration kPingAfter = 60ms;
  static constexpr Duration kStopRepeatsAfterPing = 140ms;
  static constexpr Duration kReleaseAfter = 2500ms;
  // With this many inputs waiting for the desktop, the connection holds back the rest.
  static constexpr std::size_t kLongestBacklog = 1 << 16;
  // How long, and for how many events, input waits for a text that the viewer has announced.
  static constexpr Duration kTextTimeout = 2s;
  static constexpr std::size_t kMaxHeldBack = 1024;

  struct Options {
    Log log;
    std::string peer;  // the viewer's name in the log
    bool shares_clipboard = false;
  };

  // `wake` is called, on any thread, when there may be news to write.
  ViewerInput(std::shared_ptr<Hub> hub, std::function<void()> wake, const Options& options);
  ViewerInput(const ViewerInput&) = delete;
  ViewerInput& operator=(const ViewerInput&) = delete;
  ~ViewerInput();

  void handle(const rfb::SetEncodings& message);
  void handle(const rfb::KeyEvent& message);
  void handle(const rfb::PointerEvent& message);
  void handle(const rfb::RelativePointer& message);
  void handle(const rfb::LayoutChoice& message) { layout_ = message.layout; }
  void handle(const rfb::MonitorChoice& message) { sender_.pick_monitor(message.index); }
  void handle(const rfb::Paste& message);
  void handle(const rfb::InputMark& message) { send_or_hold_back(message, /*is_press=*/false); }
  void handle(const rfb::CutText& message, TimePoint now);

  // Writes what has changed of the clipboard and of the offer of control, and the answer to a mark.
  void write_news(ByteWriter& out);
  bool may_send_extended_buttons() const { return may_send_extended_buttons_; }
  bool is_offered() const { return sender_.status().offered; }
  bool is_backlogged() const { return sender_.waiting_count() >= kLongestBacklog; }
  void discard_waiting() { sender_.discard_waiting(); }

  // Some bytes have come from the viewer.
  void hear(TimePoint now);
  // When check_awaited_text() and check_silence() must be called next.
  TimePoint check_due() const;
  void check_awaited_text(TimePoint now);
  // Returns true if the viewer must be pinged now.
  bool check_silence(TimePoint now);

 private:
  using Event = std::variant<rfb::KeyEvent, rfb::PointerEvent, rfb::RelativePointer, rfb::InputMark>;

  ControlStatus status() const;
  TimePoint silence_due() const;
  void note_use();
  void send_or_hold_back(const Event& event, bool is_press);
  void send_held_back();
  void send(const rfb::KeyEvent& message);
  void send(const rfb::PointerEvent& message);
  void send(const rfb::RelativePointer& message);
  void send(const rfb::InputMark& message);
  void send_buttons(std::uint16_t bits);
  void write_reached_mark(ByteWriter& out);
  void write_offer(const ControlStatus& status, ByteWriter& out);

  InputSender sender_;
  Log log_;
  std::string peer_;
  bool shares_clipboard_;
  rfb::ClipboardExchange clipboard_;
  bool knows_offers_ = false;
  bool lists_extended_clipboard_ = false;
  bool has_begun_clipboard_ = false;
  bool may_send_extended_buttons_ = false;
  rfb::ControlOffer told_;
  DesktopInfo told_desktop_;
  std::optional<DesktopCopy> untold_copy_;
  std::optional<std::uint32_t> unanswered_mark_;
  bool has_untold_refusal_ = false;  // of a mark that a later one has replaced

  ClipboardInput next_paste_;     // what is known of the next text before it comes
  std::vector<Event> held_back_;  // since any event may paste the awaited text
  TimePoint text_due_ = kNever;

  bool has_taken_control_ = false;
  KeyLayout layout_ = KeyLayout::kOwn;
  std::uint16_t pointer_bits_ = 0;
  TimePoint heard_at_{};
  std::optional<TimePoint> pinged_at_;
  bool has_stopped_repeats_ = false;
};

}  // namespace framewire
