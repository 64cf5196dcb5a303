#pragma once

#include <deque>
#include <map>
#include <string>

#include "base/time.hpp"

namespace framewire {

// Makes an address that keeps giving wrong passwords wait longer and longer. Not thread-safe.
class Throttle {
 public:
  static constexpr int kFreeFailures = 4;
  static constexpr Duration kLongestWait = 60s;
  static constexpr Duration kMemory = 15min;
  // The most records for each of IPv4 and IPv6. Further addresses of a family share one record, so that
  // changing address neither grows memory nor buys more guesses.
  static constexpr std::size_t kMaxAddresses = 256;
  // The latest addresses to log in never share a record, and neither does this machine.
  static constexpr std::size_t kMaxKnown = 64;

  // How long until this address may try again; zero if it may try now. IPv6 addresses are in brackets.
  Duration wait_left(const std::string& host, TimePoint now);
  void failed(const std::string& host, TimePoint now);
  void succeeded(const std::string& host);
  // As succeeded(), but the address's failures stay counted.
  void recognise(const std::string& host);

 private:
  struct Record {
    int failures = 0;
    TimePoint last_failure;
  };

  std::string key_of(const std::string& host) const;

  std::map<std::string, Record> records_;
  std::deque<std::string> known_;  // The latest last.
};

}  // namespace framewire
