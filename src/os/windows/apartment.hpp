#pragma once

#include <roapi.h>

namespace framewire::win32 {

// COM and the Windows Runtime on this thread. If the host has already chosen an apartment, that serves too.
class Apartment {
 public:
  Apartment() : result_(RoInitialize(RO_INIT_MULTITHREADED)) {}
  Apartment(const Apartment&) = delete;
  Apartment& operator=(const Apartment&) = delete;
  ~Apartment() {
    if (SUCCEEDED(result_)) RoUninitialize();
  }

 private:
  HRESULT result_;
};

}  // namespace framewire::win32
