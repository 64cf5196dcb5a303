#include <windows.h>

// The plug-in stays loaded, because a look-up of a host can outlive the source that began it.
// NOLINTNEXTLINE(readability-identifier-naming): Windows calls it by this name
extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
  HMODULE pinned = nullptr;
  if (reason == DLL_PROCESS_ATTACH) {
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       reinterpret_cast<const wchar_t*>(self), &pinned);
  }
  return TRUE;
}
