#include "capture/x11/clipboard.hpp"

#include <xcb/xfixes.h>

#include <mutex>

#include "capture/linux/desktop.hpp"
#include "capture/linux/failure.hpp"
#include "capture/x11/display.hpp"
#include "os/posix/sigpipe.hpp"

namespace framewire::x11 {
namespace {

class Selection final : public Clipboard {
 public:
  explicit Selection(const std::stop_token& stop)
      : display_(Connector(environment("DISPLAY")).connect(stop), stop) {
    if (!display_.extensions().fixes) throw unavailable("this X server lacks XFIXES");
    owner_event_ =
        xcb_get_extension_data(display_.get(), &xcb_xfixes_id)->first_event + XCB_XFIXES_SELECTION_NOTIFY;
    const std::uint32_t events = XCB_EVENT_MASK_PROPERTY_CHANGE;
    xcb_create_window(display_.get(), 0, window_, display_.root(), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                      0, XCB_CW_EVENT_MASK, &events);
    xcb_xfixes_select_selection_input(display_.get(), window_, selection_,
                                      XCB_XFIXES_SELECTION_EVENT_MASK_SET_SELECTION_OWNER);
    display_.sync();
  }

  void run(const OnCopy& on_copy) override {
    const SigpipeGuard guard;
    while (const Owned<xcb_generic_event_t> event{xcb_wait_for_event(display_.get())}) {
      if (const std::optional<std::string> copied = handle(*event)) on_copy(*copied);
      xcb_flush(display_.get());
    }
    display_.check_connection();
  }

  void set(const std::string& text) override {
    const SigpipeGuard guard;
    {
      const std::scoped_lock lock(mutex_);
      offered_ = text;
    }
    xcb_set_selection_owner(display_.get(), window_, selection_, XCB_CURRENT_TIME);
    xcb_flush(display_.get());
  }

 private:
  // Gives a text that is now complete.
  std::optional<std::string> handle(const xcb_generic_event_t& event) {
    if (const auto* changed = event_as<xcb_xfixes_selection_notify_event_t>(event, owner_event_)) {
      pieces_.reset();
      if (changed->owner == window_ || changed->owner == XCB_NONE) return std::nullopt;
      xcb_convert_selection(display_.get(), window_, selection_, utf8_, selection_,
                            changed->selection_timestamp);
    } else if (const auto* request = event_as<xcb_selection_request_event_t>(event, XCB_SELECTION_REQUEST)) {
      answer(*request);
    } else if (const auto* converted = event_as<xcb_selection_notify_event_t>(event, XCB_SELECTION_NOTIFY)) {
      if (converted->property != XCB_NONE) return read();
    } else if (const auto* property = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY)) {
      if (pieces_ && property->state == XCB_PROPERTY_NEW_VALUE) return read();
    }
    return std::nullopt;
  }

  // A long text comes in pieces. Deleting each asks for the next, and the last is empty.
  std::optional<std::string> read() {
    const auto cookie =
        xcb_get_property(display_.get(), 0, window_, selection_, XCB_ATOM_ANY, 0, kMaxReadBytes / 4 + 1);
    const Owned<xcb_get_property_reply_t> reply(xcb_get_property_reply(display_.get(), cookie, nullptr));
    xcb_delete_property(display_.get(), window_, selection_);
    if (!reply) return std::nullopt;
    if (reply->type == in_pieces_) {
      pieces_.emplace();
      return std::nullopt;
    }
    if (reply->type != utf8_ && !pieces_) return std::nullopt;
    const std::string piece(static_cast<const char*>(xcb_get_property_value(reply.get())),
                            xcb_get_property_value_length(reply.get()));
    if (!pieces_) return piece;
    if (piece.empty()) return std::exchange(pieces_, std::nullopt);
    if (pieces_->size() < kMaxReadBytes) *pieces_ += piece;
    return std::nullopt;
  }

  void answer(const xcb_selection_request_event_t& request) {
    xcb_atom_t property = request.property == XCB_NONE ? request.target : request.property;
    const auto put = [&](xcb_atom_t type, std::uint8_t bits, std::size_t count, const void* items) {
      xcb_change_property(display_.get(), XCB_PROP_MODE_REPLACE, request.requestor, property, type, bits,
                          count, items);
    };
    if (request.target == targets_) {
      const std::array offered{targets_, utf8_, plain_text_};
      put(XCB_ATOM_ATOM, 32, offered.size(), offered.data());
    } else if (request.target == utf8_ || request.target == plain_text_) {
      const std::scoped_lock lock(mutex_);
      put(request.target, 8, offered_.size(), offered_.data());
    } else {
      property = XCB_NONE;
    }
    const xcb_selection_notify_event_t done{.response_type = XCB_SELECTION_NOTIFY,
                                            .time = request.time,
                                            .requestor = request.requestor,
                                            .selection = request.selection,
                                            .target = request.target,
                                            .property = property};
    // XCB always sends 32 bytes.
    std::array<char, 32> bytes{};
    std::memcpy(bytes.data(), &done, sizeof done);
    xcb_send_event(display_.get(), 0, request.requestor, 0, bytes.data());
  }

  Display display_;
  xcb_window_t window_ = display_.new_id();
  xcb_atom_t selection_ = display_.atom("CLIPBOARD");
  xcb_atom_t targets_ = display_.atom("TARGETS");
  xcb_atom_t utf8_ = display_.atom("UTF8_STRING");
  xcb_atom_t plain_text_ = display_.atom("text/plain;charset=utf-8");
  xcb_atom_t in_pieces_ = display_.atom("INCR");
  int owner_event_ = -1;
  std::optional<std::string> pieces_;  // while a long text comes
  std::mutex mutex_;
  std::string offered_;
};

}  // namespace

std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop) {
  const SigpipeGuard guard;
  return std::make_unique<Selection>(stop);
}

}  // namespace framewire::x11
