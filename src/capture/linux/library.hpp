#pragma once

#include <initializer_list>
#include <string>

#include "capture/linux/failure.hpp"
#include "os/shared_library.hpp"

// Declares a member that holds the library's function of that name, in a class that has find().
#define FRAMEWIRE_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))

namespace framewire {

// A library that is loaded when it is needed, so that the program starts without it. It is never unloaded.
class Library {
 protected:
  // Takes the first of `files` that exists. Throws SourceFailure.
  Library(std::string name, std::initializer_list<const char*> files)
      : name_(std::move(name)), library_(load(files)) {}

  SharedLibrary::Function find(const char* function) const {
    const SharedLibrary::Function address = library_.find(function);
    if (!address) throw unavailable(name_ + " is too old: it lacks " + function);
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
    throw unavailable(name_ + " is not installed (" + *files.begin() + " cannot be loaded)");
  }

  std::string name_;
  SharedLibrary library_;
};

}  // namespace framewire
