framewire_library(access SOURCES guests_file.cpp messages.cpp minute_limit.cpp paired_devices.cpp proofs.cpp roster.cpp
                          seat.cpp
                  LINKS framewire_trust)
