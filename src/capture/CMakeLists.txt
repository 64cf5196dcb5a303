# One archive holds this folder, and `lock`, `control`, `listen` and `platform`, which add their sources to it.
framewire_library(capture SOURCES backend_choice.cpp capture_thread.cpp offload.cpp supervisor.cpp target.cpp target_identity.cpp
                  LINKS framewire_feed)
foreach(folder IN ITEMS lock control listen platform)
  add_subdirectory(../${folder} ../${folder})
endforeach()
