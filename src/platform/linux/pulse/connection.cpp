#include "platform/linux/pulse/connection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "os/abandonable.hpp"

namespace framewire::pulse {
namespace {

// A server that owes an answer for this long counts as silent.
constexpr Duration kAnswerTimeout = 3s;
// A stop is noticed within this time.
constexpr Duration kLongestPoll = 50ms;

}  // namespace

PulseConnection::PulseConnection(std::stop_token stop) : stop_(std::move(stop)) {
  pa_mainloop* loop = api_.pa_mainloop_new();
  if (!loop) throw Error("PulseAudio's client library cannot start");
  loop_ = {loop, api_.pa_mainloop_free};
  context_ = start_client();
  await([&] { return api_.pa_context_get_state(context()) == PA_CONTEXT_READY; });
  has_connected_ = true;
}

std::shared_ptr<pa_context> PulseConnection::add_client() {
  prepare_client();
  std::shared_ptr<pa_context> client = std::exchange(spare_client_, nullptr);
  await([&] {
    const pa_context_state_t state = api_.pa_context_get_state(client.get());
    if (!PA_CONTEXT_IS_GOOD(state)) throw Error("the sound server takes no more clients");
    return state == PA_CONTEXT_READY;
  });
  return client;
}

void PulseConnection::prepare_client() {
  if (!spare_client_) spare_client_ = start_client();
}

std::shared_ptr<pa_context> PulseConnection::start_client() {
  pa_context* context = api_.pa_context_new(api_.pa_mainloop_get_api(loop_.get()), "framewire");
  if (!context) throw std::bad_alloc();
  std::shared_ptr<pa_context> client(context, [this](pa_context* closing) {
    api_.pa_context_disconnect(closing);
    api_.pa_context_unref(closing);
  });
  api_.pa_context_connect(context, nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr);
  return client;
}

bool PulseConnection::run_until(const std::function<bool()>& condition, TimePoint deadline) {
  // The loop runs at least once, so that what has already arrived counts even after the deadline.
  for (bool is_first_turn = true;; is_first_turn = false) {
    if (!PA_CONTEXT_IS_GOOD(api_.pa_context_get_state(context()))) {
      throw failure(has_connected_ ? "the sound server has gone"
                                   : "no PulseAudio or PipeWire server answers");
    }
    if (condition()) return true;
    if (stop_.stop_requested()) throw cancelled();
    const Duration left = deadline - Clock::now();
    if (left <= 0s && !is_first_turn) return false;
    const auto timeout_us = static_cast<int>(std::clamp<Duration>(left, 0s, kLongestPoll) / 1us);
    if (api_.pa_mainloop_prepare(loop_.get(), timeout_us) < 0 || api_.pa_mainloop_poll(loop_.get()) < 0 ||
        api_.pa_mainloop_dispatch(loop_.get()) < 0) {
      throw Error("PulseAudio's client library has failed");
    }
  }
}

void PulseConnection::await(const std::function<bool()>& is_answered) {
  if (!run_until(is_answered, Clock::now() + kAnswerTimeout)) throw Error("the sound server is silent");
}

void PulseConnection::finish(std::initializer_list<pa_operation*> requests) {
  // The requests' callbacks write to the caller's variables, so no callback must run after a failure here.
  const auto cancel = [this](pa_operation* ending) {
    if (api_.pa_operation_get_state(ending) == PA_OPERATION_RUNNING) api_.pa_operation_cancel(ending);
    api_.pa_operation_unref(ending);
  };
  std::vector<std::shared_ptr<pa_operation>> owned;
  for (pa_operation* request : requests) {
    if (request) owned.emplace_back(request, cancel);
  }
  if (owned.size() != requests.size()) throw failure("the sound server takes no requests");
  for (pa_operation* request : requests) {
    await([&] { return api_.pa_operation_get_state(request) == PA_OPERATION_DONE; });
  }
}

Error PulseConnection::failure(std::string_view what) const {
  const char* reason = api_.pa_strerror(api_.pa_context_errno(context()));
  return Error(printable(fmt::format("{} ({})", what, lowercase(reason ? reason : "no reason given"))));
}

}  // namespace framewire::pulse
