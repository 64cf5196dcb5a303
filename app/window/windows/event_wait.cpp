#include "app/window/event_wait.hpp"

#include <windows.h>

#include "base/handle.hpp"
#include "framewire/error.hpp"

namespace framewire::cli {

const char* video_driver() { return "windows"; }

struct EventWait::Impl {
  Handle<void, CloseHandle> news{CreateEventW(nullptr, FALSE, FALSE, nullptr)};
};

EventWait::EventWait(SDL_Window* /*window*/) : impl_(std::make_unique<Impl>()) {
  if (!impl_->news) throw Error("Windows is out of handles; close some programs");
}

EventWait::~EventWait() = default;

void EventWait::wait() {
  const HANDLE news = impl_->news.get();
  MsgWaitForMultipleObjectsEx(1, &news, INFINITE, QS_ALLINPUT, MWMO_INPUTAVAILABLE);
}

void EventWait::wake() { SetEvent(impl_->news.get()); }

}  // namespace framewire::cli
