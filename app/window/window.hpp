#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "app/window/blitter.hpp"
#include "app/window/event_wait.hpp"
#include "app/window/painter.hpp"

struct SDL_Surface;

namespace framewire::app {

// The viewer's window. There is no texture to upload: the damage goes to the window system straight from the
// picture, or through the window's surface where it must be scaled or painted over. Only allocate() and
// wake() may be called from another thread than the main one.
class Window {
 public:
  // It stays hidden until the first present(). Throws Error if there is no display.
  Window(std::string title, bool fullscreen);
  ~Window();

  // The memory from which pictures are cheapest to show.
  PixelMemory allocate(Size size) { return blitter_->allocate(size); }
  // Shows this over the picture and in the title; nothing if it is empty.
  void set_message(const std::string& message);
  // Shows this in the title alone, while there is no message.
  void set_remark(std::string_view remark);
  // Shows black in place of the picture.
  void set_blank(bool blank);
  // Brings the window up to date. `damage` is where the picture changed since the previous call.
  void present(ImageView picture, const Region& damage);

  // Sleeps until present() may have work to do, or wake() is called. Returns false once the user closes it.
  bool wait();
  bool is_minimised() const;
  // Whether the key for that was pressed since the last call.
  bool take_mute_key() { return std::exchange(mute_key_pressed_, false); }
  void wake() { event_wait_.wake(); }

 private:
  struct Video {
    Video();
    Video(const Video&) = delete;
    ~Video();
  };
  struct Destroy {
    void operator()(SDL_Window* window) const;
  };

  bool put_directly(ImageView picture, const Region& damage, Size window);
  void put_through(SDL_Surface& surface, ImageView picture, const Region& damage);
  void update_title();
  bool handle_events();
  void follow(Size picture);
  void set_fullscreen(bool fullscreen);
  Rect geometry() const;
  void set_geometry(Rect area);

  Video video_;
  std::string title_;
  std::string message_;
  std::string remark_;
  std::unique_ptr<SDL_Window, Destroy> window_;
  EventWait event_wait_;
  std::unique_ptr<Blitter> blitter_;
  Painter painter_;
  bool surface_behind_ = false;  // it lacks what was put directly
  Image staging_;                // only for a surface whose pixels are not ours

  std::optional<Size> picture_size_;
  Size chosen_size_;  // what we last gave the window, to tell whether the user has resized it
  Rect windowed_area_;
  bool must_restore_area_ = false;  // on leaving full screen; otherwise the window manager does
  bool fullscreen_;
  bool blank_ = false;
  bool exposed_ = false;
  bool mute_key_pressed_ = false;
  bool closed_ = false;
};

}  // namespace framewire::app
