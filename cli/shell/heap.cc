// Every C++ allocation of the command comes through here, so that damaged Draco data cannot take more memory
// than the limit. The array and nothrow forms call these by default.
#include "sinew/gltf.h"

#include <cstdlib>
#include <new>

// A sanitizer brings all the forms itself.
#ifndef SNW_SANITIZE

#pragma GCC visibility push(default) // Draco's shared library must find them.

void *operator new(size_t size) {
    void *memory = sinew_draco_may_allocate(size) ? std::malloc(size ? size : 1) : nullptr;
    return memory ? memory : throw std::bad_alloc();
}

void operator delete(void *memory) noexcept {
    std::free(memory);
}

void operator delete(void *memory, size_t) noexcept {
    std::free(memory);
}

#pragma GCC visibility pop

#endif
