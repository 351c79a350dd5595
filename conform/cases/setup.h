/* The buffers of each pass. An array is filled where any pass reads it and a little around, so that
 * a change of state needs no upload, and a read that is slightly off finds something that shows. */
#ifndef DC_CONFORM_CASES_SETUP_H
#define DC_CONFORM_CASES_SETUP_H

#include "conform/cases/mesh.h"
#include "conform/cases/picture.h"
#include "conform/cases/tint.h"

/* In the order in which they share a buffer. */
typedef enum dc_role {
    DC_ROLE_CORNERS,
    DC_ROLE_PLACES,
    DC_ROLE_INDICES,
    DC_ROLE_COMMANDS,
    DC_ROLE_TINTS,
    DC_ROLE_TABLE, /* the places, for a shader that looks them up */
    DC_ROLE_COUNT
} dc_role;

typedef struct dc_array {
    dc_role buffer; /* its own, unless it shares another's */
    uint64_t offset;
    uint32_t stride, element_size;
    uint32_t count; /* 0 if the pass has no such array */
} dc_array;

typedef struct dc_pass_data {
    dc_array arrays[DC_ROLE_COUNT];
    dc_bytes buffers[DC_ROLE_COUNT];
    uint64_t draw_count_offset; /* in the commands' buffer */
    dc_tints tints;
} dc_pass_data;

/* All that follows from a legal case's parameters. */
typedef struct dc_setup {
    dc_passes passes;
    dc_picture picture;
    dc_pass_data data[DC_MOST_PASSES];
    dc_image texture; /* empty if there is none */
} dc_setup;

/* To be freed even on failure. */
bool dc_setup_create(dc_setup *setup, const dc_case *test, dc_error *error);
void dc_setup_free(dc_setup *setup);

/* Where an element of the places, or of their table, moves an instance. */
void dc_setup_place(const dc_setup *setup, uint32_t pass, uint32_t element, float place[2]);

/* The corner of the nth vertex that shows in a run. */
void dc_setup_corner(const dc_setup *setup, uint32_t pass, uint32_t part_number,
                     const dc_case_part *part, uint32_t run, uint32_t n, float corner[2]);

#endif
