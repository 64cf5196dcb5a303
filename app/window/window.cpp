#include "app/window/window.hpp"

#include <SDL.h>
#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "framewire/error.hpp"

namespace framewire::app {
namespace {

constexpr Size kSizeWithoutPicture{960, 540};
constexpr Size kSmallestChosenSize{160, 90};
// Each rectangle is a request to the window system, which costs as much as copying some thousands of pixels.
constexpr std::size_t kMaxUpdateRects = 128;

[[noreturn]] void fail(std::string_view what, ErrorCode code = ErrorCode::kOther) {
  throw Error(code, fmt::format("cannot {}: {}; check that this session has a working display", what,
                                SDL_GetError()));
}

SDL_Window* create_window(const std::string& title) {
  SDL_Window* window = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                        kSizeWithoutPicture.width, kSizeWithoutPicture.height,
                                        SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (!window) fail("open a window");
  return window;
}

template <auto kGetBounds>
Rect display_area(SDL_Window* window) {
  SDL_Rect area{};
  if (kGetBounds(std::max(0, SDL_GetWindowDisplayIndex(window)), &area) != 0) fail("measure the screen");
  return {area.x, area.y, area.w, area.h};
}

// 1:1 if that fits on the screen.
Size size_for(Size picture, Size screen) {
  if (!is_valid(picture)) picture = kSizeWithoutPicture;
  if (!contains(rect_of(screen), rect_of(picture))) {
    picture = fit(picture, {screen.width * 9 / 10, screen.height * 9 / 10}).size();
  }
  const bool tiny = picture.width < kSmallestChosenSize.width && picture.height < kSmallestChosenSize.height;
  return tiny ? kSmallestChosenSize : picture;
}

void convert(ImageView from, SDL_Surface& to, const Region& region) {
  for (const Rect rect : region) {
    void* corner = static_cast<char*>(to.pixels) + std::ptrdiff_t{rect.y} * to.pitch +
                   std::ptrdiff_t{rect.x} * to.format->BytesPerPixel;
    if (SDL_ConvertPixels(rect.width, rect.height, SDL_PIXELFORMAT_RGB888, from.at(rect.origin()),
                          static_cast<int>(from.stride_bytes()), to.format->format, corner, to.pitch) != 0) {
      fail("draw in this display's colours");
    }
  }
}

}  // namespace

Window::Video::Video() {
  const char* driver = video_driver();
  SDL_SetHint(SDL_HINT_VIDEODRIVER, driver);
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_AWARENESS, "permonitorv2");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetMainReady();
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail("open the display", ErrorCode::kDisplaySilent);
  SDL_StopTextInput();

  // Only these two have a surface of their own. It cannot do 30-bit colour, whose format SDL does not know.
  SDL_DisplayMode desktop{};
  SDL_GetDesktopDisplayMode(0, &desktop);
  if (const std::string_view name = driver;
      name == "windows" || (name == "x11" && desktop.format != SDL_PIXELFORMAT_UNKNOWN)) {
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  }
}

Window::Video::~Video() { SDL_Quit(); }

void Window::Destroy::operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }

Window::Window(std::string title, bool fullscreen)
    : title_(std::move(title)),
      window_(create_window(printable(title_))),
      event_wait_(window_.get()),
      fullscreen_(fullscreen) {
  // Where SDL needs OpenGL for this, it makes the window anew, which must happen before it is placed.
  if (!SDL_GetWindowSurface(window_.get())) fail("draw in a window");
  // A surface that goes through the GPU is drawn later, and could cover what the blitter put since.
  blitter_ = SDL_GetRenderer(window_.get()) ? std::make_unique<Blitter>() : make_blitter(window_.get());
}

Window::~Window() = default;

void Window::set_message(const std::string& message) {
  painter_.set_message(message);
  message_ = message;
  update_title();
}

void Window::set_remark(std::string_view remark) {
  if (remark == remark_) return;
  remark_ = remark;
  update_title();
}

void Window::update_title() {
  const std::string& addition = message_.empty() ? remark_ : message_;
  SDL_SetWindowTitle(window_.get(),
                     printable(addition.empty() ? title_ : fmt::format("{} ({})", title_, addition)).c_str());
}

void Window::set_blank(bool blank) {
  if (blank != blank_) painter_.invalidate();
  blank_ = blank;
}

void Window::present(ImageView picture, const Region& damage) {
  if (picture.size != picture_size_) follow(picture.size);
  SDL_Surface* surface = SDL_GetWindowSurface(window_.get());
  if (!surface) fail("draw in the window");
  const Size size{surface->w, surface->h};
  if (!is_valid(size)) return painter_.invalidate();

  // SDL makes a new surface whenever the window's size changes, perhaps back to the same size and address.
  if (surface->userdata != this) painter_.invalidate();
  surface->userdata = this;
  if (blank_) {
    put_through(*surface, {}, {});
  } else if (!put_directly(picture, damage, size)) {
    put_through(*surface, picture, damage);
  }
  blitter_->tidy();
}

bool Window::put_directly(ImageView picture, const Region& damage, Size window) {
  const std::optional<Point> corner = painter_.plain_corner(picture.size, window);
  if (!corner || exposed_) return false;
  if (damage.empty()) return true;
  if (!blitter_->put(picture, damage.simplified(kMaxUpdateRects), *corner)) return false;
  surface_behind_ = true;
  return true;
}

void Window::put_through(SDL_Surface& surface, ImageView picture, const Region& damage) {
  if (surface_behind_) painter_.invalidate();
  surface_behind_ = false;
  const Size size{surface.w, surface.h};
  Region changed;
  if (surface.format->format == SDL_PIXELFORMAT_RGB888) {
    changed = painter_.paint(picture, damage, {static_cast<Pixel*>(surface.pixels), surface.pitch / 4, size});
  } else {
    if (staging_.size() != size) staging_ = Image(size);
    changed = painter_.paint(picture, damage, staging_.view());
    convert(staging_.view(), surface, changed);
  }
  if (exposed_) changed = rect_of(size);
  exposed_ = false;

  SmallList<SDL_Rect, kMaxUpdateRects> rects;
  for (const Rect rect : changed.simplified(kMaxUpdateRects))
    rects.push_back({rect.x, rect.y, rect.width, rect.height});
  if (!rects.empty())
    SDL_UpdateWindowSurfaceRects(window_.get(), rects.data(), static_cast<int>(rects.size()));
}

bool Window::wait() {
  // Events that come with the wake-up wait their turn, so that a new frame is shown first.
  if (!handle_events()) event_wait_.wait();
  return !closed_;
}

bool Window::is_minimised() const { return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MINIMIZED) != 0; }

// Returns whether there were any.
bool Window::handle_events() {
  bool any = false;
  for (SDL_Event event; SDL_PollEvent(&event) != 0; any = true) {
    if (event.type == SDL_QUIT) closed_ = true;
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_EXPOSED) exposed_ = true;
    if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
      if (event.key.keysym.sym == SDLK_F11) set_fullscreen(!fullscreen_);
      if (event.key.keysym.sym == SDLK_m) mute_key_pressed_ = !mute_key_pressed_;
      if (event.key.keysym.sym == SDLK_ESCAPE && fullscreen_) set_fullscreen(false);
    }
  }
  return any;
}

// The window takes the picture's size, until the user gives it another.
void Window::follow(Size picture) {
  const bool first = !picture_size_;
  const bool had_picture = is_valid(picture_size_.value_or(Size{}));
  picture_size_ = picture;
  const Rect screen = display_area<SDL_GetDisplayUsableBounds>(window_.get());
  const Rect was = fullscreen_ ? windowed_area_ : geometry();
  if (!first && was.size() != chosen_size_) return;

  chosen_size_ = size_for(picture, screen.size());
  windowed_area_ = centred(chosen_size_, was);
  if (!had_picture || !contains(screen, windowed_area_)) windowed_area_ = centred(chosen_size_, screen);
  must_restore_area_ = true;
  if (first || !fullscreen_) set_geometry(windowed_area_);
  if (first && fullscreen_) set_fullscreen(true);
  if (first) SDL_ShowWindow(window_.get());
}

void Window::set_fullscreen(bool fullscreen) {
  SDL_Window* window = window_.get();
  fullscreen_ = fullscreen;
  SDL_ShowCursor(fullscreen ? SDL_DISABLE : SDL_ENABLE);
  if (fullscreen) {
    // SDL only asks the window manager. A window with no title bar may have none, and so places itself.
    int title_bar_px = 0;
    SDL_GetWindowBordersSize(window, &title_bar_px, nullptr, nullptr, nullptr);
    windowed_area_ = geometry();
    if (title_bar_px == 0) set_geometry(display_area<SDL_GetDisplayBounds>(window));
    must_restore_area_ = title_bar_px == 0;
  }
  SDL_SetWindowFullscreen(window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  if (!fullscreen && must_restore_area_) set_geometry(windowed_area_);
}

Rect Window::geometry() const {
  Rect area;
  SDL_GetWindowPosition(window_.get(), &area.x, &area.y);
  SDL_GetWindowSize(window_.get(), &area.width, &area.height);
  return area;
}

void Window::set_geometry(Rect area) {
  if ((SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MAXIMIZED) != 0) return;
  SDL_SetWindowSize(window_.get(), area.width, area.height);
  SDL_SetWindowPosition(window_.get(), area.x, area.y);
}

}  // namespace framewire::app
