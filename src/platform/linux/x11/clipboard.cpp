#include "platform/linux/x11/clipboard.hpp"

#include <xcb/xfixes.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/unicode.hpp"
#include "os/posix/sigpipe.hpp"
#include "platform/linux/common/clipboard_types.hpp"
#include "platform/linux/common/desktop.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/common/wake_event.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {
namespace {

class SelectionClipboard final : public Clipboard {
 public:
  explicit SelectionClipboard(const std::stop_token& stop)
      : display_(Connector(environment("DISPLAY")).connect(stop), stop), waiter_(stop) {
    if (!display_.extensions().fixes) throw unavailable("this X server lacks XFIXES");
    owner_event_ =
        xcb_get_extension_data(display_.get(), &xcb_xfixes_id)->first_event + XCB_XFIXES_SELECTION_NOTIFY;
    const std::uint32_t events = XCB_EVENT_MASK_PROPERTY_CHANGE;
    xcb_create_window(display_.get(), 0, window_, display_.root(), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                      0, XCB_CW_EVENT_MASK, &events);
    xcb_xfixes_select_selection_input(display_.get(), window_, selection_,
                                      XCB_XFIXES_SELECTION_EVENT_MASK_SET_SELECTION_OWNER |
                                          XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_WINDOW_DESTROY |
                                          XCB_XFIXES_SELECTION_EVENT_MASK_SELECTION_CLIENT_CLOSE);
    display_.sync();
  }

  bool wait_for_copy() override {
    const SigpipeGuard guard;
    while (true) {
      const bool is_woken = woken_.take();
      if (is_woken) display_.sync();
      while (next_event()) continue;
      if (is_woken || has_copy_) return std::exchange(has_copy_, false);
      if (!waiter_.wait(kNever, display_.socket(), woken_.descriptor())) return false;
    }
  }

  void wake() override { woken_.set(); }

  ClipboardText read(Secrets secrets) override {
    const SigpipeGuard guard;
    const std::optional<Converted> list = convert(targets_);
    if (!list) return {};
    std::vector<xcb_atom_t> targets(list->bytes.size() / sizeof(xcb_atom_t));
    std::copy_n(list->bytes.data(), targets.size() * sizeof(xcb_atom_t),
                reinterpret_cast<char*>(targets.data()));
    const bool is_secret = std::ranges::count(targets, secret_) > 0;
    if (is_secret && secrets == Secrets::kSkip) return {.is_secret = true};

    // Some programs give their picture for any target that is asked for.
    const bool has_only_latin1 =
        std::ranges::count(targets, utf8_) == 0 && std::ranges::count(targets, XCB_ATOM_STRING) > 0;
    std::optional<Converted> text = convert(has_only_latin1 ? xcb_atom_t{XCB_ATOM_STRING} : utf8_);
    if (text && text->type == XCB_ATOM_STRING) return {latin1_to_utf8(text->bytes), is_secret};
    return {text && text->type == utf8_ ? std::move(text->bytes) : "", is_secret};
  }

  void set(const ClipboardText& content) override {
    const SigpipeGuard guard;
    offered_ = content;
    xcb_set_selection_owner(display_.get(), window_, selection_, XCB_CURRENT_TIME);
    // Terminals paste the primary selection, with the middle button and with Shift+Insert.
    xcb_set_selection_owner(display_.get(), window_, XCB_ATOM_PRIMARY, XCB_CURRENT_TIME);
    display_.sync();
  }

 private:
  struct Converted {
    xcb_atom_t type = XCB_NONE;  // none if the owner refuses
    std::string bytes;
  };

  // Returns null if no event is waiting. Copies are noted and pastes are answered on the way.
  Owned<xcb_generic_event_t> next_event() {
    xcb_flush(display_.get());
    Owned<xcb_generic_event_t> event(xcb_poll_for_event(display_.get()));
    if (!event) {
      display_.check_connection();
    } else if (const auto* changed = event_as<xcb_xfixes_selection_notify_event_t>(*event, owner_event_)) {
      note_owner(*changed);
    } else if (const auto* request = event_as<xcb_selection_request_event_t>(*event, XCB_SELECTION_REQUEST)) {
      answer(*request);
    }
    return event;
  }

  // Once the program that copied a text has gone, Mutter and other managers offer that text themselves,
  // without the mark of a secret. That is no new copy.
  void note_owner(const xcb_xfixes_selection_notify_event_t& change) {
    constexpr xcb_timestamp_t kTakeoverMs = kTakeoverTime / 1ms;
    const bool was_just_emptied = emptied_at_ms_ && change.timestamp - *emptied_at_ms_ < kTakeoverMs;
    emptied_at_ms_ = change.owner == XCB_NONE ? std::optional(change.timestamp) : std::nullopt;
    if (change.owner == XCB_NONE || change.owner == window_) return;
    has_copy_ |= !(was_just_emptied && is_of_manager(change.owner));
  }

  bool is_of_manager(xcb_window_t window) const {
    return std::ranges::any_of(manager_selections_, [&](xcb_atom_t selection) {
      const auto manager =
          display_.reply(xcb_get_selection_owner_reply, xcb_get_selection_owner(display_.get(), selection));
      return manager && manager->owner != XCB_NONE && display_.have_same_client(manager->owner, window);
    });
  }

  // Returns null if the clipboard's owner is too slow, or is replaced meanwhile.
  template <typename Event>
  Owned<Event> wait_for(int type, const std::function<bool(const Event&)>& is_awaited, TimePoint deadline) {
    do {
      while (Owned<xcb_generic_event_t> event = next_event()) {
        if (has_copy_) return nullptr;
        const auto* typed = event_as<Event>(*event, type);
        if (typed && is_awaited(*typed)) return Owned<Event>(reinterpret_cast<Event*>(event.release()));
      }
    } while (Clock::now() < deadline && waiter_.wait(deadline, display_.socket()));
    return nullptr;
  }

  // Asks the clipboard's owner for its content as this target. Returns nothing if the owner gives no answer.
  std::optional<Converted> convert(xcb_atom_t target) {
    // A former owner may still answer an earlier question, and its list of targets must not pass for a
    // secret's.
    constexpr unsigned int kProperties = 16;
    const xcb_atom_t property =
        display_.atom("FRAMEWIRE_ANSWER_" + std::to_string(++questions_ % kProperties));
    xcb_convert_selection(display_.get(), window_, selection_, target, property, XCB_CURRENT_TIME);
    const auto answer = wait_for<xcb_selection_notify_event_t>(
        XCB_SELECTION_NOTIFY,
        [&](const auto& event) {
          return event.target == target && (event.property == property || event.property == XCB_NONE);
        },
        Clock::now() + kTransferTimeout);
    if (!answer) return std::nullopt;
    if (answer->property == XCB_NONE) return Converted{};
    Converted whole = take_property(property);
    return whole.type == in_chunks_ ? take_chunks(property) : std::move(whole);
  }

  // A long text comes in chunks. Deleting a chunk asks for the next, and the last chunk is empty. Every chunk
  // is taken, also beyond our limit, since some owners serve nobody else until then.
  std::optional<Converted> take_chunks(xcb_atom_t property) {
    const auto is_next_chunk = [&](const xcb_property_notify_event_t& event) {
      return event.atom == property && event.state == XCB_PROPERTY_NEW_VALUE;
    };
    const TimePoint deadline = Clock::now() + 2 * kTransferTimeout;
    Converted whole;
    while (wait_for<xcb_property_notify_event_t>(XCB_PROPERTY_NOTIFY, is_next_chunk, deadline)) {
      const Converted chunk = take_property(property);
      if (chunk.bytes.empty()) return whole;
      whole.type = chunk.type;
      if (whole.bytes.size() < kMaxReadBytes) whole.bytes += chunk.bytes;
    }
    return std::nullopt;
  }

  Converted take_property(xcb_atom_t property) {
    const auto reply = display_.reply(
        xcb_get_property_reply,
        xcb_get_property(display_.get(), 0, window_, property, XCB_ATOM_ANY, 0, kMaxReadBytes / 4 + 1));
    xcb_delete_property(display_.get(), window_, property);
    if (!reply) return {};
    return {reply->type, std::string(static_cast<const char*>(xcb_get_property_value(reply.get())),
                                     xcb_get_property_value_length(reply.get()))};
  }

  void answer(const xcb_selection_request_event_t& request) {
    xcb_atom_t property = request.property == XCB_NONE ? request.target : request.property;
    const auto put = [&](xcb_atom_t type, std::uint8_t bits, std::size_t count, const void* items) {
      xcb_change_property(display_.get(), XCB_PROP_MODE_REPLACE, request.requestor, property, type, bits,
                          count, items);
    };
    if (request.target == targets_) {
      std::vector offered{targets_, utf8_, plain_text_, xcb_atom_t{XCB_ATOM_STRING}};
      if (offered_.is_secret) offered.push_back(secret_);
      put(XCB_ATOM_ATOM, 32, offered.size(), offered.data());
    } else if (request.target == utf8_ || request.target == plain_text_) {
      put(request.target, 8, offered_.text.size(), offered_.text.data());
    } else if (request.target == XCB_ATOM_STRING) {
      const std::string latin1 = utf8_to_latin1(offered_.text);
      put(XCB_ATOM_STRING, 8, latin1.size(), latin1.data());
    } else if (request.target == secret_ && offered_.is_secret) {
      put(secret_, 8, kSecretTypeContent.size(), kSecretTypeContent.data());
    } else {
      property = XCB_NONE;
    }
    const xcb_selection_notify_event_t done{.response_type = XCB_SELECTION_NOTIFY,
                                            .time = request.time,
                                            .requestor = request.requestor,
                                            .selection = request.selection,
                                            .target = request.target,
                                            .property = property};
    display_.send_event(request.requestor, done);
  }

  Display display_;
  Waiter waiter_;
  WakeEvent woken_;
  xcb_window_t window_ = display_.new_id();
  xcb_atom_t selection_ = display_.atom("CLIPBOARD");
  xcb_atom_t targets_ = display_.atom("TARGETS");
  xcb_atom_t utf8_ = display_.atom("UTF8_STRING");
  xcb_atom_t plain_text_ = display_.atom("text/plain;charset=utf-8");
  xcb_atom_t secret_ = display_.atom(kSecretType);
  xcb_atom_t in_chunks_ = display_.atom("INCR");
  std::array<xcb_atom_t, 2> manager_selections_{display_.atom("CLIPBOARD_MANAGER"), display_.atom("WM_S0")};
  int owner_event_ = -1;
  unsigned int questions_ = 0;
  std::optional<xcb_timestamp_t> emptied_at_ms_;  // nothing while the clipboard has an owner
  bool has_copy_ = false;                         // that wait_for_copy() has yet to tell of
  ClipboardText offered_;
};

}  // namespace

std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop) {
  const SigpipeGuard guard;
  return std::make_unique<SelectionClipboard>(stop);
}

}  // namespace framewire::x11
