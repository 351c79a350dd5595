/* A PNG file as a run of chunks: whether they are whole, and their pixels inflated ahead. */
#ifndef DC_BASE_PNG_CHUNKS_H
#define DC_BASE_PNG_CHUNKS_H

#include "base/file.h"

typedef struct dc_png_chunk {
    const uint8_t *type, *contents;
    size_t length;
} dc_png_chunk;

/* Steps to the next chunk, or from zeros to the first. False if no whole one follows. */
bool dc_png_next_chunk(const uint8_t *data, size_t size, dc_png_chunk *chunk);

typedef struct dc_png_chunks {
    const uint8_t *file;
    size_t head_size;   /* all before the first IDAT chunk */
    size_t pieces;      /* the IDAT chunks, which follow one another */
    size_t packed_size; /* their contents together */
} dc_png_chunks;

/* Checks the signature, the framing, the image's size, and each CRC that guards the pixels. */
bool dc_png_find_chunks(const uint8_t *data, size_t size, dc_png_chunks *chunks, dc_error *error);

/* The size of what dc_png_inflate writes for `rows_size` bytes of filtered rows. */
size_t dc_png_inflated_size(const dc_png_chunks *chunks, size_t rows_size);

/* Writes the same PNG with its rows uncompressed, and with no checksums on them. False unless
 * they are a faultless stream of just that size. */
bool dc_png_inflate(const dc_png_chunks *chunks, size_t rows_size, uint8_t *inflated);

#endif
