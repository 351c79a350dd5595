/* The reference rasterizer. Its image has the same bits for any thread count, instruction set
 * and compiler. */
#ifndef DC_REF_RENDER_H
#define DC_REF_RENDER_H

#include "base/pool.h"
#include "scene/draw_list.h"

typedef struct dc_renderer_options {
    uint32_t threads; /* 0: one for each core */
    const char *isa;  /* NULL: the widest that this CPU has */
} dc_renderer_options;

#define DC_NO_PART UINT32_MAX

/* The last fragment written to a pixel. ref/ids.h says how that goes from pass to pass. */
typedef struct dc_pixel_id {
    uint32_t part; /* numbered through all draws in order; DC_NO_PART for the background */
    uint32_t instance;
    uint32_t primitive;
} dc_pixel_id;

static inline bool dc_same_instance(dc_pixel_id a, dc_pixel_id b) {
    return a.part == b.part && a.instance == b.instance;
}

static inline bool dc_pixel_id_equal(dc_pixel_id a, dc_pixel_id b) {
    return dc_same_instance(a, b) && a.primitive == b.primitive;
}

/* Threads, scratch memory and programs' routines: nothing else of one frame serves the next. One
 * thread at a time may use a renderer. */
typedef struct dc_renderer dc_renderer;

/* `options` may be NULL. */
dc_renderer *dc_renderer_create(const dc_renderer_options *options, dc_error *error);
void dc_renderer_destroy(dc_renderer *renderer);

const char *dc_renderer_isa(const dc_renderer *renderer);

/* For other parallel work between frames. */
dc_pool *dc_renderer_pool(const dc_renderer *renderer);

/* The names of the instruction sets that this CPU runs, widest first; NULL past the last. */
const char *dc_isa_name(uint32_t index);

/* Draws a scene that passed dc_scene_validate. `image` is zeroed or an earlier image, whose
 * memory is reused. `ids` is NULL, or has room for every pixel. A fetch out of range reads
 * zeros: dc_scene_check_ranges reports those. Fails if a shader's loop passes its limit. */
bool dc_render(dc_renderer *renderer, const dc_scene *scene, dc_image *image, dc_pixel_id *ids,
               dc_error *error);

#endif
