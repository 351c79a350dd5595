#include "ref/viewport.h"

#include "base/limits.h"
#include "base/memory.h"
#include "ref/triangle.h"

#include <math.h>

/* With depth clamp: as good as no limit, and small enough that a depth plane stays finite. */
#define UNCLIPPED_Z 0x1p30F

/* A viewport that lies further out than this shows nothing. */
#define FARTHEST_CENTRE (DC_MAX_IMAGE_SIDE + DC_GUARD_BAND + DC_MAX_POINT_SIZE)

dc_viewport dc_viewport_of_image(uint32_t width, uint32_t height) {
    const int32_t half[2] = {(int32_t)width * (DC_SUBPIXELS / 2),
                             (int32_t)height * (DC_SUBPIXELS / 2)};
    return (dc_viewport){
        .scale = {(float)half[0], (float)-half[1]},
        .centre = {half[0] - DC_SUBPIXELS / 2, half[1] - DC_SUBPIXELS / 2},
        .guard = {2.0F * DC_GUARD_BAND / (float)width, 2.0F * DC_GUARD_BAND / (float)height},
        .z_limits = {-1, 1},
        .z_scale = 1,
        .box = {0, 0, (int32_t)width - 1, (int32_t)height - 1},
        .counterclockwise = -1,
    };
}

/* Narrows the box along one axis to the pixels whose centres lie from `low` up to `high`. */
static void narrow(dc_viewport *viewport, int axis, double low, double high) {
    int32_t *first = &viewport->box[axis];
    int32_t *last = &viewport->box[2 + axis];
    *first = (int32_t)fmin(fmax(ceil(low - 0.5), *first), DC_MAX_IMAGE_SIDE);
    *last = (int32_t)fmax(fmin(ceil(high - 0.5) - 1, *last), -1);
}

static void set_depth_range(dc_viewport *viewport, const dc_raster_state *state) {
    const float *range = state->depth_range;
    const bool from_zero = state->depth_zero_to_one;
    viewport->z_scale = from_zero ? range[1] - range[0] : (range[1] - range[0]) / 2;
    viewport->z_offset = from_zero ? range[0] : (range[1] + range[0]) / 2;
    viewport->z_limits[0] = state->depth_clamp ? -UNCLIPPED_Z : from_zero ? 0 : -1;
    viewport->z_limits[1] = state->depth_clamp ? UNCLIPPED_Z : 1;
}

dc_viewport dc_viewport_of_draw(const dc_draw *draw, const dc_raster_state *state,
                                const uint32_t size[2], bool multisampled) {
    dc_viewport viewport = {.box = {0, 0, (int32_t)size[0] - 1, (int32_t)size[1] - 1},
                            .reach = multisampled ? DC_SAMPLE_REACH : 0,
                            .counterclockwise = state->origin_upper_left ? -1 : 1};
    /* Lines and points are clipped to the viewport before they are widened, and so may reach past
     * it. Triangles are cut to it pixel by pixel. So are the points of ES, which then do not vanish
     * when their centres leave. */
    const bool widened = draw->shading && dc_draws_outlines(draw, state) &&
                         !(draw->mode == DC_POINTS && draw->shading->ir->text.es);
    const double scissor[4] = {state->scissor.x, state->scissor.y, state->scissor.width,
                               state->scissor.height};
    for (int axis = 0; axis < 2; axis++) {
        const double half = fmin(state->viewport[2 + axis] / 2.0, DC_GUARD_BAND);
        const double centre = state->viewport[axis] + half;
        if (!(half >= 1.0 / DC_SUBPIXELS && fabs(centre) <= FARTHEST_CENTRE)) {
            viewport.box[2 + axis] = -1;
            continue;
        }
        viewport.scale[axis] = (float)(half * DC_SUBPIXELS);
        viewport.centre[axis] = (int32_t)lrint((centre - 0.5) * DC_SUBPIXELS);
        viewport.guard[axis] = widened ? 1 : (float)(DC_GUARD_BAND / half);
        if (!widened) {
            narrow(&viewport, axis, centre - half, centre + half);
        }
        if (state->scissor_test) {
            narrow(&viewport, axis, scissor[axis], scissor[axis] + scissor[2 + axis]);
        }
    }
    viewport.scale[1] *= viewport.counterclockwise;
    set_depth_range(&viewport, state);
    return viewport;
}
