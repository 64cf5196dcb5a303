#include "platform/linux/portal/dma_buf_reader.hpp"

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
// This header needs the types of the header above.
#include <GLES2/gl2ext.h>
#include <fmt/format.h>

#include <string_view>

#include "base/small_list.hpp"
#include "platform/linux/common/library.hpp"

namespace framewire::portal {
namespace {

// No driver has this many modifiers for one format.
constexpr EGLint kMaxModifiers = 64;

struct PlaneKeys {
  EGLint descriptor, offset, pitch, modifier_low, modifier_high;
};
constexpr std::array<PlaneKeys, DmaBuf::kMaxPlanes> kPlaneKeys{
    {{EGL_DMA_BUF_PLANE0_FD_EXT, EGL_DMA_BUF_PLANE0_OFFSET_EXT, EGL_DMA_BUF_PLANE0_PITCH_EXT,
      EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT},
     {EGL_DMA_BUF_PLANE1_FD_EXT, EGL_DMA_BUF_PLANE1_OFFSET_EXT, EGL_DMA_BUF_PLANE1_PITCH_EXT,
      EGL_DMA_BUF_PLANE1_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE1_MODIFIER_HI_EXT},
     {EGL_DMA_BUF_PLANE2_FD_EXT, EGL_DMA_BUF_PLANE2_OFFSET_EXT, EGL_DMA_BUF_PLANE2_PITCH_EXT,
      EGL_DMA_BUF_PLANE2_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE2_MODIFIER_HI_EXT},
     {EGL_DMA_BUF_PLANE3_FD_EXT, EGL_DMA_BUF_PLANE3_OFFSET_EXT, EGL_DMA_BUF_PLANE3_PITCH_EXT,
      EGL_DMA_BUF_PLANE3_MODIFIER_LO_EXT, EGL_DMA_BUF_PLANE3_MODIFIER_HI_EXT}}};

SmallList<EGLint, 64> attributes_of(const DmaBuf& buffer) {
  SmallList<EGLint, 64> attributes;
  const auto add = [&](EGLint key, auto value) {
    attributes.push_back(key);
    attributes.push_back(static_cast<EGLint>(value));
  };
  add(EGL_WIDTH, buffer.size.width);
  add(EGL_HEIGHT, buffer.size.height);
  add(EGL_LINUX_DRM_FOURCC_EXT, buffer.format.fourcc);
  for (std::size_t index = 0; index < buffer.plane_count; ++index) {
    const PlaneKeys& keys = kPlaneKeys[index];
    add(keys.descriptor, buffer.planes[index].descriptor);
    add(keys.offset, buffer.planes[index].offset_bytes);
    add(keys.pitch, buffer.planes[index].stride_bytes);
    if (buffer.format.modifier == kImplicitModifier) continue;
    add(keys.modifier_low, buffer.format.modifier);
    add(keys.modifier_high, buffer.format.modifier >> 32);
  }
  attributes.push_back(EGL_NONE);
  return attributes;
}

}  // namespace

SharedLibrary::Function find_egl_function(const char* name) {
  try {
    const auto find = SharedLibrary("libEGL.so.1").find_as<decltype(eglGetProcAddress)>("eglGetProcAddress");
    return find ? find(name) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

struct DmaBufReader::Functions {
  SharedLibrary::Function find(const char* name) const {
    const SharedLibrary::Function address = find_function(name);
    if (!address) throw DmaBufFailure(fmt::format("EGL is not installed, or lacks {}", name));
    return address;
  }

  void check(bool succeeded, const char* action) const {
    if (!succeeded) throw DmaBufFailure(fmt::format("EGL cannot {} (error {:#x})", action, eglGetError()));
  }

  FindEglFunction find_function;
  FRAMEWIRE_IMPORT(eglGetError);
  FRAMEWIRE_IMPORT(eglGetPlatformDisplayEXT);
  FRAMEWIRE_IMPORT(eglInitialize);
  FRAMEWIRE_IMPORT(eglQueryString);
  FRAMEWIRE_IMPORT(eglQueryDmaBufModifiersEXT);
  FRAMEWIRE_IMPORT(eglCreateContext);
  FRAMEWIRE_IMPORT(eglDestroyContext);
  FRAMEWIRE_IMPORT(eglMakeCurrent);
  FRAMEWIRE_IMPORT(eglCreateImageKHR);
  FRAMEWIRE_IMPORT(eglDestroyImageKHR);
  FRAMEWIRE_IMPORT(glGetError);
  FRAMEWIRE_IMPORT(glGenTextures);
  FRAMEWIRE_IMPORT(glDeleteTextures);
  FRAMEWIRE_IMPORT(glBindTexture);
  FRAMEWIRE_IMPORT(glEGLImageTargetTexture2DOES);
  FRAMEWIRE_IMPORT(glGenFramebuffers);
  FRAMEWIRE_IMPORT(glDeleteFramebuffers);
  FRAMEWIRE_IMPORT(glBindFramebuffer);
  FRAMEWIRE_IMPORT(glFramebufferTexture2D);
  FRAMEWIRE_IMPORT(glPixelStorei);
  FRAMEWIRE_IMPORT(glReadPixels);
};

// Makes a buffer the one that glReadPixels reads. The GL context is current only while the Import lives, so
// that the next thread can have the context.
class DmaBufReader::Import {
 public:
  explicit Import(const DmaBufReader& reader) : api_(*reader.api_), display_(reader.display_) {
    api_.check(api_.eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, reader.context_),
               "use its context");
    api_.glGenTextures(1, &texture_);
    api_.glGenFramebuffers(1, &framebuffer_);
  }
  Import(const Import&) = delete;
  Import& operator=(const Import&) = delete;
  ~Import() {
    api_.glDeleteFramebuffers(1, &framebuffer_);
    api_.glDeleteTextures(1, &texture_);
    if (image_) api_.eglDestroyImageKHR(display_, image_);
    api_.eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }

  void attach(const DmaBuf& buffer) {
    image_ = api_.eglCreateImageKHR(display_, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, nullptr,
                                    attributes_of(buffer).data());
    api_.check(image_ != EGL_NO_IMAGE_KHR, "import the compositor's buffer");
    api_.glBindTexture(GL_TEXTURE_2D, texture_);
    api_.glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image_);
    api_.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    api_.glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  }

 private:
  const Functions& api_;
  EGLDisplay display_;
  GLuint texture_ = 0;
  GLuint framebuffer_ = 0;
  EGLImageKHR image_ = EGL_NO_IMAGE_KHR;
};

// For Wayland's default display, the driver asks the compositor which GPU it uses. The whole process shares
// that display, so it is never terminated.
DmaBufReader::DmaBufReader(FindEglFunction find) : api_(new Functions{.find_function = find}) {
  display_ = api_->eglGetPlatformDisplayEXT(EGL_PLATFORM_WAYLAND_EXT, EGL_DEFAULT_DISPLAY, nullptr);
  api_->check(display_ && api_->eglInitialize(display_, nullptr, nullptr), "reach the compositor's GPU");
  const std::string_view extensions = api_->eglQueryString(display_, EGL_EXTENSIONS);
  if (extensions.find("EGL_EXT_image_dma_buf_import_modifiers") == std::string_view::npos) {
    throw DmaBufFailure("the GPU's driver cannot import a DMA-BUF");
  }
  constexpr std::array<EGLint, 3> kOpenGlEs3{EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  context_ = api_->eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kOpenGlEs3.data());
  api_->check(context_ != EGL_NO_CONTEXT, "make an OpenGL ES 3 context");
}

DmaBufReader::~DmaBufReader() { api_->eglDestroyContext(display_, context_); }

std::vector<std::uint64_t> DmaBufReader::modifiers(std::uint32_t fourcc) const {
  std::array<EGLuint64KHR, kMaxModifiers> listed{};
  std::array<EGLBoolean, kMaxModifiers> external_only{};
  EGLint count = 0;
  api_->eglQueryDmaBufModifiersEXT(display_, static_cast<EGLint>(fourcc), kMaxModifiers, listed.data(),
                                   external_only.data(), &count);
  std::vector<std::uint64_t> modifiers;
  // An external texture can only be sampled, and not read back.
  for (EGLint index = 0; index < count; ++index) {
    if (!external_only[index]) modifiers.push_back(listed[index]);
  }
  // Older GPUs have only the implicit modifier, and Mutter 45 offers no other.
  modifiers.push_back(kImplicitModifier);
  return modifiers;
}

void DmaBufReader::read(const DmaBuf& buffer, const Region& region, Point corner, MutableImageView to) {
  Import import(*this);
  import.attach(buffer);
  api_->glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(to.stride_px));
  for (const Rect rect : region) {
    api_->glReadPixels(corner.x + rect.x, corner.y + rect.y, rect.width, rect.height, GL_BGRA_EXT,
                       GL_UNSIGNED_BYTE, to.at(rect.origin()));
  }
  if (const GLenum error = api_->glGetError(); error != GL_NO_ERROR) {
    throw DmaBufFailure(fmt::format("OpenGL cannot read the compositor's buffer (error {:#x})", error));
  }
}

}  // namespace framewire::portal
