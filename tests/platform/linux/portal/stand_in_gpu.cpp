#include "platform/linux/portal/stand_in_gpu.hpp"

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
// This needs the types of the one above.
#include <GLES2/gl2ext.h>
#include <unistd.h>

#include <map>
#include <memory>
#include <string_view>

#include "platform/linux/portal/dma_buf_reader.hpp"

namespace framewire::test {
namespace {

template <typename Signature>
Signature* from_mesa(const char* name) {
  return reinterpret_cast<Signature*>(portal::find_egl_function(name));
}

EGLDisplay get_display(EGLenum, void*, const EGLint*) {
  return from_mesa<decltype(eglGetPlatformDisplayEXT)>("eglGetPlatformDisplayEXT")(
      EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
}

const char* list_extensions(EGLDisplay, EGLint) { return "EGL_EXT_image_dma_buf_import_modifiers"; }

EGLBoolean list_modifiers(EGLDisplay, EGLint, EGLint, EGLuint64KHR* modifiers, EGLBoolean* external,
                          EGLint* count) {
  modifiers[0] = kExternalModifier;
  external[0] = EGL_TRUE;
  modifiers[1] = kTiledModifier;
  external[1] = EGL_FALSE;
  *count = 2;
  return EGL_TRUE;
}

// The driver of an implicit modifier knows that the buffer is tiled.
EGLImageKHR import_image(EGLDisplay, EGLContext context, EGLenum target, EGLClientBuffer,
                         const EGLint* list) {
  std::map<EGLint, EGLint> attributes;
  for (; *list != EGL_NONE; list += 2) attributes[list[0]] = list[1];
  if (attributes.contains(EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT) &&
      (attributes[EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT] != static_cast<EGLint>(kTiledModifier) ||
       attributes[EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT] != static_cast<EGLint>(kTiledModifier >> 32))) {
    return EGL_NO_IMAGE_KHR;
  }
  if (context || target != EGL_LINUX_DMA_BUF_EXT || attributes[EGL_LINUX_DRM_FOURCC_EXT] != 0x34325258) {
    return EGL_NO_IMAGE_KHR;
  }
  auto image = std::make_unique<Image>(Size{attributes[EGL_WIDTH], attributes[EGL_HEIGHT]});
  const auto [width, height] = image->size();
  for (int y = 0; y < height; ++y) {
    const off_t offset = attributes[EGL_DMA_BUF_PLANE0_OFFSET_EXT] +
                         off_t{height - 1 - y} * attributes[EGL_DMA_BUF_PLANE0_PITCH_EXT];
    if (pread(attributes[EGL_DMA_BUF_PLANE0_FD_EXT], image->view().row(y), sizeof(Pixel) * width, offset) <=
        0) {
      return EGL_NO_IMAGE_KHR;
    }
  }
  return image.release();
}

EGLImageKHR refuse_image(EGLDisplay, EGLContext, EGLenum, EGLClientBuffer, const EGLint*) {
  return EGL_NO_IMAGE_KHR;
}

EGLBoolean destroy_image(EGLDisplay, EGLImageKHR image) {
  delete static_cast<Image*>(image);
  return EGL_TRUE;
}

void bind_image(GLenum target, GLeglImageOES image) {
  const ImageView pixels = static_cast<const Image*>(image)->view();
  from_mesa<decltype(glPixelStorei)>("glPixelStorei")(GL_UNPACK_ROW_LENGTH,
                                                      static_cast<GLint>(pixels.stride_px));
  from_mesa<decltype(glTexImage2D)>("glTexImage2D")(target, 0, GL_BGRA_EXT, pixels.size.width,
                                                    pixels.size.height, 0, GL_BGRA_EXT, GL_UNSIGNED_BYTE,
                                                    pixels.data);
}

template <typename Signature>
SharedLibrary::Function untyped(Signature* function) {
  return reinterpret_cast<SharedLibrary::Function>(function);
}

}  // namespace

SharedLibrary::Function find_stand_in_egl(const char* name) {
  const std::map<std::string_view, SharedLibrary::Function> simulated{
      {"eglGetPlatformDisplayEXT", untyped(get_display)},
      {"eglQueryString", untyped(list_extensions)},
      {"eglQueryDmaBufModifiersEXT", untyped(list_modifiers)},
      {"eglCreateImageKHR", untyped(import_image)},
      {"eglDestroyImageKHR", untyped(destroy_image)},
      {"glEGLImageTargetTexture2DOES", untyped(bind_image)}};
  return simulated.contains(name) ? simulated.at(name) : portal::find_egl_function(name);
}

SharedLibrary::Function find_refusing_egl(const char* name) {
  return name == std::string_view("eglCreateImageKHR") ? untyped(refuse_image) : find_stand_in_egl(name);
}

}  // namespace framewire::test
