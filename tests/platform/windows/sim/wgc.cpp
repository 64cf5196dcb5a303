// Windows.Graphics.Capture. It uses none of the product's declarations: identifiers and slots are written out
// again from the Windows SDK's windows.graphics.capture.idl, so that a slip in either shows.

#include <d3d11_4.h>
#include <winstring.h>

#include <future>
#include <thread>

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

constexpr const char* kClosable = "30D5A829-7FA4-4026-83BB-D75BAE4EA99E";
constexpr std::int64_t kTicksPerRefresh = 10'000'000 / 144;
constexpr std::int64_t kThrottleTicks = 10'000'000 / 60;

struct Item {
  HWND window = nullptr;
  Monitor monitor;
  ComPtr<IUnknown> on_closed;
  HWND dispatcher = dispatcher_of_this_thread();

  ImageView content() const {
    return window ? ImageView(machine().windows.at(window).view()) : machine().pixels_of(monitor.area);
  }
};

HRESULT subscribe(const char* id, IUnknown* handler, ComPtr<IUnknown>& subscriber, std::int64_t* token) {
  const auto lock = machine().lock();
  if (!win32::query<IAgileObject>(ComPtr<IUnknown>(handler))) breach("a handler that is not agile");
  *token = 42;
  return handler->QueryInterface(guid(id), reinterpret_cast<void**>(win32::put(subscriber)));
}

HRESULT unsubscribe(ComPtr<IUnknown>& subscriber, std::int64_t token) {
  auto lock = machine().lock();
  if (token != 42) breach("a wrong event token");
  const ComPtr<IUnknown> last = std::exchange(subscriber, nullptr);
  lock.unlock();
  return S_OK;
}

void invoke(IUnknown* handler, void* sender) {
  using Invoke = HRESULT (*)(IUnknown*, void*, void*);
  if (handler) (*reinterpret_cast<Invoke**>(handler))[3](handler, sender, nullptr);
}

struct Frame {
  ComPtr<ID3D11Texture2D> texture;
  Size content;
  std::vector<Rect> dirty;
  std::int64_t time_ticks = 0;
};

// A frame pool, with its one session.
struct Pool {
  ~Pool() {
    if (!closed || compositor.joinable()) breach("a pool or session was dropped without Close");
    if (on_frame) breach("FrameArrived was left subscribed");
  }

  void configure(void* wrapped_device, INT32 new_format, INT32 new_buffers, Size new_size) {
    device = Fake::state_of<ComPtr<ID3D11Device>>(wrapped_device);
    if (!win32::query<ID3D11Multithread>(device)->GetMultithreadProtected()) breach("an unprotected device");
    format = static_cast<DXGI_FORMAT>(new_format);
    buffers = new_buffers;
    size = new_size;
    queue.clear();
  }

  bool is_due() const {
    const bool throttled = machine().quirks.has_24h2 && min_interval_ticks < 10'000;
    const std::int64_t interval = throttled ? kThrottleTicks : min_interval_ticks;
    return !watch.dirty.empty() && !machine().is_on_secure_desktop() &&
           device_of(device.Get())->removal() == S_OK &&
           (!last_refresh || std::max(1, machine().refreshes - *last_refresh) * kTicksPerRefresh >= interval);
  }

  // With no free buffer, the change is lost for good.
  void draw() {
    const Region dirty = std::exchange(watch.dirty, {});
    last_refresh = machine().refreshes;
    if (std::ssize(queue) + frames_out >= buffers) return;
    LARGE_INTEGER now{};
    LARGE_INTEGER frequency{};
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    Frame frame{make_surface(device.Get(), item->content(), size, format, white_of(item->monitor)),
                item->content().size,
                {},
                std::int64_t(1e7 * double(now.QuadPart) / double(frequency.QuadPart))};
    // With secondary windows, Windows does not work out what changed.
    for (const Rect rect : secondary_windows ? Region(rect_of(frame.content)) : dirty)
      frame.dirty.push_back(rect);
    queue.push_back(std::move(frame));
  }

  void compose() {
    auto lock = machine().lock();
    for (;;) {
      machine().changed.wait(lock, [&] { return stopping || watch.lost || is_due(); });
      if (stopping) return;
      if (watch.lost) return announce_closing();
      draw();
      lock.unlock();
      announce_frame();
      lock.lock();
    }
  }

  void announce_frame() const {
    auto lock = machine().lock();
    const ComPtr<IUnknown> handler = on_frame;
    lock.unlock();
    invoke(handler.Get(), face);
  }

  // Even with a free-threaded pool, this comes only through the messages of the thread that made the item.
  void announce_closing() const {
    dispatch(item->dispatcher, [weak = std::weak_ptr(item)] {
      if (const auto alive = weak.lock()) invoke(alive->on_closed.Get(), nullptr);
    });
  }

  HRESULT start() {
    machine().wait_while_hung("StartCapture");
    const auto lock = machine().lock();
    if (const HRESULT fault = machine().enter("StartCapture"); fault != S_OK) return fault;
    machine().border_shown = border || machine().calls("RequestAccessAsync") == 0;
    machine().shows_secondary_windows = secondary_windows;
    watch = {.area = item->monitor.area, .window = item->window, .dirty = Rect{0, 0, 1, 1}};
    watch.lost = !item->window && !contains(machine().bounds(), watch.area);
    machine().watches.push_back(&watch);
    compositor = std::thread([this] { compose(); });
    return S_OK;
  }

  HRESULT stop() {
    machine().wait_while_hung("Close");
    machine().change([&](Machine& state) {
      stopping = true;
      std::erase(state.watches, &watch);
    });
    if (compositor.joinable()) compositor.join();
    return S_OK;
  }

  void* face = nullptr;
  ComPtr<ID3D11Device> device;
  DXGI_FORMAT format{};
  int buffers = 0;
  Size size;
  std::deque<Frame> queue;
  int frames_out = 0;
  ComPtr<IUnknown> on_frame;
  bool closed = false;

  std::shared_ptr<Item> item;
  Watch watch;
  bool border = true;
  bool secondary_windows = false;
  std::int64_t min_interval_ticks = 0;
  std::optional<int> last_refresh;
  bool stopping = false;
  std::thread compositor;
};

template <typename T>
HRESULT answer(T* out, std::type_identity_t<T> value) {
  *out = value;
  return S_OK;
}

void wait_for_another_handler(const std::shared_ptr<Pool>& pool) {
  std::packaged_task<void()> task([pool] { pool->announce_frame(); });
  const std::future<void> done = task.get_future();
  std::thread(std::move(task)).detach();
  if (done.wait_for(10s) == std::future_status::timeout)
    breach("a frame was closed under the handler's lock");
}

HRESULT make_frame(const std::shared_ptr<Pool>& pool, const Frame& frame, void** out) {
  ++pool->frames_out;
  Fake& fake = Fake::make("capture frame");
  fake.face({guid(kClosable)}).on(6, [pool, frame] {
    bool overlaps = false;
    machine().change([&](Machine& state) {
      --pool->frames_out;
      overlaps = state.quirks.handlers_overlap;
    });
    if (overlaps) wait_for_another_handler(pool);
    forbid(frame.texture.Get(), "a capture frame that was closed");
    return S_OK;
  });
  if (machine().quirks.has_24h2) {
    fake.face({guid("37869CFA-2B48-5EBF-9AFB-DFFD805DEFDB")}).on(6, [dirty = frame.dirty](void** list) {
      return Fake::make("dirty regions")
          .face({})
          .on(6, [dirty](UINT32 index, Rect* rect) { return answer(rect, dirty.at(index)); })
          .on(7, [dirty](UINT32* count) { return answer(count, dirty.size()); })
          .give(list);
    });
  }
  return fake.face({guid("FA50C623-38DA-4B32-ACF3-FA9734AD800E")})
      .on(6,
          [frame](void** surface) {
            Fake& wrapper = Fake::make("surface");
            wrapper.face({guid("A9B3D012-3DF2-4EE3-B8D1-8695F457D3C1")})
                .on(3, [frame](const GUID& id, void** result) {
                  return frame.texture->QueryInterface(id, result);
                });
            return wrapper.face({}).give(surface);
          })
      .on(7, [frame](std::int64_t* time) { return answer(time, frame.time_ticks); })
      .on(8, [frame](Size* size) { return answer(size, frame.content); })
      .give(out);
}

HRESULT make_session(const std::shared_ptr<Pool>& pool, void** out) {
  Fake& fake = Fake::make("session");
  fake.face({guid(kClosable)}).on(6, [pool] { return pool->stop(); });
  fake.face({guid("2C39AE40-7D2E-5044-804E-8B6799D4CF9E")}).on(7, [](bool enabled) {
    return machine().enter(enabled ? "EnableCursor" : "DisableCursor");
  });
  if (machine().quirks.has_24h2) {
    fake.face({guid("F2CDD966-22AE-5EA1-9596-3A289344C3BE")}).on(7, [pool](bool required) {
      return answer(&pool->border, required);
    });
    fake.face({guid("AE99813C-C257-5759-8ED0-668C9B557ED4")}).on(7, [](INT32 mode) {
      if (mode != 0) breach("ReportAndRender leaves the rest of a frame undefined");
      return S_OK;
    });
    fake.face({guid("67C0EA62-1F85-5061-925A-239BE0AC09CB")}).on(7, [pool](std::int64_t ticks) {
      return answer(&pool->min_interval_ticks, ticks);
    });
    fake.face({guid("D7419236-BE20-5E9F-BCD6-C4E98FD6AFDC")}).on(7, [pool](bool included) {
      return answer(&pool->secondary_windows, included);
    });
  }
  return fake.face({guid("814E42A9-F70F-4AD7-939B-FDDCC6EB880D")})
      .on(6, [pool] { return pool->start(); })
      .give(out);
}

HRESULT make_pool(void* device, INT32 format, INT32 buffers, Size size, void** out) {
  const auto lock = machine().lock();
  if (const HRESULT fault = machine().enter("CreateFreeThreaded"); fault != S_OK) return fault;
  const auto pool = std::make_shared<Pool>();
  pool->configure(device, format, buffers, size);
  Fake& fake = Fake::make("frame pool");
  fake.face({guid(kClosable)}).on(6, [pool] {
    if (pool->frames_out != 0) breach("a pool was closed before its frames");
    pool->queue.clear();
    return answer(&pool->closed, true);
  });
  fake.face({guid("24EB6D22-1975-422E-82E7-780DBD8DDF24")})
      .on(6,
          [pool](void* new_device, INT32 new_format, INT32 new_buffers, Size new_size) {
            machine().wait_while_hung("Recreate");
            machine().change([&](Machine& state) {
              pool->configure(new_device, new_format, new_buffers, new_size);
              if (state.quirks.redraws_new_pool) pool->watch.dirty = Rect{0, 0, 1, 1};
            });
            return machine().enter("Recreate");
          })
      .on(7,
          [pool](void** frame) {
            const auto held = machine().lock();
            *frame = nullptr;
            if (const HRESULT fault = machine().enter("TryGetNextFrame"); fault != S_OK) return fault;
            if (pool->queue.empty()) return S_OK;
            make_frame(pool, pool->queue.front(), frame);
            pool->queue.pop_front();
            return S_OK;
          })
      .on(8,
          [pool](IUnknown* handler, std::int64_t* token) {
            return subscribe("51A947F7-79CF-5A3E-A3A5-1289CFA6DFE8", handler, pool->on_frame, token);
          })
      .on(9, [pool](std::int64_t token) { return unsubscribe(pool->on_frame, token); })
      .on(10,
          [pool](void* item, void** session) {
            pool->item = Fake::state_of<std::shared_ptr<Item>>(item);
            return make_session(pool, session);
          })
      .give(&pool->face);
  return answer(out, pool->face);
}

HRESULT make_item(HWND window, const Monitor* monitor, const GUID& id, void** out) {
  if (const HRESULT fault = machine().enter("CreateItem"); fault != S_OK) return fault;
  if (id != guid("79C3F95B-31F7-4EC2-A464-632EF5D30760")) return E_NOINTERFACE;
  if (!monitor || (window && !machine().windows.contains(window))) return E_INVALIDARG;
  const auto item = std::make_shared<Item>(Item{window, *monitor});
  return Fake::make("capture item", std::make_shared<std::shared_ptr<Item>>(item))
      .face({id})
      .on(7, [first = item->content().size](Size* size) { return answer(size, first); })
      .on(8,
          [item](IUnknown* handler, std::int64_t* token) {
            return subscribe("E9C610C0-A68C-5BD9-8021-8589346EEEE2", handler, item->on_closed, token);
          })
      .on(9, [item](std::int64_t token) { return unsubscribe(item->on_closed, token); })
      .give(out);
}

void add_item_statics(Fake& fake) {
  fake.face({guid("3628E81B-3CAC-4C60-B7F4-23CE0E0C3356")})
      .on(3,
          [](HWND window, const GUID& id, void** item) {
            const auto lock = machine().lock();
            return make_item(window, &machine().monitors.front(), id, item);
          })
      .on(4, [](HMONITOR monitor, const GUID& id, void** item) {
        const auto lock = machine().lock();
        return make_item(nullptr, machine().find(monitor), id, item);
      });
}

void add_access_statics(Fake& fake) {
  fake.face({guid("743ED370-06EC-5040-A58A-901F0F757095")}).on(6, [](INT32 kind, void** out) {
    if (kind != 0) breach("a request for more than a hidden border");
    Fake& operation = Fake::make("access request");
    // The answer takes a few looks, and counts only once it has been awaited.
    operation.face({guid("00000036-0000-0000-C000-000000000046")})
        .on(7, [looks = std::make_shared<int>()](INT32* status) {
          if (++*looks == 2) machine().enter("RequestAccessAsync");
          return answer(status, *looks >= 2);
        });
    return operation.face({}).give(out);
  });
}

HRESULT get_activation_factory(HSTRING class_name, const GUID& id, void** out) {
  const auto lock = machine().lock();
  if (const HRESULT fault = machine().enter("RoGetActivationFactory"); fault != S_OK) return fault;
  const std::wstring name = WindowsGetStringRawBuffer(class_name, nullptr);
  const std::wstring prefix = L"Windows.Graphics.Capture.";
  Fake& fake = Fake::make("activation factory");
  ComPtr<IUnknown> factory;
  fake.face({}).give(factory.GetAddressOf());
  if (name == prefix + L"GraphicsCaptureItem") {
    add_item_statics(fake);
  } else if (name == prefix + L"Direct3D11CaptureFramePool") {
    fake.face({guid("589B103F-6BBC-5DF5-A991-02E28B3B66D5")})
        .on(6, [](void* device, INT32 format, INT32 buffers, Size size, void** pool) {
          return make_pool(device, format, buffers, size, pool);
        });
  } else if (name == prefix + L"GraphicsCaptureSession") {
    fake.face({guid("2224A540-5974-49AA-B232-0882536F4CB5")}).on(6, [](bool* yes) {
      return answer(yes, true);
    });
  } else if (name == prefix + L"GraphicsCaptureAccess" && machine().quirks.has_24h2) {
    add_access_statics(fake);
  } else {
    return REGDB_E_CLASSNOTREG;
  }
  return factory->QueryInterface(id, out);
}

}  // namespace

void hook_wgc(Hooks& hooks) {
  hooks.add("RoGetActivationFactory", get_activation_factory);
  hooks.add("CreateDirect3D11DeviceFromDXGIDevice", [](IDXGIDevice* device, void** out) {
    const auto device11 = win32::query<ID3D11Device>(ComPtr<IDXGIDevice>(device));
    return Fake::make("wrapped device", std::make_shared<ComPtr<ID3D11Device>>(device11))
        .face({guid("A37624AB-8D5F-4650-9D3E-9EAE3D9BC670")})
        .give(out);
  });
}

}  // namespace framewire::sim
