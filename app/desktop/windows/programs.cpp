#include "app/desktop/programs.hpp"

#include <windows.h>
// These need windows.h first.
#include <shobjidl.h>
#include <wrl/client.h>

#include "app/ctl/entry_name.hpp"
#include "app/desktop/windows/command_words.hpp"
#include "app/desktop/windows/shell.hpp"
#include "os/windows/com_memory.hpp"
#include "os/windows/wide.hpp"

namespace framewire::app {
namespace {

Error last_error(std::string_view what) { return system_error(what, static_cast<int>(GetLastError())); }

// Unlike a pipe, a file still takes the errors once the app has ended. It is deleted with its last handle.
win32::OwnedHandle make_file_for_errors() {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("framewire-" + random_entry_name());
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, 0, &inherited, CREATE_NEW,
                                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file == INVALID_HANDLE_VALUE) throw last_error("cannot make a temporary file");
  return win32::OwnedHandle(file);
}

void delete_attributes(LPPROC_THREAD_ATTRIBUTE_LIST list) { DeleteProcThreadAttributeList(list); }

// The child inherits `errors` alone. With a socket of the app's, it would keep that port busy.
win32::OwnedHandle start_process(const std::filesystem::path& program, std::wstring line, HANDLE errors) {
  SIZE_T list_bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> memory(list_bytes);
  auto* const list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory.data());
  if (!InitializeProcThreadAttributeList(list, 1, 0, &list_bytes)) throw last_error("cannot start a program");
  const Handle<std::remove_pointer_t<LPPROC_THREAD_ATTRIBUTE_LIST>, delete_attributes> list_owner(list);
  STARTUPINFOEXW startup{{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdError = errors}, list};
  PROCESS_INFORMATION started{};
  if (!UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, static_cast<void*>(&errors),
                                 sizeof errors, nullptr, nullptr) ||
      !CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                      DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &startup.StartupInfo,
                      &started)) {
    throw last_error("cannot start a program");
  }
  CloseHandle(started.hThread);
  return win32::OwnedHandle(started.hProcess);
}

std::string end_of(HANDLE file) {
  constexpr DWORD kMostBytes = 4096;
  const DWORD size_bytes = GetFileSize(file, nullptr);
  OVERLAPPED place{};
  place.Offset = size_bytes - std::min(size_bytes, kMostBytes);
  std::string text(kMostBytes, '\0');
  DWORD count = 0;
  ReadFile(file, text.data(), kMostBytes, &count, &place);
  text.resize(count);
  return text;
}

// Returns the ProgID of the program for web addresses, or null if there is none. AssocQueryString() would
// tell the same, but Wine's closes a handle twice, which can close the newest handle of another thread.
win32::ComText default_browser() {
  const ShellApartment apartment;
  Microsoft::WRL::ComPtr<IApplicationAssociationRegistration> defaults;
  wchar_t* prog_id = nullptr;
  if (SUCCEEDED(CoCreateInstance(__uuidof(ApplicationAssociationRegistration), nullptr, CLSCTX_INPROC_SERVER,
                                 IID_PPV_ARGS(&defaults)))) {
    defaults->QueryCurrentDefault(L"http", AT_URLPROTOCOL, AL_EFFECTIVE, &prog_id);
  }
  return win32::ComText(prog_id);
}

}  // namespace

std::filesystem::path own_program() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

std::string run_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                        const std::stop_token& stop) {
  std::wstring line = quoted_word(program.native());
  for (const std::string& argument : arguments) line += L' ' + quoted_word(widened(argument));
  const win32::OwnedHandle errors = make_file_for_errors();
  const win32::OwnedHandle child = start_process(program, std::move(line), errors.get());

  const bool has_failed = exit_code_of(child.get(), stop).value_or(0) != 0;
  return failure_of(has_failed, end_of(errors.get()));
}

void open_in_browser(const std::filesystem::path& page, const std::stop_token& /*stop*/) {
  SHELLEXECUTEINFOW request{.lpFile = page.c_str(), .nShow = SW_SHOWNORMAL};
  // Many people open .html files with an editor, so the page goes to the program for web addresses.
  const win32::ComText browser = default_browser();
  if (browser) {
    request.fMask |= SEE_MASK_CLASSNAME;
    request.lpClass = browser.get();
  }
  shell_execute(request, "Windows has found no browser");
}

}  // namespace framewire::app
