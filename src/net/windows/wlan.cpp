#include "net/windows/wlan.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "net/wifi_streaming_mode.hpp"
#include "os/imported_library.hpp"

namespace framewire::net {
namespace {

// The version of Windows Vista and later, which the streaming mode needs.
constexpr DWORD kWlanClientVersion = 2;
// An interface leaves the mode when it connects anew, as in roaming. TCP may well outlast that.
constexpr Duration kStreamingModeCheckInterval = 5s;

struct WlanLibrary : ImportedLibrary<> {
  WlanLibrary() : ImportedLibrary("Windows' WLAN library", {"wlanapi.dll"}) {}

  FRAMEWIRE_IMPORT(WlanOpenHandle);
  FRAMEWIRE_IMPORT(WlanCloseHandle);
  FRAMEWIRE_IMPORT(WlanEnumInterfaces);
  FRAMEWIRE_IMPORT(WlanQueryInterface);
  FRAMEWIRE_IMPORT(WlanSetInterface);
  FRAMEWIRE_IMPORT(WlanFreeMemory);
};

// One client of the WLAN service, which withdraws its requests for the mode when it is destroyed.
class WlanClient {
 public:
  explicit WlanClient(const WlanApi& api) : api_(api) {
    DWORD version = 0;
    if (api_.open_handle(kWlanClientVersion, nullptr, &version, &handle_) != ERROR_SUCCESS) handle_ = nullptr;
  }
  WlanClient(const WlanClient&) = delete;
  WlanClient& operator=(const WlanClient&) = delete;
  ~WlanClient() {
    for (const GUID& id : requested_) set_streaming(id, FALSE);
    if (is_open()) api_.close_handle(handle_, nullptr);
  }

  bool is_open() const { return handle_ != nullptr; }

  // The mode is requested even where another client has turned it on, since that client may leave first.
  void request_streaming() {
    WLAN_INTERFACE_INFO_LIST* list = nullptr;
    if (api_.enum_interfaces(handle_, nullptr, &list) != ERROR_SUCCESS) return;
    const Memory owner(list, api_.free_memory);
    const WLAN_INTERFACE_INFO* first = list->InterfaceInfo;
    for (const WLAN_INTERFACE_INFO& info : std::span(first, list->dwNumberOfItems)) {
      if (info.isState != wlan_interface_state_connected) continue;
      const GUID& id = info.InterfaceGuid;
      const bool was_requested = std::ranges::count(requested_, id) > 0;
      if (was_requested && is_streaming(id)) continue;
      if (set_streaming(id, TRUE) && !was_requested) requested_.push_back(id);
    }
  }

 private:
  using Memory = std::unique_ptr<void, decltype(WlanApi::free_memory)>;

  bool is_streaming(const GUID& id) const {
    DWORD size_bytes = 0;
    void* value = nullptr;
    if (api_.query_interface(handle_, &id, wlan_intf_opcode_media_streaming_mode, nullptr, &size_bytes,
                             &value, nullptr) != ERROR_SUCCESS) {
      return false;
    }
    const Memory owner(value, api_.free_memory);
    return size_bytes >= sizeof(BOOL) && *static_cast<const BOOL*>(value) != FALSE;
  }

  bool set_streaming(const GUID& id, BOOL on) const {
    return api_.set_interface(handle_, &id, wlan_intf_opcode_media_streaming_mode, sizeof on, &on, nullptr) ==
           ERROR_SUCCESS;
  }

  const WlanApi& api_;
  HANDLE handle_ = nullptr;
  std::vector<GUID> requested_;
};

}  // namespace

WlanApi load_wlan_api() {
  const WlanLibrary library;
  return {library.WlanOpenHandle,     library.WlanCloseHandle,  library.WlanEnumInterfaces,
          library.WlanQueryInterface, library.WlanSetInterface, library.WlanFreeMemory};
}

void hold_streaming_mode(const WlanApi& api, Timer& timer, const std::stop_token& stop) {
  WlanClient client(api);
  while (client.is_open() && !stop.stop_requested()) {
    client.request_streaming();
    timer.sleep_until(timer.now() + kStreamingModeCheckInterval, stop);
  }
}

WifiStreamingMode::Hold WifiStreamingMode::system_hold() {
  return [](const std::stop_token& stop) {
    Timer timer;
    hold_streaming_mode(load_wlan_api(), timer, stop);
  };
}

}  // namespace framewire::net
