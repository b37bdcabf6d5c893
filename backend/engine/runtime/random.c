// Random numbers, shuffling and sorting. A seed gives the sequence that it gives upstream with libstdc++.

#include <stdlib.h>

#include "guest.h"
#include "library.h"

enum { WORDS = 624, MIDDLE = 397 };

// The 32-bit Mersenne Twister.
typedef struct {
  uint32_t words[WORDS];
  int next;
} Generator;

static Generator *create_generator(uintptr_t seed) {
  Generator *generator = malloc(sizeof *generator);
  uint32_t word = (uint32_t)seed;
  for (uint32_t at = 0; at < WORDS; at++) {
    generator->words[at] = word;
    word = 1812433253u * (word ^ word >> 30) + at + 1;
  }
  generator->next = 0;
  return generator;
}

static uint32_t next_word(Generator *generator) {
  uint32_t *words = generator->words;
  int at = generator->next;
  generator->next = (at + 1) % WORDS;
  uint32_t joined = (words[at] & 0x80000000u) | (words[generator->next] & 0x7fffffffu);
  uint32_t word = words[at] = words[(at + MIDDLE) % WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0dfu : 0);
  word ^= word >> 11;
  word ^= word << 7 & 0x9d2c5680u;
  word ^= word << 15 & 0xefc60000u;
  return word ^ word >> 18;
}

// Uniform from 0 to `most`, both included.
static uint64_t up_to(Generator *generator, uint64_t most) {
  if (most > UINT32_MAX) {
    for (;;) {
      uint64_t high = up_to(generator, most >> 32) << 32;
      uint64_t number = high | next_word(generator);
      if (number <= most)
        return number;
    }
  }
  // Lemire's method: scale a word, and reject the few that would bias the result.
  uint64_t count = most + 1, biased = (1ull << 32) % count;
  for (;;) {
    uint64_t scaled = next_word(generator) * count;
    if ((uint32_t)scaled >= biased)
      return scaled >> 32;
  }
}

static uintptr_t next_number(Generator *generator, uintptr_t most) { return (uintptr_t)up_to(generator, most); }

static void destroy_generator(Generator *generator) { free(generator); }

EXPORT_BOTH(rtsrand, create_generator);
EXPORT_BOTH(rtrand, next_number);
EXPORT_BOTH(rtdrand, destroy_generator);

static uint64_t *cell(View row, uint64_t at) {
  return (uint64_t *)first_element(slice_of(row, (Index)at), sizeof(uint64_t));
}

// Puts the number `at` at `position`, and what was there at the end.
static void insert(View row, uint64_t at, uint64_t position) {
  *cell(row, at) = *cell(row, position);
  *cell(row, position) = at;
}

// Fills the row with a random permutation of its indices.
static void permute(View row, Generator *generator) {
  uint64_t size = (uint64_t)row.sizes[0];
  if (size > 0)
    *cell(row, 0) = 0;
  for (uint64_t at = 1; at < size; at++) {
    // While one word is enough for two positions, libstdc++ draws them together.
    if (size <= UINT16_MAX && (size - at) % 2 == 0) {
      uint64_t both = up_to(generator, (at + 1) * (at + 2) - 1), choices = at + 2;
      insert(row, at, both / choices);
      insert(row, ++at, both % choices);
    } else {
      insert(row, at, up_to(generator, at));
    }
  }
}

LIBRARY void shuffle(FLAT_1, Generator *generator) { permute(VIEW_1, generator); }
LIBRARY void _mlir_ciface_shuffle(const Ranked *row, Generator *generator) { permute(view_of(1, row), generator); }

typedef int Comparison(const void *, const void *);

static void sort_first(Index count, View row, size_t element_size, Comparison *compare) {
  if (row.strides[0] != 1)
    mlirplay_fail("stdSort needs a memref with stride 1", 0, 0);
  if (count < 0 || count > row.sizes[0])
    mlirplay_fail("stdSort was asked to sort more elements than its memref has", 0, 0);
  qsort(first_element(row, element_size), (size_t)count, element_size, compare);
}

// NaNs go last, so that the order is total.
#define SORTER(Name, Type)                                                                                   \
  static int compare_##Name(const void *left, const void *right) {                                           \
    Type a = *(const Type *)left, b = *(const Type *)right;                                                  \
    return (a > b) - (a < b) + (a != a) - (b != b);                                                          \
  }                                                                                                          \
  LIBRARY void stdSort##Name(Index count, FLAT_1) { sort_first(count, VIEW_1, sizeof(Type), compare_##Name); } \
  LIBRARY void _mlir_ciface_stdSort##Name(Index count, const Ranked *row) {                                  \
    sort_first(count, view_of(1, row), sizeof(Type), compare_##Name);                                        \
  }

SORTER(I64, int64_t)
SORTER(F32, float)
SORTER(F64, double)
