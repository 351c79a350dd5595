/* One frame, as the kernels see it. It is drawn in rounds: threads turn jobs into binned triangles
 * until their memory is full, and then draw those tile by tile. */
#ifndef DC_REF_FRAME_H
#define DC_REF_FRAME_H

#include "ref/bins.h"
#include "ref/render.h"

typedef struct dc_rendering {
    const dc_scene *scene;
    const dc_planned_call *calls;
    dc_grid grid;
    dc_triangle *triangles;
    dc_bins *bins; /* one for each thread */
    uint32_t thread_count;

    dc_image *image;
    dc_pixel_id *ids;
    bool first_round, last_round;
    float *depths;       /* tile by tile, between rounds */
    bool *depths_stored; /* for each tile; unused in a frame of one round */
} dc_rendering;

/* `scratch` is a thread's own memory, aligned to 64 bytes. */
typedef void dc_geometry_kernel(const dc_rendering *frame, const dc_job *job, dc_entry base,
                                dc_bins *bins, void *scratch);
typedef void dc_tile_kernel(const dc_rendering *frame, uint32_t tile_number, void *scratch);

#define DC_SCRATCH_BYTES (768U << 10)

dc_geometry_kernel dc_run_job_sse2, dc_run_job_avx2, dc_run_job_avx512, dc_run_job_neon;
dc_tile_kernel dc_draw_tile_sse2, dc_draw_tile_avx2, dc_draw_tile_avx512, dc_draw_tile_neon;

#endif
