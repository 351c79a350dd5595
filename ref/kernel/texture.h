/* A program's texture lookups (GL 4.6, 8.14 and 11.1.3), for many lanes at once. */
#ifndef DC_REF_KERNEL_TEXTURE_H
#define DC_REF_KERNEL_TEXTURE_H

#include "ref/kernel/simd.h"
#include "ref/routine.h"

typedef enum dc_texture_operation {
    DC_TEXTURE_SAMPLE,
    DC_TEXTURE_FETCH, /* with integer coordinates */
    DC_TEXTURE_GATHER,
    DC_TEXTURE_SIZE, /* at level `lod`; the number of levels is the fourth result */
    DC_TEXTURE_QUERY_LOD
} dc_texture_operation;

/* Rows that do not apply are NULL. Any lane may hold anything, NaN included, and reads nothing out
 * of bounds. Projection is the caller's. */
typedef struct dc_texture_request {
    dc_texture_operation operation;
    const dc_row *coordinates[4]; /* an array's layer follows the others */
    const dc_row *reference;      /* of a shadow lookup */
    /* With none of these two, `in_quads` says whether to take derivatives of the coordinates, from
     * lanes as dc_routine_needs_quads has them; if not, the level of detail is 0. */
    const dc_row *lod; /* for a fetch from a multisampled surface, the sample */
    const dc_row *gradients[2][3];
    bool in_quads;
    const dc_row *bias;
    const dc_row *offsets[3];
    uint32_t component; /* to gather */
    dc_row *results[4]; /* none is one of the rows above */
} dc_texture_request;

#define look_up_texture KERNEL(look_up_texture)
void look_up_texture(const dc_texture_view *view, const dc_texture_request *request,
                     uint32_t count);

#endif
