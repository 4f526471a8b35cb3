// Vectors that start on a cache line, so that no wide load spans two.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace gofast::svm {

inline constexpr size_t kHugePage = 2 << 20;

// Faulting in small pages one by one would take a third of the time to prepare a matrix.
inline void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t into_page = reinterpret_cast<uintptr_t>(memory) % 4096;
  if (bytes >= kHugePage) madvise(static_cast<char*>(memory) - into_page, bytes + into_page, MADV_HUGEPAGE);
#endif
}

template <class T>
struct LineAllocator {
  using value_type = T;

  LineAllocator() = default;
  template <class Other>
  LineAllocator(const LineAllocator<Other>&) {}
  bool operator==(const LineAllocator&) const = default;

  T* allocate(size_t count) {
    void* memory = ::operator new(size(count), alignment(count));
    ask_for_huge_pages(memory, size(count));
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) { ::operator delete(memory, alignment(count)); }

 private:
  static constexpr size_t kLine = 64;
  static bool is_large(size_t count) { return count * sizeof(T) > kHugePage / 2; }
  static std::align_val_t alignment(size_t count) {
    return std::align_val_t{is_large(count) ? kHugePage : kLine};
  }
  static size_t size(size_t count) {
    return std::min<size_t>(count * sizeof(T) + (is_large(count) ? -(count * sizeof(T)) % kHugePage : 0),
                            PTRDIFF_MAX);
  }
};

template <class T>
using Aligned = std::vector<T, LineAllocator<T>>;

}  // namespace gofast::svm
