// timed_viewer ADDRESS watches a server, and prints each frame's time from the present to the end of its
// decoding, in ms, as one line a second. The program runs until it is killed.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>

#include "base/time.hpp"
#include "framewire/receiver.hpp"

int main(int count, char** arguments) try {
  using namespace framewire;
  if (count != 2) throw UsageError("usage: timed_viewer ADDRESS");
  const Receiver receiver({.address = arguments[1], .insecure = true});
  FrameReader reader(receiver);
  for (TimePoint end = Clock::now() + 1s;; end += 1s) {
    std::vector<double> latencies_ms;
    while (Clock::now() < end) {
      if (const auto frame = reader.next(20ms)) latencies_ms.push_back(to_ms(Clock::now() - frame->time));
    }
    fmt::print("{:.3f}\n", fmt::join(latencies_ms, " "));
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
