#pragma once

#include <objidl.h>

#include <atomic>

#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// The IUnknown of an object that Windows calls back through one interface. Make the object with `new`, and
// give it to a ComPtr at once: the count starts at 0, and the last reference deletes the object.
//
// The object declares itself agile, so its methods must be safe on any thread. Without that, Windows would
// refuse the object, or marshal each call to the thread that made it.
template <typename Interface>
class ComCallback : public Interface {
 public:
  HRESULT WINAPI QueryInterface(REFIID id, void** object) noexcept final {
    const bool is_known = id == interface_id_ || id == __uuidof(IUnknown) || id == __uuidof(IAgileObject);
    *object = is_known ? static_cast<Interface*>(this) : nullptr;
    if (is_known) AddRef();
    return is_known ? S_OK : E_NOINTERFACE;
  }

  ULONG WINAPI AddRef() noexcept final { return ++references_; }

  ULONG WINAPI Release() noexcept final {
    const ULONG left = --references_;
    if (left == 0) delete this;
    return left;
  }

 protected:
  explicit ComCallback(const GUID& interface_id) : interface_id_(interface_id) {}
  // The destructor's slots follow the interface's in the table of methods, so Windows never sees them.
  virtual ~ComCallback() = default;

 private:
  const GUID interface_id_;
  std::atomic<ULONG> references_{0};
};

}  // namespace framewire::win32
