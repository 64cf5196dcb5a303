#pragma once

#include <roapi.h>

namespace framewire::win32 {

// Initialises COM and the Windows Runtime on this thread. If the host program has already chosen an apartment
// for the thread, that apartment is used.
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
