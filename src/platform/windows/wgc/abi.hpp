#pragma once

#include <eventtoken.h>
#include <inspectable.h>

#include "platform/windows/common/win32.hpp"

// The binary interface of Windows.Graphics.Capture, which MinGW's headers lack. Only the order of the methods
// and the identifiers matter. Size and Rect have the layout of SizeInt32 and RectInt32.
namespace framewire::win32::wgc {

static_assert(sizeof(Size) == 8 && sizeof(Rect) == 16);

using TimeSpan = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;

// Both TypedEventHandlers have this shape, each under its own identifier.
struct IHandler : IUnknown {
  static constexpr GUID kFrameArrivedId{
      0x51a947f7, 0x79cf, 0x5a3e, {0xa3, 0xa5, 0x12, 0x89, 0xcf, 0xa6, 0xdf, 0xe8}};
  static constexpr GUID kClosedId{
      0xe9c610c0, 0xa68c, 0x5bd9, {0x80, 0x21, 0x85, 0x89, 0x34, 0x6e, 0xee, 0xe2}};
  virtual HRESULT WINAPI Invoke(IInspectable* sender, IInspectable* arguments) = 0;
};

struct IClosable : IInspectable {
  static constexpr GUID kId{0x30d5a829, 0x7fa4, 0x4026, {0x83, 0xbb, 0xd7, 0x5b, 0xae, 0x4e, 0xa9, 0x9e}};
  virtual HRESULT WINAPI Close() = 0;
};

// IVectorView<RectInt32>, as far as we use it.
struct IRectList : IInspectable {
  virtual HRESULT WINAPI GetAt(UINT32 index, Rect* rect) = 0;
  virtual HRESULT WINAPI get_Size(UINT32* count) = 0;
};

struct IDirect3DDevice : IInspectable {
  static constexpr GUID kId{0xa37624ab, 0x8d5f, 0x4650, {0x9d, 0x3e, 0x9e, 0xae, 0x3d, 0x9b, 0xc6, 0x70}};
};

struct IDirect3DDxgiInterfaceAccess : IUnknown {
  static constexpr GUID kId{0xa9b3d012, 0x3df2, 0x4ee3, {0xb8, 0xd1, 0x86, 0x95, 0xf4, 0x57, 0xd3, 0xc1}};
  virtual HRESULT WINAPI GetInterface(REFIID id, void** object) = 0;
};

struct IGraphicsCaptureItem : IInspectable {
  static constexpr GUID kId{0x79c3f95b, 0x31f7, 0x4ec2, {0xa4, 0x64, 0x63, 0x2e, 0xf5, 0xd3, 0x07, 0x60}};
  virtual HRESULT WINAPI get_DisplayName(HSTRING* name) = 0;
  virtual HRESULT WINAPI get_Size(Size* size) = 0;
  virtual HRESULT WINAPI add_Closed(IHandler* handler, EventRegistrationToken* token) = 0;
  virtual HRESULT WINAPI remove_Closed(EventRegistrationToken token) = 0;
};

// Windows 10 1903.
struct IGraphicsCaptureItemInterop : IUnknown {
  static constexpr const wchar_t* kClass = L"Windows.Graphics.Capture.GraphicsCaptureItem";
  static constexpr GUID kId{0x3628e81b, 0x3cac, 0x4c60, {0xb7, 0xf4, 0x23, 0xce, 0x0e, 0x0c, 0x33, 0x56}};
  virtual HRESULT WINAPI CreateForWindow(HWND window, REFIID id, IGraphicsCaptureItem** item) = 0;
  virtual HRESULT WINAPI CreateForMonitor(HMONITOR monitor, REFIID id, IGraphicsCaptureItem** item) = 0;
};

struct IDirect3D11CaptureFrame : IInspectable {
  virtual HRESULT WINAPI get_Surface(IInspectable** surface) = 0;
  virtual HRESULT WINAPI get_SystemRelativeTime(TimeSpan::rep* time) = 0;
  virtual HRESULT WINAPI get_ContentSize(Size* size) = 0;
};

// Windows 11 24H2.
struct IDirect3D11CaptureFrame2 : IInspectable {
  static constexpr GUID kId{0x37869cfa, 0x2b48, 0x5ebf, {0x9a, 0xfb, 0xdf, 0xfd, 0x80, 0x5d, 0xef, 0xdb}};
  virtual HRESULT WINAPI get_DirtyRegions(IRectList** rects) = 0;
};

struct IGraphicsCaptureSession : IInspectable {
  virtual HRESULT WINAPI StartCapture() = 0;
};

// Each later session interface holds one property.
template <typename Value>
struct IProperty : IInspectable {
  virtual HRESULT WINAPI get(Value* value) = 0;
  virtual HRESULT WINAPI put(Value value) = 0;
};

// IGraphicsCaptureSession2, Windows 10 2004.
struct IIsCursorCaptureEnabled : IProperty<bool> {
  static constexpr GUID kId{0x2c39ae40, 0x7d2e, 0x5044, {0x80, 0x4e, 0x8b, 0x67, 0x99, 0xd4, 0xcf, 0x9e}};
};

// IGraphicsCaptureSession3, Windows 11.
struct IIsBorderRequired : IProperty<bool> {
  static constexpr GUID kId{0xf2cdd966, 0x22ae, 0x5ea1, {0x95, 0x96, 0x3a, 0x28, 0x93, 0x44, 0xc3, 0xbe}};
};

// IGraphicsCaptureSession4, Windows 11 24H2.
struct IDirtyRegionMode : IProperty<INT32> {
  static constexpr GUID kId{0xae99813c, 0xc257, 0x5759, {0x8e, 0xd0, 0x66, 0x8c, 0x9b, 0x55, 0x7e, 0xd4}};
  static constexpr INT32 kReportOnly = 0;
};

// IGraphicsCaptureSession5, Windows 11 24H2.
struct IMinUpdateInterval : IProperty<TimeSpan::rep> {
  static constexpr GUID kId{0x67c0ea62, 0x1f85, 0x5061, {0x92, 0x5a, 0x23, 0x9b, 0xe0, 0xac, 0x09, 0xcb}};
};

struct IGraphicsCaptureSessionStatics : IInspectable {
  static constexpr const wchar_t* kClass = L"Windows.Graphics.Capture.GraphicsCaptureSession";
  static constexpr GUID kId{0x2224a540, 0x5974, 0x49aa, {0xb2, 0x32, 0x08, 0x82, 0x53, 0x6f, 0x4c, 0xb5}};
  virtual HRESULT WINAPI IsSupported(bool* supported) = 0;
};

// Windows 11.
struct IGraphicsCaptureAccessStatics : IInspectable {
  static constexpr const wchar_t* kClass = L"Windows.Graphics.Capture.GraphicsCaptureAccess";
  static constexpr GUID kId{0x743ed370, 0x06ec, 0x5040, {0xa5, 0x8a, 0x90, 0x1f, 0x0f, 0x75, 0x70, 0x95}};
  static constexpr INT32 kBorderless = 0;
  virtual HRESULT WINAPI RequestAccessAsync(INT32 kind, IInspectable** operation) = 0;
};

struct IAsyncInfo : IInspectable {
  static constexpr GUID kId{0x00000036, 0x0000, 0x0000, {0xc0, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x46}};
  static constexpr INT32 kStarted = 0;
  virtual HRESULT WINAPI get_Id(UINT32* id) = 0;
  virtual HRESULT WINAPI get_Status(INT32* status) = 0;
};

struct IDispatcherQueueController : IInspectable {
  virtual HRESULT WINAPI get_DispatcherQueue(IInspectable** queue) = 0;
  virtual HRESULT WINAPI ShutdownQueueAsync(IInspectable** operation) = 0;
};

// A DirectXPixelFormat has the value of its DXGI_FORMAT.
struct IDirect3D11CaptureFramePool : IInspectable {
  virtual HRESULT WINAPI Recreate(IDirect3DDevice* device, INT32 format, INT32 buffers, Size size) = 0;
  virtual HRESULT WINAPI TryGetNextFrame(IDirect3D11CaptureFrame** frame) = 0;
  virtual HRESULT WINAPI add_FrameArrived(IHandler* handler, EventRegistrationToken* token) = 0;
  virtual HRESULT WINAPI remove_FrameArrived(EventRegistrationToken token) = 0;
  virtual HRESULT WINAPI CreateCaptureSession(IGraphicsCaptureItem* item,
                                              IGraphicsCaptureSession** session) = 0;
};

struct IDirect3D11CaptureFramePoolStatics2 : IInspectable {
  static constexpr const wchar_t* kClass = L"Windows.Graphics.Capture.Direct3D11CaptureFramePool";
  static constexpr GUID kId{0x589b103f, 0x6bbc, 0x5df5, {0xa9, 0x91, 0x02, 0xe2, 0x8b, 0x3b, 0x66, 0xd5}};
  virtual HRESULT WINAPI CreateFreeThreaded(IDirect3DDevice* device, INT32 format, INT32 buffers, Size size,
                                            IDirect3D11CaptureFramePool** pool) = 0;
};

// Returns null if the object lacks the interface.
template <typename Interface>
ComPtr<Interface> as(IUnknown* object) {
  ComPtr<Interface> result;
  object->QueryInterface(Interface::kId, reinterpret_cast<void**>(put(result)));
  return result;
}

inline bool is_under_way(IInspectable* operation) {
  const auto progress = as<IAsyncInfo>(operation);
  INT32 status = 0;
  return progress && progress->get_Status(&status) == S_OK && status == IAsyncInfo::kStarted;
}

// Frames, pools and sessions go on working until they are closed, whoever else holds a reference.
struct CloseAndRelease {
  void operator()(IUnknown* object) const {
    if (const auto closable = as<IClosable>(object)) closable->Close();
    object->Release();
  }
};

template <typename Interface>
using Closing = std::unique_ptr<Interface, CloseAndRelease>;

}  // namespace framewire::win32::wgc
