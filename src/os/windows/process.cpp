#include "os/process.hpp"

#include <windows.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "os/windows/handle.hpp"
#include "os/windows/require.hpp"
#include "os/windows/wide.hpp"

namespace framewire {
namespace {

using KernelHandle = win32::OwnedHandle;

// A frame is megabytes, and each filling of the pipe costs two context switches.
constexpr DWORD kPipeBytes = 1 << 20;

// Quotes an argument for the child's C runtime, which takes backslashes literally unless a quote follows
// them.
std::wstring quote(const std::wstring& argument) {
  std::wstring result = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t letter : argument) {
    if (letter == L'"') result.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    result += letter;
  }
  return result.append(backslashes, L'\\') + L'"';
}

// Looks beside our own program and then on the PATH. Windows' own search would include the current folder.
std::wstring locate(const std::string& program) {
  std::wstring buffer(32768, L'\0');
  const auto capacity = static_cast<DWORD>(buffer.size());
  GetModuleFileNameW(nullptr, buffer.data(), capacity);
  std::wstring folders = std::filesystem::path(buffer.c_str()).parent_path().native();
  if (const wchar_t* path = _wgetenv(L"PATH")) folders.append(L";").append(path);
  const DWORD length =
      SearchPathW(folders.c_str(), widened(program).c_str(), L".exe", capacity, buffer.data(), nullptr);
  if (length == 0) throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
  return buffer.substr(0, length);
}

struct Pipe {
  Pipe() {
    HANDLE read_end = nullptr;
    HANDLE write_end = nullptr;
    win32::require(CreatePipe(&read_end, &write_end, nullptr, kPipeBytes));
    reader.reset(read_end);
    writer.reset(write_end);
  }

  KernelHandle reader;
  KernelHandle writer;
};

// Starts the child suspended. The child inherits `input` and `output`, and no other handle.
PROCESS_INFORMATION spawn(const std::wstring& file, std::wstring command_line, HANDLE input, HANDLE output) {
  std::array inherited{input, output};
  for (HANDLE handle : inherited)
    win32::require(SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));

  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<char> memory(bytes);
  auto* const attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory.data());
  win32::require(InitializeProcThreadAttributeList(attributes, 1, 0, &bytes));
  const Handle<std::remove_pointer_t<LPPROC_THREAD_ATTRIBUTE_LIST>, DeleteProcThreadAttributeList> owner(
      attributes);
  win32::require(UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                           sizeof inherited, nullptr, nullptr));

  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = input,
                                         .hStdOutput = output,
                                         .hStdError = output},
                         .lpAttributeList = attributes};
  PROCESS_INFORMATION started{};
  // Without our console, the child gets neither Ctrl-C nor the event of the console window closing.
  win32::require(CreateProcessW(file.c_str(), command_line.data(), nullptr, nullptr, TRUE,
                                EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW | CREATE_SUSPENDED, nullptr,
                                nullptr, &startup.StartupInfo, &started));
  return started;
}

class WindowsProcess final : public Process {
 public:
  WindowsProcess(const std::wstring& file, std::wstring command_line)
      : job_(CreateJobObjectW(nullptr, nullptr)) {
    win32::require(job_ != nullptr);
    Pipe input;
    Pipe output;
    const PROCESS_INFORMATION started =
        spawn(file, std::move(command_line), input.reader.get(), output.writer.get());
    process_.reset(started.hProcess);
    const KernelHandle thread(started.hThread);
    // Package managers put a launcher on the PATH; the job lets kill() reach the real program too.
    AssignProcessToJobObject(job_.get(), process_.get());
    ResumeThread(thread.get());
    input_ = std::move(input.writer);
    output_ = std::move(output.reader);
  }

  ~WindowsProcess() override {
    kill();
    wait();
  }

  bool write(ByteSpan bytes) override {
    DWORD written = 0;
    return WriteFile(input_.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) != 0;
  }

  void close_input() override { input_.reset(); }

  std::size_t read(std::span<char> buffer) override {
    DWORD count = 0;
    // An empty write by the child arrives as an empty read, which is not the end.
    while (ReadFile(output_.get(), buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr)) {
      if (count > 0) return count;
    }
    return 0;
  }

  void kill() override {
    TerminateJobObject(job_.get(), 1);
    TerminateProcess(process_.get(), 1);
  }

  int wait() override {
    WaitForSingleObject(process_.get(), INFINITE);
    DWORD code = 1;
    GetExitCodeProcess(process_.get(), &code);
    return static_cast<int>(code);
  }

 private:
  KernelHandle job_;
  KernelHandle process_;
  KernelHandle input_;
  KernelHandle output_;
};

}  // namespace

std::unique_ptr<Process> start_process(const std::string& program,
                                       const std::vector<std::string>& arguments) {
  const std::wstring file = locate(program);
  std::wstring command_line = quote(file);
  for (const std::string& argument : arguments) command_line += L' ' + quote(widened(argument));
  return std::make_unique<WindowsProcess>(file, std::move(command_line));
}

}  // namespace framewire
