framewire_library(feed
  SOURCES actor.cpp framing.cpp key_names.cpp observer.cpp
          buffer_pool.cpp cadence.cpp canvas.cpp controller.cpp cursor_copy.cpp feed.cpp hold_back.cpp hub.cpp
          input_hub.cpp input_queue.cpp input_sender.cpp
          mailbox.cpp notice_mailbox.cpp notice_painter.cpp picture_hub.cpp pipeline.cpp sound_hub.cpp
          sound_reader.cpp status_hub.cpp untaken_changes.cpp viewer_text.cpp
  LINKS framewire_change framewire_motion framewire_os framewire_sound)
