// Plays scenes on one X display and watches a viewer's display for the frames to arrive.
// Every frame carries its number as a bar code in two opposite corners; a frame counts
// as delivered when both corners of the viewer's screen have reached that number.
//
// usage: stage ART_DIR HZ SOURCE_DISPLAY VIEWER_DISPLAY VIEWER_XWD_FILE [alone]
// stdin: "wait SECONDS" or "SCENE SECONDS", one a line. stdout: one JSON object a line.
#include <X11/XWDFile.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XShm.h>
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <deque>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

using Clock = std::chrono::steady_clock;
using Pixels = std::vector<uint32_t>;
using namespace std::chrono_literals;

constexpr int kStampBits = 24, kStampCell = 8, kStampWidth = kStampBits * kStampCell;
constexpr int kQualitySamples = 9;

[[noreturn]] void fail(const std::string& why) {
  std::cerr << "stage: " << why << "\n";
  std::exit(2);
}

double ms(Clock::duration d) { return std::chrono::duration<double, std::milli>(d).count(); }

double quantile(std::vector<double> values, double q) {
  if (values.empty()) return -1;
  std::sort(values.begin(), values.end());
  return values[size_t(q * double(values.size() - 1))];
}

// Counts 0..span..0 as n grows.
int bounce(long n, int span) { return span <= 0 ? 0 : span - int(std::labs(n % (2L * span) - span)); }

struct Image {
  XShmSegmentInfo shm{};
  XImage* x = nullptr;
  int w, h;

  Image(Display* display, int width, int height) : w(width), h(height) {
    x = XShmCreateImage(display, DefaultVisual(display, 0), 24, ZPixmap, nullptr, &shm, w, h);
    shm.shmid = shmget(IPC_PRIVATE, size_t(w) * h * 4, IPC_CREAT | 0600);
    if (shm.shmid < 0) fail("no shared memory");
    shm.shmaddr = x->data = static_cast<char*>(shmat(shm.shmid, nullptr, 0));
    XShmAttach(display, &shm);
    XSync(display, False);
    shmctl(shm.shmid, IPC_RMID, nullptr);
  }
  uint32_t* row(int y) const { return reinterpret_cast<uint32_t*>(x->data) + size_t(y) * w; }
};

struct Blit {
  const Image* from;
  int sx, sy, x, y, w, h;
};

void apply(const Blit& b, uint32_t* screen, int width) {
  for (int y = 0; y < b.h; ++y)
    std::memcpy(screen + size_t(b.y + y) * width + b.x, b.from->row(b.sy + y) + b.sx, size_t(b.w) * 4);
}

// Adds four check bits to a frame's number, so that a half-drawn bar code is seldom taken for a frame.
uint32_t stamp_code(uint32_t n) { return n << 4 | ((n + n / 16 + n / 256 + 5) & 15); }

// Returns the older of the frame numbers that the two corners show, or -1 if a corner is unreadable.
long read_stamps(const volatile uint32_t* screen, int w, int h) {
  auto read = [&](int x, int y) {
    uint32_t code = 0;
    for (int i = 0; i < kStampBits; ++i)
      code = code << 1 |
             ((screen[size_t(y + kStampCell / 2) * w + x + i * kStampCell + kStampCell / 2] >> 15) & 1);
    return stamp_code(code >> 4) == code ? long(code >> 4) : -1;
  };
  return std::min(read(0, 0), read(w - kStampWidth, h - kStampCell));
}

// Returns the PSNR over R, G and B, or 99 for identical pictures.
double psnr(const uint32_t* a, const uint32_t* b, size_t count) {
  uint64_t error = 0;
  for (size_t i = 0; i < count; ++i)
    if (a[i] != b[i])
      for (int shift : {0, 8, 16}) {
        int d = int(a[i] >> shift & 255) - int(b[i] >> shift & 255);
        error += uint64_t(d * d);
      }
  return error ? std::min(98.0, 10 * std::log10(255.0 * 255 * 3 * double(count) / double(error))) : 99;
}

class Stage {
 public:
  explicit Stage(char** args)
      : hz_(std::stod(args[2])), source_(XOpenDisplay(args[3])), viewer_(XOpenDisplay(args[4])) {
    if (!source_ || !viewer_) fail("cannot open the displays");
    w_ = DisplayWidth(source_, 0), h_ = DisplayHeight(source_, 0);
    const std::string art = args[1];
    desktop_ = load(art + "/desktop.ppm"), page_ = load(art + "/page.ppm");
    const auto next_of_film = [&] { return art + "/film-" + std::to_string(film_.size()) + ".ppm"; };
    while (access(next_of_film().c_str(), R_OK) == 0) film_.push_back(load(next_of_film()));
    ink_ = &images_.emplace_back(source_, 2 * kStampCell, kStampCell);
    for (int y = 0; y < kStampCell; ++y) std::fill_n(ink_->row(y) + kStampCell, kStampCell, 0xffffff);
    snapshot_ = &images_.emplace_back(viewer_, w_, h_);
    // The first use of this memory can take as long as several frames, which the watcher would then miss.
    grab();
    std::fill_n(snapshot_->row(0), size_t(w_) * h_, 0);
    for (const Blit& b : pane(0)) apply(b, desktop_->row(0), w_);
    map_viewer(args[5]);
    open_window();
    show({whole_desktop()});
  }

  // Waits for the viewer to show the current picture.
  bool wait(double seconds) {
    for (auto end = Clock::now() + std::chrono::duration<double>(seconds); Clock::now() < end;
         std::this_thread::sleep_for(1ms))
      if (read_stamps(glass_, w_, h_) == number_) return true;
    return false;
  }

  // With `alone` there is no viewer to wait for.
  void play(const std::string& scene, double seconds, bool alone) {
    std::vector<std::vector<Blit>> script{show({whole_desktop()})};
    if (!alone && wait(5)) std::this_thread::sleep_for(700ms);

    const long base = number_, count = scene == "idle" ? 0 : long(seconds * hz_);
    std::vector<Clock::time_point> drawn(count + 1), seen(count + 1);
    std::vector<std::pair<long, Pixels>> samples(kQualitySamples, {-1, Pixels(size_t(w_) * h_)});
    std::cout << "{\"begin\":1}" << std::endl;
    const auto start = Clock::now();
    std::jthread watcher([&](std::stop_token stop) {
      for (size_t taken = 0; !stop.stop_requested(); std::this_thread::sleep_for(200us)) {
        long n = read_stamps(glass_, w_, h_) - base;
        if (n < 1 || n > count || seen[n] != Clock::time_point{}) continue;
        seen[n] = Clock::now();
        if (taken < samples.size() && n > count * long(taken + 1) / (kQualitySamples + 2)) {
          grab();
          samples[taken].first = read_stamps(snapshot_->row(0), w_, h_) - base;
          std::copy_n(snapshot_->row(0), size_t(w_) * h_, samples[taken++].second.begin());
        }
      }
    });
    for (long n = 1; n <= count; ++n) {
      std::this_thread::sleep_until(start + std::chrono::duration<double>(double(n) / hz_));
      drawn[n] = Clock::now();
      script.push_back(show(blits(scene, n)));
    }
    std::this_thread::sleep_until(start + std::chrono::duration<double>(seconds));
    const auto end = Clock::now();
    std::cout << "{\"end\":1}" << std::endl;
    if (!alone) wait(2);
    std::this_thread::sleep_for(2ms);
    watcher.request_stop();
    watcher.join();

    // What the source shows now is the truth that the viewer has to settle on.
    Pixels truth(size_t(w_) * h_);
    const size_t last_whole = scene == "game" || scene == "repaint" ? script.size() - 1 : 0;
    for (size_t n = last_whole; n < script.size(); ++n)
      if (n == last_whole || n + 1 == script.size() || scene == "typing")
        for (const Blit& b : script[n]) apply(b, truth.data(), w_);
    double settled_db = 0, exact_ms = -1;
    while (!alone && exact_ms < 0 && Clock::now() < end + 3s) {
      grab();
      const double now = ms(Clock::now() - end);
      if ((settled_db = psnr(truth.data(), snapshot_->row(0), truth.size())) == 99)
        exact_ms = now;
      else
        std::this_thread::sleep_for(30ms);
    }

    std::vector<double> latency, quality;
    for (long n = 1; n <= count; ++n) {
      if (seen[n] != Clock::time_point{}) latency.push_back(ms(seen[n] - drawn[n]));
    }
    for (long n = 0; n <= count; ++n) {
      for (const Blit& b : script[n]) apply(b, truth.data(), w_);
      for (auto& [at, pixels] : samples)
        if (at == n) quality.push_back(psnr(truth.data(), pixels.data(), truth.size()));
    }
    std::printf(
        "{\"seconds\":%.3f,\"drawn\":%ld,\"delivered\":%zu,\"p50_ms\":%.2f,\"p99_ms\":%.2f,"
        "\"moving_db\":%.1f,\"settled_db\":%.1f,\"exact_ms\":%.0f}\n",
        ms(end - start) / 1000, count, latency.size(), quantile(latency, 0.5), quantile(latency, 0.99),
        quantile(quality, 0.5), settled_db, exact_ms);
    std::fflush(stdout);
  }

 private:
  Blit whole_desktop() const { return {desktop_, 0, 0, 0, 0, w_, h_}; }

  // Returns the text pane in the middle of the desktop, scrolled down by `offset`.
  std::vector<Blit> pane(int offset) const {
    const int h = h_ * 5 / 6;
    return {{page_, 0, offset, (w_ - page_->w) / 2, (h_ - h) / 2, page_->w, h}};
  }

  Blit keystroke(long n) const {
    const Blit in = pane(0)[0];
    const int columns = in.w / 9, x = int(n % columns) * 9, y = int(n / columns % (in.h / 18)) * 18;
    return {page_, x, y + in.h, in.x + x, in.y + y, 9, 18};
  }

  // A film of the screen's size plays as it is. A larger photo zooms and pans at once, so that no frame is a
  // shifted copy of the one before.
  Blit film(long n, int w, int h) const {
    const int x = (w_ - w) / 2, y = (h_ - h) / 2;
    if (film_[0]->w == w_) return {film_[size_t(n) % film_.size()], x, y, x, y, w, h};
    const Image* from = film_[bounce(n, int(film_.size()) - 1)];
    return {from, bounce(3 * n, from->w - w_ - 1), bounce(2 * n, from->h - h_ - 7), x, y, w, h};
  }

  Blit dragged(long n) const {
    const int w = w_ * 5 / 12, h = h_ * 5 / 9;
    return {page_, 0, h_, bounce(5 * n, w_ - w), 16 + bounce(2 * n, h_ - h - 32), w, h};
  }

  std::vector<Blit> blits(const std::string& scene, long n) const {
    if (scene == "typing") return {keystroke(n)};
    if (scene == "repaint") return {whole_desktop(), keystroke(n)};
    if (scene == "scroll") return pane(bounce(7 * n, page_->h - h_));
    if (scene == "video") return {film(n, w_ * 2 / 3, h_ * 2 / 3)};
    if (scene == "game") return {film(n, w_, h_)};
    if (scene != "drag") fail("unknown scene " + scene);
    const Blit old = dragged(n - 1);
    return {{desktop_, old.x, old.y, old.x, old.y, old.w, old.h}, dragged(n)};
  }

  // Draws the next frame in one step, as a compositor would, and returns every blit of that frame.
  std::vector<Blit> show(std::vector<Blit> frame) {
    const uint32_t code = stamp_code(uint32_t(++number_));
    for (auto [x, y] : {std::pair{0, 0}, {w_ - kStampWidth, h_ - kStampCell}})
      for (int i = 0; i < kStampBits; ++i)
        frame.push_back({ink_, int(code >> (kStampBits - 1 - i) & 1) * kStampCell, 0, x + i * kStampCell, y,
                         kStampCell, kStampCell});
    XGrabServer(source_);
    for (const Blit& b : frame)
      XShmPutImage(source_, window_, DefaultGC(source_, 0), b.from->x, b.sx, b.sy, b.x, b.y, b.w, b.h, False);
    XUngrabServer(source_);
    XSync(source_, False);
    return frame;
  }

  void grab() { XShmGetImage(viewer_, DefaultRootWindow(viewer_), snapshot_->x, 0, 0, AllPlanes); }

  Image* load(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    std::string magic;
    int w = 0, h = 0, top = 0;
    if (!(file >> magic >> w >> h >> top) || magic != "P6" || top != 255) fail("not an 8-bit PPM: " + path);
    file.get();
    std::vector<unsigned char> rgb(size_t(w) * h * 3);
    file.read(reinterpret_cast<char*>(rgb.data()), std::streamsize(rgb.size()));
    Image& image = images_.emplace_back(source_, w, h);
    for (size_t i = 0; i < size_t(w) * h; ++i)
      image.row(0)[i] = uint32_t(rgb[3 * i] << 16 | rgb[3 * i + 1] << 8 | rgb[3 * i + 2]);
    return &image;
  }

  void map_viewer(const char* path) {
    int fd = open(path, O_RDONLY);
    void* file = mmap(nullptr, size_t(lseek(fd, 0, SEEK_END)), PROT_READ, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED) fail("cannot map the viewer's screen");
    auto* header = static_cast<XWDFileHeader*>(file);
    glass_ = reinterpret_cast<uint32_t*>(static_cast<char*>(file) + ntohl(header->header_size) +
                                         ntohl(header->ncolors) * sz_XWDColor);
  }

  void open_window() {
    static const char nothing = 0;
    XColor black{};
    Pixmap empty = XCreateBitmapFromData(source_, DefaultRootWindow(source_), &nothing, 1, 1);
    XSetWindowAttributes attributes{};
    attributes.override_redirect = True;
    attributes.cursor = XCreatePixmapCursor(source_, empty, empty, &black, &black, 0, 0);
    window_ = XCreateWindow(source_, DefaultRootWindow(source_), 0, 0, w_, h_, 0, CopyFromParent, InputOutput,
                            CopyFromParent, CWOverrideRedirect | CWCursor, &attributes);
    XMapWindow(source_, window_);
  }

  double hz_;
  Display *source_, *viewer_;
  Window window_{};
  int w_ = 0, h_ = 0;
  long number_ = 0;
  std::deque<Image> images_;
  std::vector<const Image*> film_;
  Image *desktop_, *page_, *ink_, *snapshot_;
  const volatile uint32_t* glass_ = nullptr;
};

int main(int argc, char** argv) {
  if (argc < 6) fail("usage: stage ART_DIR HZ SOURCE_DISPLAY VIEWER_DISPLAY VIEWER_XWD_FILE [alone]");
  Stage stage(argv);
  std::cout << "{\"ready\":1}" << std::endl;
  std::string command;
  for (double seconds; std::cin >> command >> seconds;) {
    if (command == "wait")
      std::cout << "{\"shown\":" << stage.wait(seconds) << "}" << std::endl;
    else
      stage.play(command, seconds, argc > 6);
  }
}
