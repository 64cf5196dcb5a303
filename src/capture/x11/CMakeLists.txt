pkg_check_modules(xcb REQUIRED IMPORTED_TARGET GLOBAL
                  xcb xcb-composite xcb-damage xcb-randr xcb-shm xcb-xfixes xcb-xinput)
target_sources(framewire_capture PRIVATE backend.cpp copier.cpp display.cpp pointer.cpp readback.cpp screen.cpp
               source.cpp window.cpp window_follower.cpp)
target_link_libraries(framewire_capture PRIVATE PkgConfig::xcb)
