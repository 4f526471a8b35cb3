// Vectors that start on a cache line, so that no wide load spans two.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace gofast::svm {

template <class T>
struct LineAllocator {
  using value_type = T;

  LineAllocator() = default;
  template <class Other>
  LineAllocator(const LineAllocator<Other>&) {}
  bool operator==(const LineAllocator&) const = default;

  T* allocate(size_t count) {
    void* memory = ::operator new(size(count), alignment(count));
#ifdef MADV_HUGEPAGE
    // Faulting in small pages one by one would take a third of the time to prepare a matrix.
    if (is_large(count)) madvise(memory, size(count), MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t count) { ::operator delete(memory, alignment(count)); }

 private:
  static constexpr size_t kLine = 64, kHugePage = 2 << 20;
  static bool is_large(size_t count) { return count * sizeof(T) > kHugePage / 2; }
  static std::align_val_t alignment(size_t count) {
    return std::align_val_t{is_large(count) ? kHugePage : kLine};
  }
  static size_t size(size_t count) {
    return count * sizeof(T) + (is_large(count) ? -(count * sizeof(T)) % kHugePage : 0);
  }
};

template <class T>
using Aligned = std::vector<T, LineAllocator<T>>;

}  // namespace gofast::svm
