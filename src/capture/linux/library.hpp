#pragma once

#include "capture/linux/failure.hpp"
#include "os/imported_library.hpp"

namespace framewire {

// Its constructor throws SourceFailure.
using Library = ImportedLibrary<unavailable>;

}  // namespace framewire
