#include "platform/windows/sound/process_loopback.hpp"

#include <fmt/format.h>
#include <mmdeviceapi.h>
#include <objidl.h>

#include <algorithm>
#include <map>

#include "os/abandonable.hpp"
#include "os/imported_library.hpp"
#include "platform/windows/common/com_callback.hpp"
#include "platform/windows/common/priority.hpp"
#include "platform/windows/sound/audio_result.hpp"
#include "platform/windows/sound/audio_stream.hpp"

namespace framewire::win32 {
namespace {

constexpr Duration kActivationTimeout = 5s;

struct AudioDeviceApi : ImportedLibrary<> {
  AudioDeviceApi() : ImportedLibrary("Windows' sound library", {"mmdevapi.dll"}) {}

  FRAMEWIRE_IMPORT(ActivateAudioInterfaceAsync);
};

// AUDIOCLIENT_ACTIVATION_PARAMS, which MinGW lacks.
struct LoopbackParameters {
  std::uint32_t activation_type = 1;  // process loopback
  std::uint32_t process_id = 0;
  std::uint32_t mode = 0;  // include the process and its children
};

// Windows calls this handler on a thread of its own, perhaps after we have given up waiting. So the handler
// owns all that the activation uses.
class Activation final : public ComCallback<IActivateAudioInterfaceCompletionHandler> {
 public:
  static ComPtr<Activation> make(std::uint32_t process_id) { return new Activation(process_id); }

  PROPVARIANT* parameters() { return &variant_; }
  const Event& completed() const { return completed_; }

  HRESULT WINAPI ActivateCompleted(IActivateAudioInterfaceAsyncOperation* /*operation*/) noexcept override {
    completed_.set();
    return S_OK;
  }

 private:
  explicit Activation(std::uint32_t process_id)
      : ComCallback(__uuidof(IActivateAudioInterfaceCompletionHandler)),
        parameters_{.process_id = process_id} {
    variant_.vt = VT_BLOB;
    variant_.blob = {sizeof parameters_, reinterpret_cast<BYTE*>(&parameters_)};
  }

  LoopbackParameters parameters_;
  PROPVARIANT variant_{};
  Event completed_;
};

HRESULT activate_loopback(std::uint32_t process_id, Waiter& waiter, ComPtr<IAudioClient>& client) {
  const ComPtr<Activation> activation = Activation::make(process_id);
  ComPtr<IActivateAudioInterfaceAsyncOperation> operation;
  const HRESULT started = AudioDeviceApi().ActivateAudioInterfaceAsync(
      L"VAD\\Process_Loopback", __uuidof(IAudioClient), activation->parameters(), activation.Get(),
      put(operation));
  if (FAILED(started)) return started;
  if (!waiter.wait_for(activation->completed(), Clock::now() + kActivationTimeout)) {
    if (waiter.stop().stop_requested()) throw cancelled();
    throw Error("the Windows Audio service does not answer");
  }
  HRESULT result = E_FAIL;
  ComPtr<IUnknown> activated;
  check_audio("GetActivateResult", operation->GetActivateResult(&result, put(activated)));
  return FAILED(result) ? result : activated->QueryInterface(IID_PPV_ARGS(&client));
}

// Opens one stream for each of the program's top processes, since Windows itself includes their children.
class ProcessLoopbackSource final : public SoundSource {
 public:
  ProcessLoopbackSource(Program& program, const std::stop_token& stop) : program_(program), waiter_(stop) {}

  std::vector<StreamBlock> next(TimePoint deadline) override {
    waiter_.wait_for(has_packets_, deadline);
    has_packets_.reset();
    const std::vector<std::uint32_t> wanted = program_.top_processes();
    std::vector<StreamBlock> blocks;
    for (auto each = streams_.begin(); each != streams_.end();) {
      auto& [process_id, stream] = *each;
      const bool is_last = std::ranges::find(wanted, process_id) == wanted.end();
      SoundBlock sound = is_last ? SoundBlock{} : stream.take();
      if (is_last || !sound.samples.empty()) blocks.push_back({process_id, std::move(sound), is_last});
      each = is_last ? streams_.erase(each) : std::next(each);
    }
    for (const std::uint32_t process_id : wanted) {
      if (!streams_.contains(process_id)) open(process_id);
    }
    return blocks;
  }

  std::string problem() const override { return program_.problem(); }

 private:
  void open(std::uint32_t process_id) {
    try {
      ComPtr<IAudioClient> client;
      check_audio("ActivateAudioInterfaceAsync", activate_loopback(process_id, waiter_, client));
      streams_.try_emplace(process_id, std::move(client), AUDCLNT_STREAMFLAGS_LOOPBACK, has_packets_);
    } catch (const Error&) {
      // A process that has just exited is no reason to break off the others' sound.
      if (find_process(process_id)) throw;
    }
  }

  Program& program_;
  ThreadPriority priority_{L"Audio"};
  Waiter waiter_;
  Event has_packets_;
  std::map<std::uint32_t, CaptureStream> streams_;
};

}  // namespace

void require_process_loopback(const std::stop_token& stop) {
  Waiter waiter(stop);
  ComPtr<IAudioClient> client;
  const HRESULT result = activate_loopback(GetCurrentProcessId(), waiter, client);
  // The service may yet start, as it does after a boot.
  if (result == AUDCLNT_E_SERVICE_NOT_RUNNING) check_audio("ActivateAudioInterfaceAsync", result);
  if (SUCCEEDED(result)) return;
  throw UsageError(fmt::format(
      "this system cannot give one program's sound, which takes Windows 10 version 2004 or later ({:#010x}); "
      "for every program's sound, name an output or 'default'",
      static_cast<std::uint32_t>(result)));
}

std::unique_ptr<SoundSource> open_process_loopback(Program& program, const std::stop_token& stop) {
  return std::make_unique<ProcessLoopbackSource>(program, stop);
}

}  // namespace framewire::win32
