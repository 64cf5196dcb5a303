#pragma once

#include <algorithm>

#if defined(__GNUC__) && !defined(__clang__)
// GCC cannot see that a list which is inside its object is no longer than its room there.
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

// As std::erase_if.
template <typename Item, std::size_t kInline, typename Predicate>
std::size_t erase_where(SmallList<Item, kInline>& list, Predicate unwanted) {
  const std::size_t before = list.size();
  list.erase(std::remove_if(list.begin(), list.end(), unwanted), list.end());
  return before - list.size();
}

}  // namespace framewire
