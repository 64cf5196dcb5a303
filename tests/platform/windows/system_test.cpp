// Waits, sockets and messages, where Wine is kinder than Windows, or harsher.

#include <gmock/gmock.h>

#include <future>

#include "net/socket.hpp"
#include "net/tcp.hpp"
#include "os/system_error.hpp"
#include "os/timer.hpp"
#include "platform/windows/sim/com.hpp"

namespace framewire::test {
namespace {

// Of the calling thread.
struct CallCounts {
  int handles_made = 0;
  int precise_timers_made = 0;
  int waits_on_the_tick = 0;
  int empty_accepts = 0;
};

thread_local CallCounts counts;

template <typename Function>
Function* real_kernel(const char* name) {
  return sim::Hooks::real<Function>(L"kernel32.dll", name);
}

// On a new thread, which has no timer yet.
CallCounts count_calls(const std::function<void()>& work) {
  sim::Hooks hooks;
  hooks.add("CreateWaitableTimerExW", [](SECURITY_ATTRIBUTES*, const wchar_t*, DWORD flags, DWORD access) {
    ++counts.handles_made;
    counts.precise_timers_made += flags == 2;
    return real_kernel<decltype(CreateWaitableTimerExW)>("CreateWaitableTimerExW")(nullptr, nullptr, flags,
                                                                                   access);
  });
  hooks.add("CreateEventW", [](SECURITY_ATTRIBUTES*, BOOL manual, BOOL set, const wchar_t* name) {
    ++counts.handles_made;
    return real_kernel<decltype(CreateEventW)>("CreateEventW")(nullptr, manual, set, name);
  });
  hooks.add("WaitForSingleObject", [](HANDLE object, DWORD timeout_ms) {
    counts.waits_on_the_tick += timeout_ms != 0 && timeout_ms != INFINITE;
    return WaitForSingleObjectEx(object, timeout_ms, FALSE);
  });
  hooks.add("WaitForMultipleObjects", [](DWORD count, const HANDLE* objects, BOOL all, DWORD timeout_ms) {
    counts.waits_on_the_tick += timeout_ms != 0 && timeout_ms != INFINITE;
    return WaitForMultipleObjectsEx(count, objects, all, timeout_ms, FALSE);
  });
  hooks.add("accept", [](SOCKET listener, sockaddr* address, int* size) {
    const SOCKET accepted = WSAAccept(listener, address, size, nullptr, 0);
    counts.empty_accepts += accepted == INVALID_SOCKET;
    return accepted;
  });
  return std::async(std::launch::async,
                    [&] {
                      work();
                      return counts;
                    })
      .get();
}

TEST(Sleeping, MakesOnePreciseTimerForAThread) {
  const CallCounts calls = count_calls([] {
    for (int sleep = 0; sleep < 5; ++sleep) sleep_until(Clock::now() + 20ms);
  });
  EXPECT_EQ(calls.handles_made, 1);
  EXPECT_EQ(calls.precise_timers_made, 1);
  EXPECT_EQ(calls.waits_on_the_tick, 0);
}

TEST(Sleeping, EndsOnAStop) {
  std::stop_source stop;
  auto slept = std::async(std::launch::async, [&] { return sleep_until(kNever, stop.get_token()); });
  EXPECT_EQ(slept.wait_for(50ms), std::future_status::timeout);
  stop.request_stop();
  EXPECT_FALSE(slept.get());
}

TEST(Sockets, KeepADeadlineWithThePreciseTimer) {
  net::Listener listener({"127.0.0.1", 0});
  const auto connection = net::connect(listener.address());
  const CallCounts calls = count_calls([&] {
    std::array<std::uint8_t, 1> byte{};
    for (int read = 0; read < 5; ++read) connection->read_some(byte, Clock::now() + 20ms);
  });
  EXPECT_EQ(calls.precise_timers_made, 1);
  EXPECT_EQ(calls.waits_on_the_tick, 0);
}

// After an accept() that finds nobody, Wine may never report a connection again.
TEST(Sockets, AcceptOnlyOnceSomebodyIsThere) {
  net::Listener listener({"127.0.0.1", 0});
  const auto caller = std::async(std::launch::async, [&] {
    sleep_until(Clock::now() + 200ms);
    return net::connect(listener.address());
  });
  EXPECT_EQ(count_calls([&] { EXPECT_TRUE(listener.accept()); }).empty_accepts, 0);
}

TEST(SystemMessages, AreUtf8InAnyLanguage) {
  sim::Hooks hooks;
  hooks.add("FormatMessageW", [](DWORD, const void*, DWORD, DWORD, wchar_t* text) -> DWORD {
    return wcslen(wcscpy(text, L"Отказано в доступе. "));
  });
  EXPECT_STREQ(system_error("open", ERROR_ACCESS_DENIED).what(), "open: Отказано в доступе");
}

}  // namespace
}  // namespace framewire::test
