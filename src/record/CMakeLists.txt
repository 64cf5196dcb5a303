framewire_library(record
  SOURCES destination.cpp encoders.cpp ffmpeg.cpp ffmpeg_sink.cpp fitted_picture.cpp input_format.cpp
          mp4_fragments.cpp mp4_index.cpp recorder.cpp recording.cpp sound_track.cpp start_queue.cpp standard_output_sink.cpp video_frame.cpp
  LINKS framewire_feed)
