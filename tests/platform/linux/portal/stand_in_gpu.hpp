#pragma once

#include <cstdint>

#include "os/shared_library.hpp"

// A stand-in for a GPU's DMA-BUFs, which need a kernel driver. They are shared memory here, and their import
// is simulated. The rest of EGL and OpenGL ES is Mesa's software renderer.
namespace framewire::test {

// Its rows are stored from the bottom up, so whoever takes it for linear gets a wrong picture.
inline constexpr std::uint64_t kTiledModifier = 0x0200'0000'0000'0a03;
// The driver lists it, but it cannot be read back.
inline constexpr std::uint64_t kExternalModifier = 0x0200'0000'0000'0b01;

// These take the place of eglGetProcAddress. The second driver lists the same modifiers, and imports nothing.
SharedLibrary::Function find_stand_in_egl(const char* name);
SharedLibrary::Function find_refusing_egl(const char* name);

}  // namespace framewire::test
