#pragma once

#include <winsock2.h>
// winsock2.h must come before windows.h, which wlanapi.h needs.
#include <wlanapi.h>

#include "os/timer.hpp"

namespace framewire::net {

// The functions of wlanapi.dll that are used. Tests give stand-ins.
struct WlanApi {
  decltype(&WlanOpenHandle) open_handle;
  decltype(&WlanCloseHandle) close_handle;
  decltype(&WlanEnumInterfaces) enum_interfaces;
  decltype(&WlanQueryInterface) query_interface;
  decltype(&WlanSetInterface) set_interface;
  decltype(&WlanFreeMemory) free_memory;
};

// Loads wlanapi.dll, which Windows Server lacks by default. Throws Error.
WlanApi load_wlan_api();

// Keeps each connected Wi-Fi interface in its streaming mode until the stop. Returns at once if Windows' WLAN
// service does not run.
void hold_streaming_mode(const WlanApi& api, Timer& timer, const std::stop_token& stop);

}  // namespace framewire::net
