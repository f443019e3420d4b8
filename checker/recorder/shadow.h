/* What each launch has read or written, plainly or atomically, as bits in pages on the device. The patches set
 * the bits, and the recorder takes them. The tests run the same code on the host.
 *
 * Nearly all accesses are of whole words, so a coarse page has a bit for each four bytes of a MiB. Any other
 * access goes to a fine page, with a bit for each byte of a quarter of that. The pages are the slots of an open
 * hash table, in which neighbours in memory stay neighbours, so that one copy fetches many. */
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
#define IN_PATCH __device__ __forceinline__
#define OUT_OF_LINE static __device__ __noinline__
#define SWAP_IN(place, value) atomicCAS((unsigned long long *)(place), 0, value)
#define FETCH_ADD(place, value) atomicAdd((unsigned *)(place), value)
#define IS_GLOBAL(pointer) __builtin_assume(__isGlobal(pointer))
IN_PATCH void set_bits(uint32_t *word, uint32_t mask);
#else
#define IN_PATCH static inline
#define OUT_OF_LINE static inline
#define SWAP_IN(place, value) __sync_val_compare_and_swap(place, 0, value)
#define FETCH_ADD __sync_fetch_and_add
#define IS_GLOBAL(pointer)
#define set_bits __sync_fetch_and_or
#endif

enum { FINE_SHIFT = 18, COARSE_SHIFT = 20, PAGE_WORDS = (1 << FINE_SHIFT) / 32 };
enum { MOST_PAGES = 65536, MOST_PROBES = 256, LAUNCH_SLOTS = 65536, GRIDS = 65536 };
enum access_kind { WAS_READ = 1, WAS_WRITTEN, WAS_UPDATED, WAS_POLLED, WAS_ALLOCATED };

struct launch_state {
    uint8_t ran, overflowed;
};

struct shadow_page {
    uint64_t key, slot;
};

/* All but `pages` is cleared for the next launches. The bits follow it, at BITS_AT. */
struct shadow_state {
    uint16_t slots_of_grids[GRIDS];                 /* see slot_of_grid */
    uint64_t keys[MOST_PAGES];                      /* of each slot, or 0 */
    struct launch_state launch_slots[LAUNCH_SLOTS]; /* from the end, so that those in use lie next to `used` */
    uint64_t used;
    struct shadow_page pages[MOST_PAGES]; /* the first `used` */
};

enum { BITS_AT = 2 << 20 };

/* A launch's patches are given a launch slot, so that several launches can be under way. They read it for every
 * access, so it is no structure but one word: the state's address, the slot's number above that, and the
 * logarithm of the number of pages below, with BY_GRID. */
enum { BY_GRID = 32 };
#define LAUNCH_SLOT(state, number, page_shift) ((uint64_t)(state) | (uint64_t)(number) << 48 | (page_shift))
#define STATE_OF(launch_slot) ((struct shadow_state *)((launch_slot) << 16 >> 22 << 6))
#define LAUNCH_STATE_OF(launch_slot)                                                                           \
    (&STATE_OF(launch_slot)->launch_slots[LAUNCH_SLOTS - 1 - ((launch_slot) >> 48)])

/* The kernels on one path of a graph all get the word that was set last. So each gets that of the graph's
 * launch, and finds its own slot by the number of its grid. One that finds none keeps the launch's. */
#define PLACE_OF_GRID(launch_slot, grid) (((grid) + ((launch_slot) >> 48) * 40503) % GRIDS)
IN_PATCH uint64_t slot_of_grid(uint64_t launch_slot, uint64_t grid)
{
    struct shadow_state *state = STATE_OF(launch_slot);
    IS_GLOBAL(state);
    uint64_t number = state->slots_of_grids[PLACE_OF_GRID(launch_slot, grid)];
    return number ? launch_slot << 16 >> 16 | number << 48 : launch_slot;
}

/* Keys sort by launch slot, kind of access, MiB, and then as the coarse page and the four fine ones. */
enum { FINE_PAGE = 4 };
#define PAGE_KEY(launch_slot, kind, address, is_fine)                                                          \
    ((uint64_t)(launch_slot) << 48 | (uint64_t)(kind) << 45 | (address) >> COARSE_SHIFT << 3 |                 \
     ((is_fine) ? FINE_PAGE | ((address) >> FINE_SHIFT & 3) : 0))
#define LAUNCH_OF(key) ((uint32_t)((key) >> 48))
#define ACCESS_KIND_OF(key) ((enum access_kind)((key) >> 45 & 7))
#define MIB_OF(key) ((key) << 19 >> 22 << COARSE_SHIFT)

IN_PATCH uint32_t slot_to_probe(uint64_t launch_slot, uint64_t key, uint32_t probe)
{
    uint32_t low = (uint32_t)key, is_fine = low & FINE_PAGE;
    uint32_t hash =
        ((uint32_t)(key >> 40) * 0x85ebca6bU + (uint32_t)(key >> 11) + is_fine * 0x1234567U) * 0x9e3779b9U;
    uint32_t first = (hash >> 16) + (is_fine ? (low >> 3) * 4 + (low & 3) : low >> 3);
    return (first + probe * (hash >> 4 | 1)) & ((1U << (launch_slot & 31)) - 1);
}

IN_PATCH uint32_t *page_in(struct shadow_state *state, uint32_t slot)
{
    return (uint32_t *)((char *)state + BITS_AT) + (uint64_t)slot * PAGE_WORDS;
}

/* No thread waits for another, since the slot that has the key is the page. A key stays once it is set, so a
 * cached read of it will do. */
IN_PATCH uint32_t *page_for(uint64_t launch_slot, uint64_t key)
{
    struct shadow_state *state = STATE_OF(launch_slot);
    IS_GLOBAL(state);
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        uint32_t slot = slot_to_probe(launch_slot, key, probe);
        uint64_t held = state->keys[slot];
        if (!held && !(held = SWAP_IN(&state->keys[slot], key))) {
            struct shadow_page *page = &state->pages[FETCH_ADD(&state->used, 1)];
            page->key = held = key;
            page->slot = slot;
        }
        if (held == key)
            return page_in(state, slot);
    }
    LAUNCH_STATE_OF(launch_slot)->overflowed = 1;
    return 0;
}

OUT_OF_LINE void mark_word_by_word(uint64_t launch_slot, enum access_kind kind, uint64_t address,
                                   uint64_t bytes)
{
    uint32_t is_fine = (address | bytes) % 4, shift = is_fine ? 0 : 2;
    for (uint64_t bit = address >> shift, end = bit + (bytes >> shift); launch_slot && address && bit < end;) {
        uint32_t first = (uint32_t)bit % 32,
                 count = end - bit < 32 - first ? (uint32_t)(end - bit) : 32 - first;
        uint32_t *page = page_for(launch_slot, PAGE_KEY(launch_slot >> 48, kind, bit << shift, is_fine));
        if (!page)
            return;
        set_bits(page + (uint32_t)bit / 32 % PAGE_WORDS, 0xffffffffU >> (32 - count) << first);
        bit += count;
    }
}

/* A patch has so few registers that the loops above spill. So the usual access does without them: its bits are
 * in one word, of a page that is there at the first probe. */
IN_PATCH void shadow_mark(uint64_t launch_slot, enum access_kind kind, uint64_t address, uint64_t bytes)
{
    struct shadow_state *state = STATE_OF(launch_slot);
    IS_GLOBAL(state);
    uint32_t is_fine = (address | bytes) % 4, shift = is_fine ? 0 : 2, bit = (uint32_t)address >> shift;
    uint64_t key = PAGE_KEY(launch_slot >> 48, kind, address, is_fine), count = bytes >> shift;
    uint32_t slot = slot_to_probe(launch_slot, key, 0);
    if (launch_slot && count - 1 < 32 - bit % 32 && state->keys[slot] == key)
        set_bits(page_in(state, slot) + bit / 32 % PAGE_WORDS, 0xffffffffU >> (32 - count) << bit % 32);
    else
        mark_word_by_word(launch_slot, kind, address, bytes);
}
