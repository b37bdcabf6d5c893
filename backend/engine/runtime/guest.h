// What the runtime's core offers to generated code and to the rest of the runtime.

#pragma once

#include <stddef.h>
#include <stdint.h>

// Ends the run as crashed. The position is the source's, and line 0 stands for unknown.
[[noreturn]] void mlirplay_fail(const char *message, int32_t line, int32_t column);


// Ends the run as out of memory.
[[noreturn]] void mlirplay_out_of_memory(uint64_t wanted_bytes);

// libc's own allocator, which can return null. The plain names are wrapped: they end the run when
// memory runs out, and what they allocate counts as the program's.
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *block);
