framewire_library(viewer
  SOURCES client.cpp inbox.cpp receiver.cpp remote_screen.cpp watcher.cpp
          dialer.cpp login.cpp
  LINKS framewire_rfb framewire_net framewire_capture)
