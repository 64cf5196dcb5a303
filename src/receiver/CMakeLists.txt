framewire_library(receiver
  SOURCES client.cpp dialer.cpp locator.cpp login.cpp read_buffer.cpp receiver.cpp remote_input.cpp remote_screen.cpp remote_sound.cpp
          ring_detector.cpp update_joiner.cpp update_reader.cpp
  LINKS framewire_codec framewire_discovery framewire_feed framewire_rfb framewire_trust)
