// WASI's C++ library cannot unwind. So a throw becomes the page's exception, after which the instance must
// not be used again.
#include <cstdlib>
#include <cstring>
#include <exception>

extern "C" {

[[noreturn, clang::import_module("page"), clang::import_name("fail")]] void fail(const char* message,
                                                                                 std::size_t size_bytes);

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the C++ ABI sets the names
void* __cxa_allocate_exception(std::size_t size_bytes) noexcept { return std::malloc(size_bytes); }

void __cxa_throw(void* exception, void* /*type*/, void* (* /*destroy*/)(void*)) {
  const char* message = static_cast<const std::exception*>(exception)->what();
  fail(message, std::strlen(message));
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
}
