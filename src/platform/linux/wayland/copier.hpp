#pragma once

#include <memory>
#include <optional>

#include "platform/linux/wayland/compositor.hpp"
#include "platform/linux/wayland/copy_buffers.hpp"

struct ext_foreign_toplevel_handle_v1;

namespace framewire::wayland {

// Has the compositor copy one output or window into shared memory, again and again. Throws SourceFailure.
class Copier {
 public:
  virtual ~Copier() = default;

  // Asks for a copy unless one is under way. The first copy comes at once, and each later copy once something
  // has changed. No request can be made until the compositor has described the buffer, so call this after
  // every dispatch.
  virtual void request() = 0;
  // The finished copy, if there is one.
  virtual std::optional<Copy> take() = 0;
  virtual const char* protocol() const = 0;
};

// Through ext-image-copy-capture.
bool offers_image_copy(const Compositor& compositor);
std::unique_ptr<Copier> make_image_copier(const Compositor& compositor, const Compositor::Output& output,
                                          bool with_cursor);
std::unique_ptr<Copier> make_image_copier(const Compositor& compositor,
                                          ext_foreign_toplevel_handle_v1* window, bool with_cursor);

// Through wlr-screencopy, which is older.
bool offers_screencopy(const Compositor& compositor);
std::unique_ptr<Copier> make_screencopy_copier(const Compositor& compositor, const Compositor::Output& output,
                                               bool with_cursor);

}  // namespace framewire::wayland
