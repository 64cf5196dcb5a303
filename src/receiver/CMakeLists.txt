framewire_library(receiver
  SOURCES client.cpp decoders.cpp dialer.cpp locator.cpp login.cpp read_buffer.cpp receiver.cpp
          reconnecting_client.cpp reframer.cpp remote_input.cpp remote_looks.cpp remote_screen.cpp remote_sound.cpp
          ring_detector.cpp server_trust.cpp update_joiner.cpp update_reader.cpp way_chooser.cpp
  LINKS framewire_access framewire_codec framewire_discovery framewire_feed framewire_ffmpeg framewire_files
        framewire_rfb)
