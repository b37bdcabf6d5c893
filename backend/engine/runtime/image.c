// Builds a call's arguments from the image that the server sends.

#include <string.h>

#include "core.h"

enum { MIN_ALIGNMENT = 16 };

static void *receive_words(Word count) {
  void *words = mlirplay_scratch(count * sizeof(Word));
  mlirplay_receive(words, count * sizeof(Word));
  return words;
}

static char *allocate(Word size, Word alignment) {
  return mlirplay_allocate_argument(size, alignment < MIN_ALIGNMENT ? MIN_ALIGNMENT : alignment);
}

Image mlirplay_receive_image(void) {
  Image image;
  ImageHeader *header = &image.header;
  mlirplay_receive(header, sizeof *header);
  struct { Word size, alignment; } *extents = receive_words(header->block_count * 2);
  struct { Word block, at, target; } *relocations = receive_words(header->relocation_count * 3);

  image.reads = mlirplay_scratch(header->read_count * sizeof *image.reads);
  for (Read *read = image.reads; read < image.reads + header->read_count; read++) {
    mlirplay_receive(&read->header, sizeof read->header);
    if (read->header.kind == READ_BARE)
      read->layout = receive_words(1 + 2 * read->header.extra);
  }

  image.blocks = mlirplay_scratch(header->block_count * sizeof *image.blocks);
  for (Word at = 0; at < header->block_count; at++) {
    image.blocks[at] = (Block){allocate(extents[at].size, extents[at].alignment), extents[at].size};
    mlirplay_receive(image.blocks[at].bytes, image.blocks[at].size);
  }
  for (Word at = 0; at < header->relocation_count; at++) {
    char *target = image.blocks[relocations[at].target].bytes;
    memcpy(image.blocks[relocations[at].block].bytes + relocations[at].at, &target, sizeof target);
  }

  image.results = memset(allocate(header->results_size, header->results_align), 0, header->results_size);
  return image;
}
