option(FRAMEWIRE_X11 "Capture X11 desktops (needs XCB)" ON)
option(FRAMEWIRE_WAYLAND "Capture sway and its kin (needs libwayland and wayland-protocols)" ON)
option(FRAMEWIRE_PORTAL "Capture GNOME and KDE (needs the headers of PipeWire, sd-bus, EGL and OpenGL ES)" ON)
option(FRAMEWIRE_PULSE "Capture sound from PulseAudio and PipeWire (needs the headers of libpulse)" ON)

target_sources(framewire_capture PRIVATE backends.cpp desktop.cpp)

foreach(backend IN ITEMS x11 wayland portal pulse)
  string(TOUPPER FRAMEWIRE_${backend} option)
  if(${option})
    add_subdirectory(../${backend} ${backend})
    set_property(SOURCE backends.cpp TARGET_DIRECTORY framewire_capture APPEND PROPERTY COMPILE_DEFINITIONS ${option})
  endif()
endforeach()
