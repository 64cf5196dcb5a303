#pragma once

#include "os/imported_library.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire {

// A Library's constructor throws SourceFailure.
using Library = ImportedLibrary<unavailable>;

}  // namespace framewire
