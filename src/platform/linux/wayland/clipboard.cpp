#include "platform/linux/wayland/clipboard.hpp"

#include <data-control.h>
#include <fmt/format.h>

#include <atomic>
#include <random>
#include <set>

#include "platform/linux/common/clipboard_pipes.hpp"
#include "platform/linux/common/clipboard_types.hpp"
#include "platform/linux/common/desktop.hpp"
#include "platform/linux/wayland/compositor.hpp"

namespace framewire::wayland {
namespace {

// ext-data-control is wlr-data-control under another name, and only the manager's name goes over the wire.
const wl_interface& wlr_data_control_manager() {
  static const wl_interface interface = [] {
    wl_interface renamed = ext_data_control_manager_v1_interface;
    renamed.name = "zwlr_data_control_manager_v1";
    return renamed;
  }();
  return interface;
}

class DataControl final : public Clipboard {
 public:
  DataControl(std::unique_ptr<Compositor> compositor, const wl_interface& manager,
              const std::stop_token& stop)
      : compositor_(std::move(compositor)),
        waiter_(stop),
        manager_(compositor_->bind(manager, 1, ext_data_control_manager_v1_destroy)) {
    static constexpr ext_data_control_device_v1_listener kListener{
        .data_offer = [](void* data, ext_data_control_device_v1*,
                         ext_data_control_offer_v1* offer) { of(data).announce(offer); },
        .selection = [](void* data, ext_data_control_device_v1*,
                        ext_data_control_offer_v1* offer) { of(data).select(offer); },
        .finished = [](void* data, ext_data_control_device_v1*) { of(data).is_finished_ = true; },
        .primary_selection = [](void* data, ext_data_control_device_v1*,
                                ext_data_control_offer_v1*) { of(data).announced_ = {}; }};
    ext_data_control_device_v1_add_listener(device_.get(), &kListener, this);
    compositor_->sync();
    // The compositor begins with what was copied before.
    has_copy_ = false;
  }

  bool wait_for_copy() override {
    while (!has_copy_) {
      if (is_finished_) throw lost("the compositor has taken the seat away");
      if (is_woken_.exchange(false)) {
        compositor_->sync();
        break;
      }
      if (!compositor_->dispatch(kNever)) break;
    }
    return std::exchange(has_copy_, false);
  }

  void wake() override {
    is_woken_ = true;
    compositor_->wake();
  }

  ClipboardText read(Secrets secrets) override {
    const bool is_secret = has_secret_type(selected_.types);
    const char* const type = best_text_type(selected_.types);
    if (!type || (is_secret && secrets == Secrets::kSkip)) return {.is_secret = is_secret};
    if (selected_.types.contains(own_type_)) return offered_;
    std::string text = receive(type);
    // Some compositors answer for an offer that is out of date with the newest copy, which may be a secret.
    compositor_->sync();
    return {has_copy_ ? "" : std::move(text), is_secret};
  }

  void set(const ClipboardText& content) override {
    static constexpr ext_data_control_source_v1_listener kListener{
        .send = [](void* data, ext_data_control_source_v1*, const char* type,
                   int pipe) { of(data).send(type, Descriptor(pipe)); },
        .cancelled = [](void*, ext_data_control_source_v1*) {}};
    auto source = own(ext_data_control_manager_v1_create_data_source(manager_.get()),
                      ext_data_control_source_v1_destroy);
    ext_data_control_source_v1_add_listener(source.get(), &kListener, this);
    for (const char* type : kTextTypes) ext_data_control_source_v1_offer(source.get(), type);
    ext_data_control_source_v1_offer(source.get(), own_type_.c_str());
    if (content.is_secret) ext_data_control_source_v1_offer(source.get(), kSecretType);
    ext_data_control_device_v1_set_selection(device_.get(), source.get());
    source_ = std::move(source);
    offered_ = content;
    compositor_->sync();
  }

 private:
  struct Offer {
    Proxy<ext_data_control_offer_v1> proxy;
    std::set<std::string> types;
  };

  static DataControl& of(void* data) { return *static_cast<DataControl*>(data); }

  void announce(ext_data_control_offer_v1* offer) {
    static constexpr ext_data_control_offer_v1_listener kListener{
        .offer = [](void* data, ext_data_control_offer_v1*, const char* type) {
          of(data).announced_.types.insert(type);
        }};
    announced_ = {.proxy = own(offer, ext_data_control_offer_v1_destroy)};
    ext_data_control_offer_v1_add_listener(offer, &kListener, this);
  }

  void select(const ext_data_control_offer_v1* offer) {
    selected_ = offer ? std::exchange(announced_, {}) : Offer{};
    has_copy_ |= offer && !selected_.types.contains(own_type_);
  }

  std::string receive(const char* type) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_failure("cannot make a pipe");
    const Descriptor reader(ends[0]);
    ext_data_control_offer_v1_receive(selected_.proxy.get(), type, Descriptor(ends[1]).get());
    compositor_->flush();
    return read_from_pipe(reader, waiter_);
  }

  void send(std::string_view type, const Descriptor& pipe) const {
    write_to_pipe(pipe, type == kSecretType ? kSecretTypeContent : offered_.text);
  }

  std::unique_ptr<Compositor> compositor_;
  Waiter waiter_;
  Proxy<wl_seat> seat_ = compositor_->bind(wl_seat_interface, 1, wl_seat_destroy);
  Proxy<ext_data_control_manager_v1> manager_;
  Proxy<ext_data_control_device_v1> device_ =
      own(ext_data_control_manager_v1_get_data_device(manager_.get(), seat_.get()),
          ext_data_control_device_v1_destroy);
  // The compositor offers us our own text too. This type marks the text as ours, and the number tells it from
  // the text of another framewire.
  std::string own_type_ = fmt::format("application/x-framewire-{:08x}", std::random_device()());

  Offer announced_;  // until the compositor says which selection it is for
  Offer selected_;
  bool has_copy_ = false;  // that wait_for_copy() has yet to tell of
  bool is_finished_ = false;
  std::atomic<bool> is_woken_ = false;

  Proxy<ext_data_control_source_v1> source_;
  ClipboardText offered_;
};

}  // namespace

std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop) {
  auto compositor = std::make_unique<Compositor>(wayland_socket_path(), stop);
  for (const wl_interface* manager : {&ext_data_control_manager_v1_interface, &wlr_data_control_manager()}) {
    if (compositor->offers(*manager))
      return std::make_unique<DataControl>(std::move(compositor), *manager, stop);
  }
  return nullptr;
}

bool is_mutter(const std::stop_token& stop) {
  return Compositor(wayland_socket_path(), stop).offers({.name = "gtk_shell1"});
}

}  // namespace framewire::wayland
