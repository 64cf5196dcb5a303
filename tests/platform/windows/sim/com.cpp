#include "platform/windows/sim/com.hpp"

#include <objbase.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

namespace framewire::sim {
namespace {

std::mutex census_mutex;
std::multiset<std::string> living;
std::map<std::string, void*, std::less<>> hooked;
decltype(&GetProcAddress) real_get_proc_address = nullptr;

// Null if the program does not import the function.
void** import_entry(std::string_view name) {
  auto* base = reinterpret_cast<char*>(GetModuleHandleW(nullptr));
  const auto* header =
      reinterpret_cast<IMAGE_NT_HEADERS*>(base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const DWORD imports = header->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (auto* dll = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + imports); dll->Name != 0; ++dll) {
    auto* entry = reinterpret_cast<void**>(base + dll->FirstThunk);
    for (auto* key = reinterpret_cast<ULONG_PTR*>(base + dll->OriginalFirstThunk); *key != 0;
         ++key, ++entry) {
      if (!IMAGE_SNAP_BY_ORDINAL(*key) && name == base + *key + sizeof(WORD)) return entry;
    }
  }
  return nullptr;
}

}  // namespace

GUID guid(const char* text) {
  const std::string braced = std::string("{") + text + "}";
  GUID id{};
  if (IIDFromString(std::wstring(braced.begin(), braced.end()).c_str(), &id) != S_OK) std::abort();
  return id;
}

Fake::Face::Face(Fake& owner, std::vector<GUID> ids) : owner_(owner), ids_(std::move(ids)) {
  table_.fill(reinterpret_cast<void*>(+[](Face* self) {
    breach("an unexpected method of " + self->owner_.name_);
    return E_NOTIMPL;
  }));
  table_[0] = reinterpret_cast<void*>(+[](Face* self, const GUID& id, void** out) {
    for (Face& face : self->owner_.faces_) {
      if (id != __uuidof(IUnknown) && std::ranges::count(face.ids_, id) == 0) continue;
      ++self->owner_.references_;
      return face.give(out);
    }
    *out = nullptr;
    return E_NOINTERFACE;
  });
  table_[1] = reinterpret_cast<void*>(+[](Face* self) { return ++self->owner_.references_; });
  table_[2] = reinterpret_cast<void*>(+[](Face* self) {
    const ULONG left = --self->owner_.references_;
    if (left == 0) delete &self->owner_;
    return left;
  });
}

Fake& Fake::make(std::string name, std::shared_ptr<void> state) {
  return *new Fake(std::move(name), std::move(state));
}

Fake::Fake(std::string name, std::shared_ptr<void> state) : name_(std::move(name)), state_(std::move(state)) {
  const std::scoped_lock lock(census_mutex);
  living.insert(name_);
}

Fake::~Fake() {
  const std::scoped_lock lock(census_mutex);
  living.erase(living.find(name_));
}

std::vector<std::string> Fake::census() {
  const std::scoped_lock lock(census_mutex);
  return {living.begin(), living.end()};
}

void* overwrite(void** read_only_place, void* value) {
  DWORD protection = 0;
  VirtualProtect(read_only_place, sizeof value, PAGE_EXECUTE_READWRITE, &protection);
  void* old = std::exchange(*read_only_place, value);
  VirtualProtect(read_only_place, sizeof value, protection, &protection);
  return old;
}

Hooks::Hooks() {
  // Inside other hooks, the entry already leads here.
  if (!hooked.empty()) return;
  real_get_proc_address = reinterpret_cast<decltype(&GetProcAddress)>(*import_entry("GetProcAddress"));
  add("GetProcAddress", [](HMODULE module, const char* name) {
    const auto found = IS_INTRESOURCE(name) ? hooked.end() : hooked.find(name);
    return found != hooked.end() ? found->second
                                 : reinterpret_cast<void*>(real_get_proc_address(module, name));
  });
}

Hooks::~Hooks() {
  for (const auto& [entry, original] : undo_) overwrite(entry, original);
  hooked.clear();
}

void Hooks::redirect(const char* name, void* function) {
  hooked[name] = function;
  if (void** entry = import_entry(name)) undo_.emplace_back(entry, overwrite(entry, function));
}

void* Hooks::find_real(const wchar_t* dll, const char* name) {
  const HMODULE module = LoadLibraryW(dll);
  return module ? reinterpret_cast<void*>(real_get_proc_address(module, name)) : nullptr;
}

}  // namespace framewire::sim
