target_sources(framewire_capture PRIVATE
  backends.cpp desktop.cpp failure.cpp pointer.cpp target_memory.cpp win32.cpp
  dib.cpp gdi.cpp
  compositor.cpp displays.cpp gpu.cpp gpu_source.cpp mosaic.cpp readback_ring.cpp shader_pass.cpp
  duplication.cpp dxgi.cpp
  wgc.cpp wgc_inbox.cpp wgc_session.cpp)
target_link_libraries(framewire_capture PUBLIC d3d11 dwmapi dxgi gdi32 runtimeobject user32)
