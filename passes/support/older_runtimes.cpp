// What newer GCCs call and GCC 12's C++ runtime lacks, so that its g++ can link this library.
#include <cxxabi.h>
#include <exception>
#include <string>

#if _GLIBCXX_RELEASE >= 13 && _GLIBCXX_USE_CXX11_ABI
// The header defines it, but leaves its instantiation to the runtime.
template void std::string::_M_replace_cold(char *, size_type, const char *, size_type, size_type);
#endif

#if __GNUC__ >= 14
// Called when an exception reaches a noexcept function. Weak, since a newer runtime has its own.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __cxa_call_terminate(void *exception) noexcept {
  if (exception)
    abi::__cxa_begin_catch(exception);
  std::terminate();
}
#endif
