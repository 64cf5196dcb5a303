#include "platform/linux/portal/clipboard.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

#include "platform/linux/common/clipboard_pipes.hpp"
#include "platform/linux/common/clipboard_types.hpp"

namespace framewire::portal {

// What the portal's signals have told. The signals come on another thread than the clipboard's.
struct PortalClipboard::SignalledState {
  // A program's wish to paste what we offer.
  struct Transfer {
    std::string type;
    std::uint32_t serial = 0;
  };

  struct Offer {
    std::vector<std::string> types;
    bool is_ours = false;
    bool is_secret = false;
  };

  static Offer read_offer(MessageReader& reader) {
    Offer offer;
    const auto read_types = [&] { reader.each_element([&] { offer.types.push_back(reader.text()); }); };
    reader.each_entry([&](std::string_view key, std::string_view type) {
      if (key == "session_is_owner" && type == "b") {
        offer.is_ours = reader.flag();
      } else if (key == "mime_types" && type == "as") {
        read_types();
      } else if (key == "mime_types" && type == "(as)") {
        reader.structure(read_types);  // as GNOME sends them
      } else {
        return false;
      }
      return true;
    });
    offer.is_secret = has_secret_type(offer.types);
    return offer;
  }

  void note_offer(MessageReader& reader) {
    Offer next = read_offer(reader);
    const std::scoped_lock lock(mutex);
    if (next.is_ours) ++own_offers;
    // Once the program that copied a text has gone, Mutter empties the clipboard and then offers that text
    // itself, under one type and so without the mark of a secret.
    const bool is_takeover = was_emptied && next.types.size() == 1 && best_text_type(next.types);
    was_emptied = next.types.empty();
    if (was_emptied || is_takeover) {
      next.is_secret = offer.is_secret;
    } else if (!next.is_ours) {
      has_copy = true;
    }
    offer = std::move(next);
    changed.notify_all();
  }

  void note_transfer(MessageReader& reader) {
    Transfer transfer{.type = reader.text(), .serial = reader.number()};
    const std::scoped_lock lock(mutex);
    transfers.push_back(std::move(transfer));
    changed.notify_all();
  }

  std::mutex mutex;  // for all below
  std::condition_variable_any changed;
  std::weak_ptr<PortalSession> session;
  Offer offer;
  bool was_emptied = false;
  int own_offers = 0;
  bool has_copy = false;  // that wait_for_copy() has yet to tell of
  bool is_woken = false;
  std::deque<Transfer> transfers;
};

// This class makes no call to the portal with the state's mutex held, since a call handles the signals that
// came meanwhile.
class PortalClipboard::Opened final : public Clipboard {
 public:
  Opened(std::shared_ptr<SignalledState> state, const std::stop_token& stop)
      : state_(std::move(state)), stop_(stop), waiter_(stop) {
    const std::scoped_lock lock(state_->mutex);
    state_->has_copy = false;
  }

  bool wait_for_copy() override {
    SignalledState& state = *state_;
    std::unique_lock lock(state.mutex);
    const auto has_news = [&] { return state.has_copy || state.is_woken || !state.transfers.empty(); };
    while (state.changed.wait(lock, stop_, has_news) && !state.has_copy) {
      if (state.transfers.empty()) {
        state.is_woken = false;
        lock.unlock();
        open_session()->sync();
        lock.lock();
        break;
      }
      const std::deque<SignalledState::Transfer> transfers = std::exchange(state.transfers, {});
      lock.unlock();
      for (const SignalledState::Transfer& transfer : transfers) send(transfer);
      lock.lock();
    }
    return std::exchange(state.has_copy, false);
  }

  void wake() override {
    const std::scoped_lock lock(state_->mutex);
    state_->is_woken = true;
    state_->changed.notify_all();
  }

  ClipboardText read(Secrets secrets) override {
    std::unique_lock lock(state_->mutex);
    const SignalledState::Offer offer = state_->offer;
    lock.unlock();
    const char* const type = best_text_type(offer.types);
    if (!type || (offer.is_secret && secrets == Secrets::kSkip)) return {.is_secret = offer.is_secret};
    if (offer.is_ours) return offered_;
    std::string text = receive(type);
    // The portal gives the newest copy, which may by now be a secret.
    lock.lock();
    return {state_->has_copy ? "" : std::move(text), offer.is_secret};
  }

  void set(const ClipboardText& content) override {
    std::unique_lock lock(state_->mutex);
    const int own_offers = state_->own_offers;
    lock.unlock();
    offered_ = content;
    const int type_count = static_cast<int>(kTextTypes.size()) + (content.is_secret ? 1 : 0);
    std::apply(
        [&](auto... text_types) {
          open_session()->call(kClipboard, "SetSelection", "a{sv}", 1, "mime_types", "as", type_count,
                               text_types..., kSecretType);
        },
        kTextTypes);
    // The portal answers before the desktop has heard of the call.
    lock.lock();
    if (!state_->changed.wait_for(lock, stop_, kTransferTimeout,
                                  [&] { return state_->own_offers != own_offers; })) {
      throw Error("the desktop does not take it");
    }
  }

 private:
  std::shared_ptr<PortalSession> open_session() const {
    const std::scoped_lock lock(state_->mutex);
    std::shared_ptr<PortalSession> session = state_->session.lock();
    if (!session) throw lost("the share has ended");
    return session;
  }

  std::string receive(const char* type) const {
    try {
      const Descriptor pipe = open_session()->call_for_descriptor(kClipboard, "SelectionRead", "s", type);
      std::string text = read_from_pipe(pipe, waiter_);
      open_session()->sync();
      return text;
    } catch (const SourceFailure&) {
      // The program that copied the text has gone, or the session has.
      return "";
    }
  }

  void send(const SignalledState::Transfer& transfer) const {
    try {
      const std::shared_ptr<PortalSession> session = open_session();
      write_to_pipe(session->call_for_descriptor(kClipboard, "SelectionWrite", "u", transfer.serial),
                    transfer.type == kSecretType ? kSecretTypeContent : offered_.text);
      session->call(kClipboard, "SelectionWriteDone", "ub", transfer.serial, 1);
    } catch (const SourceFailure&) {
      // The desktop withdraws a transfer once another copy has come.
    }
  }

  std::shared_ptr<SignalledState> state_;
  std::stop_token stop_;
  Waiter waiter_;
  ClipboardText offered_;
};

PortalClipboard::PortalClipboard() : state_(std::make_shared<SignalledState>()) {}

void PortalClipboard::listen(PortalSession& session) {
  session.listen(kClipboard, "SelectionOwnerChanged", std::bind_front(&SignalledState::note_offer, state_));
  session.listen(kClipboard, "SelectionTransfer", std::bind_front(&SignalledState::note_transfer, state_));
  const std::scoped_lock lock(state_->mutex);
  state_->offer = {};
  state_->transfers.clear();
}

void PortalClipboard::use(const std::shared_ptr<PortalSession>& session) {
  const std::scoped_lock lock(state_->mutex);
  state_->session = session;
}

MakeClipboard PortalClipboard::maker() const {
  return [state = state_](const std::stop_token& stop) { return std::make_unique<Opened>(state, stop); };
}

}  // namespace framewire::portal
