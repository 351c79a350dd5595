#include "compare/diagnosis/sketch.h"

#include "base/memory.h"
#include "scene/assembly.h"

#define WINDOW_SIDE 32U

/* Of each part, where only the first few instances are drawn. */
#define FEW_PRIMITIVES 128U

/* Fewer pixels than this prove nothing: they may all lie on edges. */
#define LEAST_PIXELS 8U

typedef struct window {
    uint32_t left, top, width, height;
} window;

static window window_around(const dc_image *image, dc_pixel centre) {
    const uint32_t width = DC_MIN(image->width, WINDOW_SIDE);
    const uint32_t height = DC_MIN(image->height, WINDOW_SIDE);
    return (window){DC_MIN(centre.x - DC_MIN(centre.x, width / 2), image->width - width),
                    DC_MIN(centre.y - DC_MIN(centre.y, height / 2), image->height - height), width,
                    height};
}

/* False if the camera is not the last matrix to act, so that the view cannot be narrowed. */
static bool narrow_view(dc_scene *scene, window view) {
    const float width = (float)scene->width;
    const float height = (float)scene->height;
    dc_mat4 zoom = dc_mat4_identity();
    zoom.m[0] = width / (float)view.width;
    zoom.m[5] = height / (float)view.height;
    zoom.m[12] = (width - (float)(2 * view.left + view.width)) / (float)view.width;
    zoom.m[13] = ((float)(2 * view.top + view.height) - height) / (float)view.height;
    scene->width = view.width;
    scene->height = view.height;
    for (dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        draw->view_projection = dc_mat4_multiply(&zoom, &draw->view_projection);
        if (draw->order == DC_ORDER_INSTANCE_VP_PART || draw->mode == DC_POINTS) {
            return false;
        }
    }
    return true;
}

/* False if that saves little. */
static bool keep_first_few(dc_scene *scene) {
    bool saves = false;
    for (dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (dc_part *part = draw->parts; part < draw->parts + draw->part_count; part++) {
            const uint32_t primitives = DC_MAX(dc_primitive_count(draw->mode, part->count), 1);
            const uint32_t few = FEW_PRIMITIVES / primitives + 1;
            saves |= part->instance_count / 16 > few;
            part->instance_count = DC_MIN(part->instance_count, few);
        }
    }
    return saves;
}

typedef struct tally {
    uint32_t drawn, seen;   /* pixels that the sketch covers, and that the image does */
    uint32_t spilled, lost; /* those that only the one or the other covers */
    uint32_t broken;        /* the right scene has them as the image has, and the sketch has not */
    uint32_t wrong, mended; /* by the first verdict; and of those, changed at all */
} tally;

static void count_pixel(const dc_inquiry *inquiry, size_t at, const uint8_t *color, bool covered,
                        tally *sums) {
    const dc_verdict *right = inquiry->verdict;
    const bool seen = !dc_shows_background(inquiry, at);
    const uint32_t before = dc_gap_to_reference(inquiry, at);
    const uint32_t after = dc_gap_to_color(inquiry, at, color, covered);
    const bool differs = after > DC_LEAST_CHANGE;
    sums->drawn += covered;
    sums->seen += seen;
    sums->spilled += differs && covered && !seen;
    sums->lost += differs && seen && !covered;
    sums->broken += !right->wrong[at] && after > 2 * before + DC_LEAST_CHANGE;
    sums->wrong += right->wrong[at];
    sums->mended += right->wrong[at] && after != before;
}

/* Lenient, since drivers differ at edges and where surfaces coincide. More instances never bring
 * the background back, and that is all that the first few can show. */
static bool is_refuted(const tally *sums, bool first_few) {
    if (first_few) {
        return sums->spilled >= LEAST_PIXELS + sums->drawn / 4;
    }
    const uint32_t limit = LEAST_PIXELS + DC_MAX(sums->drawn, sums->seen) / 4;
    return sums->spilled + sums->lost >= limit || sums->broken >= limit ||
           (sums->wrong >= LEAST_PIXELS && sums->mended < sums->wrong / 4);
}

bool dc_sketch(const dc_inquiry *inquiry, const dc_scene *scene, dc_pixel centre, bool first_few,
               bool *stands) {
    const window view = window_around(inquiry->image, centre);
    dc_scene *small = dc_scene_derive(scene, inquiry->error);
    if (!small || (first_few && !keep_first_few(small)) || !narrow_view(small, view)) {
        const bool ok = small != NULL;
        dc_scene_free(small);
        return ok;
    }
    dc_pixel_id ids[WINDOW_SIDE * WINDOW_SIDE];
    dc_image sketch = {0};
    const bool ok = dc_render(inquiry->renderer, small, &sketch, ids, inquiry->error);
    tally sums = {0};
    for (uint32_t y = 0; ok && y < view.height; y++) {
        for (uint32_t x = 0; x < view.width; x++) {
            count_pixel(inquiry, (size_t)(view.top + y) * inquiry->image->width + view.left + x,
                        dc_image_at(&sketch, x, y), ids[y * view.width + x].part != DC_NO_PART,
                        &sums);
        }
    }
    *stands &= !is_refuted(&sums, first_few);
    dc_image_free(&sketch);
    dc_scene_free(small);
    return ok;
}
