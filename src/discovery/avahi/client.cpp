#include "discovery/avahi/client.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>

#include <cerrno>
#include <new>

namespace framewire::dns_sd::avahi {

Client::Client(std::stop_token stop) : stop_(std::move(stop)), stopped_(eventfd(0, EFD_CLOEXEC)) {
  AvahiSimplePoll* loop = stopped_.get() >= 0 ? api_.avahi_simple_poll_new() : nullptr;
  if (!loop) throw Error("Avahi's client library cannot start");
  loop_ = {loop, api_.avahi_simple_poll_free};
  const AvahiPoll* poll = api_.avahi_simple_poll_get(loop);
  // A stop wakes the loop through our own event, because avahi_simple_poll_wakeup() is lost if it comes just
  // before the wait.
  const auto only_wake = [](AvahiWatch*, int, AvahiWatchEvent, void*) {};
  if (!poll->watch_new(poll, stopped_.get(), AVAHI_WATCH_IN, only_wake, nullptr)) throw std::bad_alloc();
  AvahiClient* client = api_.avahi_client_new(poll, {}, nullptr, nullptr, nullptr);
  if (!client) throw Error("avahi-daemon is not running");
  client_ = {client, api_.avahi_client_free};
}

bool Client::run_until(const std::function<bool()>& condition) {
  constexpr int kNoTimeout = -1;
  const std::stop_callback wake(stop_, [this] { eventfd_write(stopped_.get(), 1); });
  while (!stop_.stop_requested()) {
    if (condition()) return true;
    if (api_.avahi_client_get_state(get()) == AVAHI_CLIENT_FAILURE) throw failure();
    if (api_.avahi_simple_poll_iterate(loop_.get(), kNoTimeout) < 0 && errno != EINTR)
      throw Error("Avahi's client library has failed");
  }
  return false;
}

Error Client::failure() const {
  return Error(
      fmt::format("avahi-daemon has failed ({})", api_.avahi_strerror(api_.avahi_client_errno(get()))));
}

}  // namespace framewire::dns_sd::avahi
