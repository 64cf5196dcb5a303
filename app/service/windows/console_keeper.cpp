#include "app/service/windows/console_keeper.hpp"

#include <array>
#include <utility>

#include "app/desktop/windows/command_words.hpp"
#include "base/explanation.hpp"
#include "os/windows/process_token.hpp"
#include "os/windows/require.hpp"

namespace framewire::app {
namespace {

constexpr DWORD kNoSession = 0xffffffff;

DWORD in_ms(Duration time) { return static_cast<DWORD>(time / 1ms); }

struct Child {
  win32::OwnedHandle job;  // kills the child when the service ends in any way
  win32::OwnedHandle process;
};

win32::OwnedHandle own_token_for(DWORD session) {
  const win32::OwnedHandle own = win32::open_process_token(TOKEN_DUPLICATE);
  win32::require(own != nullptr);
  HANDLE copy = nullptr;
  win32::require(
      DuplicateTokenEx(own.get(), TOKEN_ALL_ACCESS, nullptr, SecurityImpersonation, TokenPrimary, &copy));
  win32::OwnedHandle token(copy);
  win32::require(SetTokenInformation(copy, TokenSessionId, &session, sizeof session));
  return token;
}

// Neither a job nor an inherited handle can cross from one session to another, so each child gets a new job
// and no handle.
Child start_child(const std::filesystem::path& program, const std::wstring& arguments, DWORD session) {
  Child child{.job = win32::OwnedHandle(CreateJobObjectW(nullptr, nullptr))};
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  win32::require(
      SetInformationJobObject(child.job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits));

  std::wstring line = quoted_word(program.native()) + L' ' + arguments;
  std::wstring desktop = LR"(winsta0\default)";
  STARTUPINFOW startup{.cb = sizeof startup, .lpDesktop = desktop.data()};
  PROCESS_INFORMATION started{};
  win32::require(CreateProcessAsUserW(own_token_for(session).get(), program.c_str(), line.data(), nullptr,
                                      nullptr, FALSE, DETACHED_PROCESS | CREATE_SUSPENDED, nullptr,
                                      program.parent_path().c_str(), &startup, &started));
  child.process.reset(started.hProcess);
  const win32::OwnedHandle thread(started.hThread);
  const bool is_in_job = AssignProcessToJobObject(child.job.get(), started.hProcess);
  if (!is_in_job) TerminateProcess(started.hProcess, 1);
  win32::require(is_in_job);
  ResumeThread(started.hThread);
  return child;
}

}  // namespace

void ConsoleKeeper::run() {
  std::string last_problem;
  while (!must_stop_.is_set()) {
    Duration delay = options_.restart_delay;
    try {
      if (const DWORD session = WTSGetActiveConsoleSessionId(); session != kNoSession && session != 0) {
        const Child child = start_child(options_.program, options_.arguments, session);
        last_problem.clear();
        if (!watch(child.process.get(), session)) {
          options_.ask_to_end();
          // The next child needs the ports.
          if (WaitForSingleObject(child.process.get(), in_ms(options_.time_to_end)) != WAIT_OBJECT_0)
            TerminateJobObject(child.job.get(), 1);
          WaitForSingleObject(child.process.get(), in_ms(options_.time_to_end));
          delay = {};
        }
      }
    } catch (const std::exception& error) {
      if (std::exchange(last_problem, error.what()) != error.what())
        options_.log.warn("cannot start the server: {}", explanation_of(error));
    }
    WaitForSingleObject(must_stop_.handle(), in_ms(delay));
  }
}

// A lock or a UAC prompt changes only the desktop, which the child follows by itself.
bool ConsoleKeeper::watch(HANDLE child, DWORD session) const {
  const std::array handles{must_stop_.handle(), child, session_changed_.handle()};
  while (true) {
    session_changed_.reset();
    // There is no session for a moment while Windows moves the screen from one to another.
    if (const DWORD now = WTSGetActiveConsoleSessionId(); now != session && now != kNoSession) return false;
    const DWORD woken = WaitForMultipleObjects(handles.size(), handles.data(), FALSE, INFINITE);
    if (woken != WAIT_OBJECT_0 + 2) return woken == WAIT_OBJECT_0 + 1;
  }
}

}  // namespace framewire::app
