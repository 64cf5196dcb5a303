#include "platform/linux/portal/message_reader.hpp"

#include <fcntl.h>

namespace framewire::portal {

std::string MessageReader::text() {
  char type = 0;
  Bus::check(api_.sd_bus_message_peek_type(message_, &type, nullptr));
  const char* value = "";
  Bus::check(api_.sd_bus_message_read(message_, type == 'o' ? "o" : "s", &value));
  return value;
}

std::uint32_t MessageReader::number() {
  std::uint32_t value = 0;
  Bus::check(api_.sd_bus_message_read(message_, "u", &value));
  return value;
}

bool MessageReader::flag() {
  int value = 0;
  Bus::check(api_.sd_bus_message_read(message_, "b", &value));
  return value != 0;
}

Point MessageReader::pair() {
  Point value;
  Bus::check(api_.sd_bus_message_read(message_, "(ii)", &value.x, &value.y));
  return value;
}

Descriptor MessageReader::descriptor() {
  int borrowed = -1;
  Bus::check(api_.sd_bus_message_read(message_, "h", &borrowed));
  return Descriptor(fcntl(borrowed, F_DUPFD_CLOEXEC, 0));
}

void MessageReader::structure(const std::function<void()>& read) {
  enter();
  read();
  leave();
}

void MessageReader::each_element(const std::function<void()>& read) {
  structure([&] {
    while (!at_end()) read();
  });
}

void MessageReader::each_entry(const ReadEntry& read) {
  each_element([&] {
    structure([&] {
      const std::string key = text();
      const std::string type = enter();
      if (!read(key, type)) Bus::check(api_.sd_bus_message_skip(message_, type.c_str()));
      leave();
    });
  });
}

const char* MessageReader::enter() {
  char type = 0;
  const char* contents = nullptr;
  Bus::check(api_.sd_bus_message_peek_type(message_, &type, &contents));
  if (!contents) Bus::check(-EBADMSG);
  Bus::check(api_.sd_bus_message_enter_container(message_, type, contents));
  return contents;
}

void MessageReader::leave() { Bus::check(api_.sd_bus_message_exit_container(message_)); }

bool MessageReader::at_end() {
  return Bus::check(api_.sd_bus_message_peek_type(message_, nullptr, nullptr)) == 0;
}

}  // namespace framewire::portal
