#include "capture/wayland/clipboard.hpp"

#include <control.h>
#include <poll.h>

#include <map>
#include <mutex>
#include <set>

#include "capture/linux/desktop.hpp"
#include "capture/wayland/compositor.hpp"
#include "os/posix/pipes.hpp"

namespace framewire::wayland {
namespace {

constexpr const char* kTextType = "text/plain;charset=utf-8";
// The compositor offers us our own text too.
constexpr const char* kOwnType = "application/x-framewire";
constexpr Duration kTransferPatience = 1s;

void write_to_pipe(const Descriptor& pipe, std::string_view text) {
  fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  pollfd room{pipe.get(), POLLOUT};
  while (!text.empty() && poll(&room, 1, kTransferPatience / 1ms) > 0) {
    const ssize_t count =
        write_without_sigpipe(pipe.get(), {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    if (count <= 0) return;
    text.remove_prefix(count);
  }
}

// Empty if the writer takes too long.
std::string read_from_pipe(const Descriptor& pipe, const Waiter& waiter) {
  const TimePoint deadline = Clock::now() + kTransferPatience;
  std::string text;
  for (std::array<char, 4096> piece{}; text.size() < Clipboard::kMaxReadBytes;) {
    if (!waiter.wait(deadline, pipe.get())) return "";
    const ssize_t count = read(pipe.get(), piece.data(), piece.size());
    if (count <= 0) break;
    text.append(piece.data(), count);
  }
  return text;
}

class DataControl final : public Clipboard {
 public:
  DataControl(std::unique_ptr<Compositor> compositor, const std::stop_token& stop)
      : compositor_(std::move(compositor)), waiter_(stop) {
    static constexpr zwlr_data_control_device_v1_listener kListener{
        .data_offer = [](void* data, zwlr_data_control_device_v1*,
                         zwlr_data_control_offer_v1* offer) { of(data).add_offer(offer); },
        .selection =
            [](void* data, zwlr_data_control_device_v1*, zwlr_data_control_offer_v1* offer) {
              of(data).is_offer_selected_ = offer != nullptr;
            },
        .finished = [](void*, zwlr_data_control_device_v1*) {}};
    zwlr_data_control_device_v1_add_listener(device_.get(), &kListener, this);
    compositor_->sync();
    // What was copied before sharing began stays private.
    is_offer_selected_ = false;
  }

  void run(const OnCopy& on_copy) override {
    while (compositor_->dispatch(kNever)) {
      const bool is_wanted = is_offer_selected_ && types_.contains(kTextType) && !types_.contains(kOwnType);
      is_offer_selected_ = false;
      if (is_wanted) on_copy(receive());
    }
  }

  // libwayland takes requests from any thread.
  void set(const std::string& text) override {
    static constexpr zwlr_data_control_source_v1_listener kListener{
        .send = [](void* data, zwlr_data_control_source_v1*, const char*,
                   int pipe) { write_to_pipe(Descriptor(pipe), of(data).own_text()); },
        .cancelled = [](void* data, zwlr_data_control_source_v1* source) { of(data).drop_source(source); }};
    const std::scoped_lock lock(mutex_);
    own_text_ = text;
    zwlr_data_control_source_v1* const source =
        zwlr_data_control_manager_v1_create_data_source(manager_.get());
    sources_[source] = own(source, zwlr_data_control_source_v1_destroy);
    zwlr_data_control_source_v1_add_listener(source, &kListener, this);
    for (const char* type : {kTextType, "text/plain", "UTF8_STRING", kOwnType})
      zwlr_data_control_source_v1_offer(source, type);
    zwlr_data_control_device_v1_set_selection(device_.get(), source);
    compositor_->flush();
  }

 private:
  static DataControl& of(void* data) { return *static_cast<DataControl*>(data); }

  void add_offer(zwlr_data_control_offer_v1* offer) {
    static constexpr zwlr_data_control_offer_v1_listener kListener{
        .offer = [](void* data, zwlr_data_control_offer_v1*, const char* type) {
          of(data).types_.insert(type);
        }};
    offer_ = own(offer, zwlr_data_control_offer_v1_destroy);
    types_.clear();
    is_offer_selected_ = false;
    zwlr_data_control_offer_v1_add_listener(offer, &kListener, this);
  }

  std::string receive() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_failure("cannot make a pipe");
    const Descriptor reader(ends[0]);
    zwlr_data_control_offer_v1_receive(offer_.get(), kTextType, Descriptor(ends[1]).get());
    compositor_->flush();
    return read_from_pipe(reader, waiter_);
  }

  std::string own_text() {
    const std::scoped_lock lock(mutex_);
    return own_text_;
  }

  void drop_source(zwlr_data_control_source_v1* source) {
    const std::scoped_lock lock(mutex_);
    sources_.erase(source);
  }

  std::unique_ptr<Compositor> compositor_;
  Waiter waiter_;
  Proxy<wl_seat> seat_ = compositor_->bind(wl_seat_interface, 1, wl_seat_destroy);
  Proxy<zwlr_data_control_manager_v1> manager_ =
      compositor_->bind(zwlr_data_control_manager_v1_interface, 1, zwlr_data_control_manager_v1_destroy);
  Proxy<zwlr_data_control_device_v1> device_ =
      own(zwlr_data_control_manager_v1_get_data_device(manager_.get(), seat_.get()),
          zwlr_data_control_device_v1_destroy);

  Proxy<zwlr_data_control_offer_v1> offer_;  // the newest
  std::set<std::string> types_;
  bool is_offer_selected_ = false;

  std::mutex mutex_;  // for the next two
  std::string own_text_;
  std::map<zwlr_data_control_source_v1*, Proxy<zwlr_data_control_source_v1>> sources_;
};

}  // namespace

std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop) {
  auto compositor = std::make_unique<Compositor>(wayland_socket_path(), stop);
  if (!compositor->offers(zwlr_data_control_manager_v1_interface)) return nullptr;
  return std::make_unique<DataControl>(std::move(compositor), stop);
}

}  // namespace framewire::wayland
