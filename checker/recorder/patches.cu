/* What the Sanitizer API calls from inside a program's kernels. */
#include "checker/recorder/shadow.h"

#include <sanitizer_patching.h>

#define PATCH extern "C" __device__ __noinline__ SanitizerPatchResult

enum { BULK_BLOCK = 16, WIDEST_ATOMIC = 8 };

/* Not in older headers. The second is the scope of the GPU or of the system, on a load or a store. */
enum { PREFETCH_FLAG = 8, STRONG_FLAGS = 0xc0 };

/* Neighbouring lanes of a warp mostly set bits of the same word. The first of each such run gathers their
 * masks, by doubling its reach, and sets all. */
IN_PATCH void set_bits(uint32_t *word, uint32_t mask)
{
    if (__activemask() == ~0U) {
        unsigned lane, low = (uint32_t)(uint64_t)word;
        asm("mov.u32 %0, %%laneid;" : "=r"(lane));
        /* The lanes whose run goes on for `step` more. */
        unsigned going_on = __ballot_sync(~0U, __shfl_down_sync(~0U, low, 1) == low) & ~0U >> 1;
        bool follows = going_on << 1 >> lane & 1;
        for (unsigned step = 1; going_on; going_on &= going_on >> step, step *= 2) {
            unsigned theirs = __shfl_down_sync(~0U, mask, step);
            mask |= going_on >> lane & 1 ? theirs : 0;
        }
        if (follows)
            return;
    }
    atomicOr(word, mask);
}

IN_PATCH uint64_t own_slot(void *given)
{
    uint64_t launch_slot = (uint64_t)given, grid;
    if (!(launch_slot & BY_GRID))
        return launch_slot;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    return slot_of_grid(launch_slot, grid);
}

static __device__ SanitizerPatchResult mark(uint64_t launch_slot, enum access_kind kind, uint64_t address,
                                            uint64_t bytes)
{
    shadow_mark(launch_slot, kind, address, bytes);
    return SANITIZER_PATCH_SUCCESS;
}

/* The evidence that a kernel was patched, even if it touches nothing. */
PATCH waitsfor_block(void *data, uint64_t)
{
    if (data && !(blockIdx.x | blockIdx.y | blockIdx.z)) {
        uint64_t launch_slot = own_slot(data);
        LAUNCH_STATE_OF(launch_slot)->ran = 1;
    }
    return SANITIZER_PATCH_SUCCESS;
}

OUT_OF_LINE SanitizerPatchResult mark_bytes_read(uint64_t launch_slot, uint64_t address, uint32_t used)
{
    for (; used; used &= used - 1)
        mark_word_by_word(launch_slot, WAS_READ, address + __ffs(used) - 1, 1);
    return SANITIZER_PATCH_SUCCESS;
}

/* `detail` is a store's value, a mask of the bytes that a load really uses, or null for an atomic. */
PATCH waitsfor_access(void *data, uint64_t, void *address, uint32_t bytes, uint32_t flags, const void *detail)
{
    uint64_t launch_slot = own_slot(data);
    bool reads = flags & SANITIZER_MEMORY_DEVICE_FLAG_READ, writes = flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE;
    if (flags & PREFETCH_FLAG)
        return SANITIZER_PATCH_SUCCESS;
    bool strong = flags & STRONG_FLAGS && bytes <= WIDEST_ATOMIC;
    enum access_kind as_read = strong ? WAS_POLLED : WAS_READ,
                     as_write = strong || reads || !detail ? WAS_UPDATED : WAS_WRITTEN,
                     kind = writes ? as_write : as_read;
    if (kind == WAS_READ && detail) {
        uint32_t all = bytes < 32 ? (1U << bytes) - 1 : ~0U, used = *(const uint32_t *)detail & all;
        if (used != all)
            return mark_bytes_read(launch_slot, (uint64_t)address, used);
    }
    return mark(launch_slot, kind, (uint64_t)address, bytes);
}

PATCH waitsfor_malloc(void *data, uint64_t, void *block, uint64_t bytes)
{
    return mark(own_slot(data), WAS_ALLOCATED, (uint64_t)block, bytes);
}

PATCH waitsfor_async_copy(void *data, uint64_t, void *source, uint32_t, uint32_t bytes)
{
    return mark(own_slot(data), WAS_READ, (uint64_t)source, bytes);
}

PATCH waitsfor_bulk_load(void *data, uint64_t, uint64_t source, uint32_t, uint32_t, uint32_t sizes, uint32_t)
{
    return mark(own_slot(data), WAS_READ, source, (sizes & 0xffff) * BULK_BLOCK);
}

PATCH waitsfor_bulk_store(void *data, uint64_t, uint64_t destination, uint32_t, uint32_t blocks)
{
    return mark(own_slot(data), WAS_WRITTEN, destination, (uint64_t)blocks * BULK_BLOCK);
}

PATCH waitsfor_bulk_reduction(void *data, uint64_t, uint64_t destination, uint32_t, uint32_t blocks)
{
    return mark(own_slot(data), WAS_UPDATED, destination, (uint64_t)blocks * BULK_BLOCK);
}
