framewire_test(website SOURCES website_test.cpp LINKS framewire_server framewire_receiver)
if(NOT WIN32 AND NOT FRAMEWIRE_SANITIZE)
  framewire_test(browser SOURCES posix/browser_test.cpp LINKS framewire_server LABEL interop TIMEOUT 240)
endif()
