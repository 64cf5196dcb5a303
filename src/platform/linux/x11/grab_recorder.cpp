#include "platform/linux/x11/grab_recorder.hpp"

#include <xcb/xcbext.h>
#include <xcb/xinput.h>

#include "platform/linux/common/failure.hpp"

namespace framewire::x11 {
namespace {

enum RecordCategory : std::uint8_t { kFromServer = 0, kFromClient = 1 };

// Returns 0 if the server lacks the extension.
std::uint8_t opcode_of(const Display& display, xcb_extension_t& extension) {
  xcb_prefetch_extension_data(display.get(), &extension);
  display.sync();  // Or the lookup would wait with no limit.
  const xcb_query_extension_reply_t* data = xcb_get_extension_data(display.get(), &extension);
  return data && data->present ? data->major_opcode : 0;
}

std::vector<xcb_record_range_t> ranges_for_grabs(std::uint8_t xinput_opcode) {
  const auto core = [](std::uint8_t first, std::uint8_t last) {
    return xcb_record_range_t{.core_requests = {first, last}, .core_replies = {first, last}};
  };
  std::vector ranges{core(XCB_GRAB_POINTER, XCB_UNGRAB_POINTER), core(XCB_GRAB_KEYBOARD, XCB_UNGRAB_KEYBOARD),
                     core(XCB_NO_OPERATION, XCB_NO_OPERATION)};
  if (xinput_opcode != 0) {
    const xcb_record_ext_range_t xinput{.major = {xinput_opcode, xinput_opcode},
                                        .minor = {XCB_INPUT_XI_GRAB_DEVICE, XCB_INPUT_XI_UNGRAB_DEVICE}};
    ranges.push_back({.ext_requests = xinput, .ext_replies = xinput});
  }
  return ranges;
}

}  // namespace

GrabRecorder::GrabRecorder(XcbConnection connection, const std::stop_token& stop)
    : display_(std::move(connection), stop), holders_(opcode_of(display_, xcb_input_id)) {
  if (opcode_of(display_, xcb_record_id) == 0) return;
  const std::vector<xcb_record_range_t> ranges = ranges_for_grabs(opcode_of(display_, xcb_input_id));
  const xcb_record_context_t context = display_.new_id();
  const xcb_record_client_spec_t clients = XCB_RECORD_CS_ALL_CLIENTS;
  xcb_record_create_context(display_.get(), context, 0, 1, ranges.size(), &clients, ranges.data());
  // This request gets one reply when the recording begins, and then one for each thing that is recorded.
  const auto enabled = xcb_record_enable_context(display_.get(), context);
  if (!display_.reply(xcb_record_enable_context_reply, enabled)) return;
  is_running_ = true;
  thread_ = std::jthread([this, enabled](const std::stop_token& end) { run(end, enabled.sequence); });
}

bool GrabRecorder::is_running() const {
  const std::scoped_lock lock(mutex_);
  return is_running_;
}

// The recording lags, so the asker puts a mark into the recording and waits for the mark. The server sends
// what it has recorded only when it next writes to some client, which each round trip brings about.
std::optional<Grabber> GrabRecorder::holder_of(Device device, const Display& asker) {
  constexpr Duration kRoundTripInterval = 1ms;
  const TimePoint deadline = Clock::now() + Heartbeat::kTimeout;
  std::unique_lock lock(mutex_);
  awaited_client_ = xcb_get_setup(asker.get())->resource_id_base;
  xcb_no_operation(asker.get());
  do {
    if (Clock::now() > deadline) throw lost("the X server does not tell who has grabbed the input");
    lock.unlock();
    asker.sync();
    lock.lock();
  } while (
      !caught_up_.wait_for(lock, kRoundTripInterval, [this] { return !awaited_client_ || !is_running_; }));
  return is_running_ ? holders_.of(device) : std::nullopt;
}

void GrabRecorder::run(const std::stop_token& stop, unsigned int sequence) {
  const Waiter waiter(stop);
  for (;;) {
    void* reply = nullptr;
    if (xcb_poll_for_reply(display_.get(), sequence, &reply, nullptr) != 0) {
      if (reply == nullptr) break;
      read(*Owned<xcb_record_enable_context_reply_t>(static_cast<xcb_record_enable_context_reply_t*>(reply)));
      continue;
    }
    // Every client is told of each new keymap, and those events would pile up.
    while (Owned<xcb_generic_event_t>(xcb_poll_for_queued_event(display_.get()))) continue;
    if (!waiter.wait(kNever, display_.socket())) break;
  }
  const std::scoped_lock lock(mutex_);
  is_running_ = false;
}

void GrabRecorder::read(const xcb_record_enable_context_reply_t& recorded) {
  const std::span bytes(xcb_record_enable_context_data(&recorded),
                        xcb_record_enable_context_data_length(&recorded));
  const std::scoped_lock lock(mutex_);
  if (recorded.client_swapped) {
    holders_.forget();
  } else if (recorded.category == kFromServer) {
    holders_.read_reply(recorded.xid_base, bytes);
  } else if (recorded.category == kFromClient) {
    holders_.read_requests(recorded.xid_base, bytes);
    if (recorded.xid_base == awaited_client_ && !bytes.empty() && bytes.front() == XCB_NO_OPERATION) {
      awaited_client_.reset();
      caught_up_.notify_all();
    }
  }
}

}  // namespace framewire::x11
