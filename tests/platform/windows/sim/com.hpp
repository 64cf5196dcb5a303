#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "platform/windows/common/win32.hpp"

// COM objects made of lambdas, and ways to get between a program and the real ones. Only for MinGW on x86-64,
// where a method is a plain function that takes its object first.
namespace framewire::sim {

using win32::ComPtr;

// The program broke a documented rule. Every test fails on that.
void breach(const std::string& what);

// A pointer to a virtual method holds its offset in the table, plus one.
template <typename Method>
std::size_t slot_of(Method method) {
  std::size_t offset = 0;
  std::memcpy(&offset, &method, sizeof offset);
  return offset / sizeof(void*);
}

GUID guid(const char* text);

// An object with any interfaces. Calling a method that it was not given is a breach.
class Fake {
 public:
  class Face {
   public:
    Face(Fake& owner, std::vector<GUID> ids);

    template <typename Lambda>
    Face& on(std::size_t slot, Lambda lambda) {
      slot_for<Lambda> = slot;
      lambdas_.at(slot) = std::make_shared<Lambda>(std::move(lambda));
      table_.at(slot) = thunk<Lambda>(&Lambda::operator());
      return *this;
    }
    template <typename Lambda, typename Result, typename Interface, typename... Args>
    Face& on(Result (Interface::*method)(Args...), Lambda lambda) {
      static_assert(std::is_same_v<decltype(&Lambda::operator()), Result (Lambda::*)(Args...) const>);
      return on(slot_of(method), std::move(lambda));
    }

    // Gives the caller the reference that the object was made with.
    template <typename Interface>
    HRESULT give(Interface** out) {
      *out = reinterpret_cast<Interface*>(this);
      return S_OK;
    }

   private:
    friend class Fake;
    static constexpr std::size_t kSlots = 48;
    template <typename Lambda>
    static inline std::atomic<std::size_t> slot_for;

    template <typename Lambda, typename Result, typename... Args>
    static void* thunk(Result (Lambda::*)(Args...) const) {
      return reinterpret_cast<void*>(+[](Face* self, Args... args) -> Result {
        return (*static_cast<Lambda*>(self->lambdas_[slot_for<Lambda>].get()))(args...);
      });
    }

    void** methods_ = table_.data();  // first, as COM demands
    Fake& owner_;
    std::vector<GUID> ids_;
    std::array<void*, kSlots> table_{};
    std::array<std::shared_ptr<void>, kSlots> lambdas_;
  };

  // It deletes itself, and with that all that its lambdas hold, when the last reference goes.
  static Fake& make(std::string name, std::shared_ptr<void> state = nullptr);
  // The state of the object behind an interface pointer.
  template <typename State>
  static State& state_of(void* face) {
    return *static_cast<State*>(static_cast<Face*>(face)->owner_.state_.get());
  }
  // The names of all that exist.
  static std::vector<std::string> census();

  Face& face(std::vector<GUID> ids) { return faces_.emplace_back(*this, std::move(ids)); }

 private:
  Fake(std::string name, std::shared_ptr<void> state);
  ~Fake();

  std::string name_;
  std::shared_ptr<void> state_;
  std::atomic<ULONG> references_{1};
  std::list<Face> faces_;
};

// Returns the pointer that was there.
void* overwrite(void** read_only_place, void* value);

// From now on, this method of every object of this one's class goes to lambda(real, object, arguments...).
template <typename Lambda, typename Result, typename Interface, typename... Args>
void intercept(IUnknown* object, Result (Interface::*method)(Args...), Lambda /*lambda*/) {
  static Result (*real)(Interface*, Args...) = nullptr;
  if (real) return;
  void** place = *reinterpret_cast<void***>(object) + slot_of(method);
  real = reinterpret_cast<decltype(real)>(*place);
  overwrite(place, reinterpret_cast<void*>(+[](Interface* self, Args... args) -> Result {
              return Lambda()(real, self, args...);
            }));
}

// While it lives, the program's imports and GetProcAddress lead to the functions that were added.
class Hooks {
 public:
  Hooks();
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  ~Hooks();

  template <typename Lambda>
  void add(const char* name, Lambda lambda) {
    redirect(name, reinterpret_cast<void*>(+lambda));
  }

  template <typename Function>
  static Function* real(const wchar_t* dll, const char* name) {
    return reinterpret_cast<Function*>(find_real(dll, name));
  }

 private:
  static void* find_real(const wchar_t* dll, const char* name);
  void redirect(const char* name, void* function);

  std::vector<std::pair<void**, void*>> undo_;
};

}  // namespace framewire::sim
