framewire_library(record
  SOURCES destination.cpp encoders.cpp ffmpeg.cpp ffmpeg_sink.cpp fitted_picture.cpp recorder.cpp recording.cpp
          y4m_sink.cpp
  LINKS framewire_feed)
