#pragma once

#include <initializer_list>
#include <string>

#include "framewire/error.hpp"
#include "os/shared_library.hpp"

// Declares a member of an ImportedLibrary that holds its function of that name.
#define FRAMEWIRE_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))

namespace framewire {

inline Error plain_error(const std::string& message) { return Error(message); }

// A library that is loaded when it is needed, so that the program starts without it. It is never unloaded.
// `kMakeError` makes what is thrown if it is missing or too old.
template <auto kMakeError = plain_error>
class ImportedLibrary {
 protected:
  // Takes the first of `files` that exists.
  ImportedLibrary(std::string name, std::initializer_list<const char*> files)
      : name_(std::move(name)), library_(load(files)) {}

  SharedLibrary::Function find(const char* function) const {
    const SharedLibrary::Function address = library_.find(function);
    if (!address) throw kMakeError(name_ + " is too old: it lacks " + function);
    return address;
  }

 private:
  SharedLibrary load(std::initializer_list<const char*> files) const {
    for (const char* file : files) {
      try {
        return SharedLibrary(file);
      } catch (const Error&) {
        // The next may be there.
      }
    }
    throw kMakeError(name_ + " is not installed (" + *files.begin() + " cannot be loaded)");
  }

  std::string name_;
  SharedLibrary library_;
};

}  // namespace framewire
