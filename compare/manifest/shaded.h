/* The call at hand, when it has a program. */
#ifndef DC_COMPARE_MANIFEST_SHADED_H
#define DC_COMPARE_MANIFEST_SHADED_H

#include "compare/manifest/listing.h"

typedef struct dc_shaded_listing {
    dc_listing *work;
    const dc_ir *ir;
    dc_listed_program *program;
    dc_bindings bindings;
    /* For each instance, what each of the program's traced reads gave, and where it read. */
    uint32_t *read_words, *read_addresses;
} dc_shaded_listing;

/* Fills in the call's instances, and those two. */
bool dc_shade_instances(const dc_shaded_listing *shaded);

uint32_t dc_fixed_word(const dc_shaded_listing *shaded, dc_stage stage, dc_value value);

#endif
