/* Where the manifests cannot show that two frames compute the same, the picture is asked. Rounding
 * moves a vertex by a step or two of 1/256 pixel. So AFTER is drawn again with everything moved by
 * a little more than that, in each direction and in each pass, and a pixel may be any colour
 * between those that it then takes. */
#include "compare/changes/comparison.h"

#include "base/memory.h"
#include "scene/passes.h"

#include <stdlib.h>
#include <string.h>

/* Each shift covers about half of what rounding does. If two leave most of a large difference, no
 * more are tried. */
#define LARGE_DIFFERENCE 1024U

typedef struct shift {
    float x, y;    /* in pixels */
    float earlier; /* their factor in the passes that only give depths, such as a shadow map's */
    float depth;   /* by which those depths are scaled */
} shift;

#define FAR (1.0F / 32)
#define NEAR (1.0F / 128)
static const shift SHIFTS[] = {
    {FAR, FAR, 1, 1},
    {-FAR, -FAR, 1, 1},
    {FAR, -FAR, 1, 1},
    {-FAR, FAR, 1, 1},
    {NEAR, NEAR, -1, 1 - 0x1p-20F},
    {-NEAR, -NEAR, -1, 1 + 0x1p-20F},
    {NEAR, -NEAR, -1, 1 + 0x1p-20F},
    {-NEAR, NEAR, -1, 1 - 0x1p-20F},
};

static bool shift_draw(dc_scene *scene, dc_draw *draw, shift by, const uint32_t size[2],
                       dc_error *error) {
    if (!draw->shading) {
        float *matrix = draw->view_projection.m;
        for (size_t column = 0; column < 16; column += 4) {
            matrix[column] += 2 * by.x / (float)size[0] * matrix[column + 3];
            matrix[column + 1] += 2 * by.y / (float)size[1] * matrix[column + 3];
        }
        return true;
    }
    dc_shading *shading =
        dc_scene_keep(scene, dc_duplicate(draw->shading, 1, sizeof *shading, error), free, error);
    if (shading) {
        shading->state.viewport[0] += by.x;
        shading->state.viewport[1] += by.y;
        shading->state.depth_range[1] *= by.depth;
        draw->shading = shading;
    }
    return shading != NULL;
}

/* A depth that is tested again, as after a depth pre-pass, must stay in step with its colours. */
static bool is_depth_only(const dc_frame_passes *passes, const dc_action *action) {
    const dc_target *target = &action->pass.target;
    bool alone = true;
    for (const dc_action *other = action;
         alone && other < passes->actions + passes->action_count && other < action + 64; other++) {
        alone = other->kind != DC_ACTION_PASS ||
                other->pass.target.depth.surface != target->depth.surface ||
                other->pass.target.colors[0].surface == DC_NO_SURFACE;
    }
    return alone;
}

static bool shift_scene(dc_scene *scene, shift by, dc_error *error) {
    const dc_frame_passes *passes = scene->passes;
    const shift plain = {by.x, by.y, 1, 1};
    const shift earlier = {by.x * by.earlier, by.y * by.earlier, 1, by.depth};
    uint32_t size[2] = {scene->width, scene->height};
    bool ok = true;
    for (uint32_t i = 0; ok && !passes && i < scene->draw_count; i++) {
        ok = shift_draw(scene, &scene->draws[i], plain, size, error);
    }
    for (uint32_t i = 0; passes && i < passes->action_count; i++) {
        const dc_action *action = &passes->actions[i];
        if (action->kind == DC_ACTION_PASS) {
            const bool depth_only = is_depth_only(passes, action);
            dc_target_size(scene, &action->pass.target, size);
            for (uint32_t j = 0; ok && j < action->pass.draw_count; j++) {
                ok = shift_draw(scene, &scene->draws[action->pass.first_draw + j],
                                depth_only ? earlier : plain, size, error);
            }
        }
    }
    return ok;
}

/* `sides` has a bit for each channel that has been at or below BEFORE's, and one for at or above.
 * Returns how many pixels are still wrong. */
static size_t take_picture(const dc_image *before, const dc_image *picture, dc_region bounds,
                           const uint8_t *slack, uint8_t *sides, uint8_t *wrong) {
    size_t left = 0;
    for (size_t i = 0; i < (size_t)bounds.width * bounds.height; i++) {
        if (!wrong[i]) {
            continue;
        }
        const uint32_t x = bounds.x + (uint32_t)(i % bounds.width);
        const uint32_t y = bounds.y + (uint32_t)(i / bounds.width);
        const uint8_t *was = dc_image_at(before, x, y), *is = dc_image_at(picture, x, y);
        for (int channel = 0; channel < 4; channel++) {
            const int gap = is[channel] - was[channel];
            sides[i] |= (uint8_t)(((gap <= slack[i]) | (gap >= -slack[i]) << 1) << 2 * channel);
        }
        wrong[i] = sides[i] != UINT8_MAX;
        left += wrong[i];
    }
    return left;
}

bool dc_excuse_rounding(const dc_frame_comparison *work, dc_region bounds, const uint8_t *slack,
                        uint8_t *wrong) {
    const dc_frame_pair *pair = work->pair;
    uint8_t *sides = dc_allocate((size_t)bounds.width * bounds.height, 1, work->error);
    if (!sides) {
        return false;
    }
    const size_t first =
        take_picture(pair->pictures[0], pair->pictures[1], bounds, slack, sides, wrong);
    dc_image picture = {0};
    bool ok = true;
    for (size_t i = 0, left = first; ok && left && i < DC_COUNT(SHIFTS); i++) {
        if (i >= 2 && left > LARGE_DIFFERENCE && left > first - first / 4) {
            break;
        }
        dc_scene *scene = dc_scene_derive(pair->scene, work->error);
        ok = scene && shift_scene(scene, SHIFTS[i], work->error) &&
             dc_render(pair->renderer, scene, &picture, NULL, work->error);
        left = ok ? take_picture(pair->pictures[0], &picture, bounds, slack, sides, wrong) : 0;
        dc_scene_free(scene);
    }
    dc_image_free(&picture);
    free(sides);
    return ok;
}
