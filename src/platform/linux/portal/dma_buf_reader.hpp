#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "framewire/error.hpp"
#include "image/image.hpp"
#include "os/shared_library.hpp"

namespace framewire::portal {

// These codes are those of drm_fourcc.h.
inline constexpr std::uint32_t kDrmXrgb8888 = 0x34325258;
inline constexpr std::uint32_t kDrmArgb8888 = 0x34325241;
inline constexpr std::uint64_t kImplicitModifier = 0x00ffffffffffffff;  // The driver knows the layout.

// A picture in a GPU's memory. Someone else owns its descriptors.
struct DmaBuf {
  struct Format {
    std::uint32_t fourcc = 0;
    std::uint64_t modifier = 0;
  };
  struct Plane {
    int descriptor = -1;
    int offset_bytes = 0;
    int stride_bytes = 0;
  };
  static constexpr std::size_t kMaxPlanes = 4;

  Size size;
  Format format;
  std::array<Plane, kMaxPlanes> planes;
  std::size_t plane_count = 0;
};

class DmaBufFailure : public Error {
 public:
  using Error::Error;
};

// eglGetProcAddress, through which all of EGL and OpenGL ES is reached.
using FindEglFunction = SharedLibrary::Function (*)(const char* name);
// Looks in the system's EGL. Returns null for every name if the system has no EGL.
SharedLibrary::Function find_egl_function(const char* name);

// Has the compositor's GPU copy parts of DMA-BUFs into ordinary memory. Mapping them would need no driver,
// but a GPU's own memory is uncached and very slow to read, and not every driver can render to linear rows.
// One thread at a time may use it. Throws DmaBufFailure.
class DmaBufReader {
 public:
  explicit DmaBufReader(FindEglFunction find);
  DmaBufReader(const DmaBufReader&) = delete;
  DmaBufReader& operator=(const DmaBufReader&) = delete;
  ~DmaBufReader();

  // The layouts of this format that the GPU can read.
  std::vector<std::uint64_t> modifiers(std::uint32_t fourcc) const;
  // Fills `region` of `to`, whose corner lies at `corner` in the buffer. Each rectangle waits for the GPU.
  void read(const DmaBuf& buffer, const Region& region, Point corner, MutableImageView to);

 private:
  struct Functions;
  class Import;

  std::unique_ptr<const Functions> api_;
  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace framewire::portal
