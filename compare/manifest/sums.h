/* Adds up what the vertex shader made of one instance. */
#ifndef DC_COMPARE_MANIFEST_SUMS_H
#define DC_COMPARE_MANIFEST_SUMS_H

#include "compare/manifest/listing.h"

typedef struct dc_shaded_vertex {
    float position[4];
    float others;     /* the sum of its point size and clip distances */
    float point_size; /* or 0 */
    double look;      /* the sum of its varyings, each times its dc_look_weight */
    float look_size;  /* that of their magnitudes */
} dc_shaded_vertex;

typedef struct dc_instance_sums {
    double centre[4], shape, look[2];
    /* What errors of rounding are relative to: of a position, and of the varyings' sum. */
    float magnitudes[2];
    float low[2], high[2], point_size;
    uint32_t outside; /* a bit for each clip plane that all vertices are beyond */
    bool behind;      /* some vertex has no place in the window */
} dc_instance_sums;

/* From 1 to 2, and no two alike, so that it shows when two varyings swap. */
static inline float dc_look_weight(uint32_t varying) {
    return 1 + (float)((varying + 1) * 0x9e3779b1U >> 16) * 0x1p-16F;
}

dc_instance_sums dc_sums_start(void);
void dc_sums_add(dc_instance_sums *sums, const dc_mesh_vertex *vertex,
                 const dc_shaded_vertex *shaded);
dc_manifest_instance dc_sums_finish(const dc_instance_sums *sums, const dc_listing *work);

#endif
