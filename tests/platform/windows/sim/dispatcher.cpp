// The DispatcherQueue of CoreMessaging.dll. Like the real one, it works through a hidden window of its
// thread.

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

thread_local HWND this_threads_dispatcher = nullptr;

LRESULT CALLBACK run_dispatched(HWND window, UINT message, WPARAM word, LPARAM pointer) {
  if (message != WM_APP) return DefWindowProcW(window, message, word, pointer);
  const std::unique_ptr<std::function<void()>> work(reinterpret_cast<std::function<void()>*>(pointer));
  (*work)();
  return 0;
}

struct Dispatcher {
  Dispatcher() {
    SetWindowLongPtrW(window, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(run_dispatched));
    this_threads_dispatcher = window;
  }
  ~Dispatcher() {
    if (!asked_to_shut_down) breach("a DispatcherQueue was dropped without a shutdown");
    DestroyWindow(window);
    this_threads_dispatcher = nullptr;
  }

  HRESULT shut_down(void** operation) {
    asked_to_shut_down = true;
    const auto done = std::make_shared<bool>();
    dispatch(window, [done] { *done = true; });
    Fake& fake = Fake::make("shutdown");
    fake.face({guid("00000036-0000-0000-C000-000000000046")}).on(7, [done](INT32* status) {
      *status = *done;
      return S_OK;
    });
    return fake.face({}).give(operation);
  }

  HWND window = CreateWindowW(L"STATIC", L"", 0, 0, 0, 0, 0, HWND_MESSAGE, nullptr, nullptr, nullptr);
  bool asked_to_shut_down = false;
};

}  // namespace

void hook_dispatcher(Hooks& hooks) {
  // Wine lacks the library. Any other will do, since the hooks answer for its functions.
  hooks.add("LoadLibraryExW", [](const wchar_t* name, HANDLE file, DWORD flags) {
    const auto real = Hooks::real<decltype(LoadLibraryExW)>(L"kernel32.dll", "LoadLibraryExW");
    return real(std::wstring(name) == L"CoreMessaging.dll" ? L"kernel32.dll" : name, file, flags);
  });
  hooks.add("CreateDispatcherQueueController", [](std::array<INT32, 3> options, void** out) {
    if (options != std::array{12, 2, 0} || this_threads_dispatcher) return E_INVALIDARG;
    return Fake::make("dispatcher queue")
        .face({})
        .on(7,
            [self = std::make_shared<Dispatcher>()](void** operation) { return self->shut_down(operation); })
        .give(out);
  });
}

HWND dispatcher_of_this_thread() { return this_threads_dispatcher; }

void dispatch(HWND dispatcher, std::function<void()> work) {
  auto* parcel = new std::function(std::move(work));
  if (!dispatcher || !PostMessageW(dispatcher, WM_APP, 0, reinterpret_cast<LPARAM>(parcel))) delete parcel;
}

}  // namespace framewire::sim
