// typist ADDRESS FINGERPRINT PASSWORD watches a server, and times keys from a Controller to a program on
// $DISPLAY.
#include <fmt/format.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "base/handle.hpp"
#include "base/time.hpp"
#include "framewire/framewire.hpp"

using namespace framewire;

int main(int argc, char** argv) try {
  if (argc != 4) throw UsageError("usage: typist ADDRESS FINGERPRINT PASSWORD");
  const Handle<xcb_connection_t, xcb_disconnect> x11(xcb_connect(nullptr, nullptr));
  const std::uint32_t events = XCB_EVENT_MASK_KEY_PRESS;
  xcb_change_window_attributes(x11.get(), xcb_setup_roots_iterator(xcb_get_setup(x11.get())).data->root,
                               XCB_CW_EVENT_MASK, &events);
  xcb_flush(x11.get());

  const Receiver receiver({.address = argv[1], .fingerprint = argv[2], .password = [&] { return argv[3]; }});
  Controller controller(receiver);
  std::this_thread::sleep_for(2s);
  const TimePoint start = Clock::now();
  const std::uint64_t start_bytes = receiver.stats().received_bytes;
  std::vector<double> delays_ms;
  while (delays_ms.size() < 200) {
    constexpr Key kA{.scan_code = 0x1e};
    const TimePoint pressed = Clock::now();
    controller.set_key(kA, true);
    for (bool has_come = false; !has_come;) {
      const Handle<xcb_generic_event_t, std::free> event(xcb_wait_for_event(x11.get()));
      if (!event) throw Error("the display is gone");
      has_come = event->response_type == XCB_KEY_PRESS;
    }
    delays_ms.push_back(to_ms(Clock::now() - pressed));
    controller.set_key(kA, false);
    std::this_thread::sleep_for(23ms);
  }
  std::ranges::sort(delays_ms);
  const auto bytes = static_cast<double>(receiver.stats().received_bytes - start_bytes);
  fmt::print(
      "{:.0f} Mbit/s of pictures; a key takes {:.1f} ms at the median, {:.1f} at the 95th percentile, {:.1f} "
      "at most\n",
      8e-6 * bytes / to_seconds(Clock::now() - start), delays_ms[100], delays_ms[190], delays_ms.back());
} catch (const Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
