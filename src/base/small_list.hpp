#pragma once

#include <algorithm>

#if defined(__GNUC__) && !defined(__clang__)
// GCC warns of an over-read, because it cannot see that an inline list never outgrows its inline storage.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstringop-overread"
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop
#else
#include <boost/container/small_vector.hpp>
#endif

namespace framewire {

// A vector that holds its first `kInline` items inside itself, so that an ordinary frame allocates nothing.
template <typename Item, std::size_t kInline>
using SmallList = boost::container::small_vector<Item, kInline>;

// Does for a SmallList what std::erase_if does for a vector.
template <typename Item, std::size_t kInline, typename Predicate>
std::size_t erase_where(SmallList<Item, kInline>& list, Predicate unwanted) {
  const std::size_t before = list.size();
  list.erase(std::remove_if(list.begin(), list.end(), unwanted), list.end());
  return before - list.size();
}

}  // namespace framewire
