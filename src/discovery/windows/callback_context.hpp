#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace framewire::dns_sd {

// The context pointer by which a Windows callback finds its state. Windows does not say when it has called
// for the last time, so the context is a number in a table, and not a real pointer. After the destructor, the
// number finds nothing.
template <typename State>
class CallbackContext {
 public:
  explicit CallbackContext(std::shared_ptr<State> state) {
    const std::scoped_lock lock(table().mutex);
    number_ = ++table().last_number;
    table().states[number_] = std::move(state);
  }
  CallbackContext(const CallbackContext&) = delete;
  CallbackContext& operator=(const CallbackContext&) = delete;
  ~CallbackContext() {
    const std::scoped_lock lock(table().mutex);
    table().states.erase(number_);
  }

  void* get() const { return reinterpret_cast<void*>(number_); }

  // Returns null for a callback that comes after the destructor.
  static std::shared_ptr<State> find(void* context) {
    const std::scoped_lock lock(table().mutex);
    const auto found = table().states.find(reinterpret_cast<std::uintptr_t>(context));
    return found == table().states.end() ? nullptr : found->second;
  }

 private:
  struct Table {
    std::mutex mutex;
    std::uintptr_t last_number = 0;
    std::map<std::uintptr_t, std::shared_ptr<State>> states;
  };

  // The table is never destroyed, since a callback can come while the program exits.
  static Table& table() {
    static auto* const only = new Table;
    return *only;
  }

  std::uintptr_t number_ = 0;
};

}  // namespace framewire::dns_sd
