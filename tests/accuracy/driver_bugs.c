/* A failure counts as a driver's bug only if the bug's own small scene fails too, drawn by that
 * driver in the same way, and every wrong pixel lies where that bug can act. */
#include "ref/bounds/sweep.h"
#include "scene/load.h"
#include "tests/accuracy/accuracy.h"

#include <stdlib.h>

/* Single precision decides the side of an edge wrongly within this distance, in pixels. */
#define CRACK_WIDTH 0x1p-12
/* One step of a 16-bit depth buffer for each pixel of a span. */
#define DEPTH_DRIFT (16 * 0x1p-16F)

static bool is_point(const dc_hit *hit, const dc_stack *stack) {
    (void)stack;
    return hit->primitive->part->draw->mode == DC_POINTS;
}

static bool is_line_from_behind(const dc_hit *hit, const dc_stack *stack) {
    (void)stack;
    return hit->primitive->part->assembly.corners == 2 && !hit->primitive->projected;
}

static bool has_edge_on_centre(const dc_hit *hit, const dc_stack *stack) {
    bool found = false;
    for (int i = 0; dc_primitive_is_triangle(hit->primitive) && i < 3; i++) {
        found |= fabs(dc_plane_at(&hit->primitive->edges[i], stack->at)) < CRACK_WIDTH;
    }
    return found;
}

static bool filters_mirrored(const dc_sampler *sampler) {
    return sampler->enabled &&
           (sampler->magnify == DC_FILTER_LINEAR || sampler->minify == DC_FILTER_LINEAR) &&
           (sampler->wrap[0] == DC_WRAP_MIRROR || sampler->wrap[1] == DC_WRAP_MIRROR);
}

static bool has_mirrored_texture(const dc_hit *hit, const dc_stack *stack) {
    (void)stack;
    const dc_draw *draw = hit->primitive->part->draw;
    return filters_mirrored(&draw->texture) || filters_mirrored(&draw->overlay);
}

/* Whether its plane, somewhere in the pixel, is nearer or farther than any point of it. */
static bool overshoots_its_depth(const dc_hit *hit, const dc_stack *stack) {
    const dc_primitive *primitive = hit->primitive;
    const double depth = dc_plane_at(&primitive->depth, stack->at);
    const double spread = dc_plane_slope(&primitive->depth) / 2;
    return depth - spread < primitive->nearest || depth + spread > primitive->farthest;
}

static bool is_just_behind_another(const dc_hit *hit, const dc_stack *stack) {
    bool found = hit->farthest + DEPTH_DRIFT > 1;
    for (const dc_hit *other = stack->hits; other < stack->hits + stack->count; other++) {
        found |= hit->nearest > other->nearest && hit->nearest < other->farthest + DEPTH_DRIFT;
    }
    return found;
}

typedef struct driver_bug {
    const char *scene;
    bool (*acts_on)(const dc_hit *hit, const dc_stack *stack);
} driver_bug;

static const driver_bug BUGS[] = {
    {"tests/gl/reduced/point-shift.json", is_point},
    {"tests/accuracy/bugs/line-from-behind.json", is_line_from_behind},
    {"tests/accuracy/bugs/sample-depth.json", overshoots_its_depth},
    {"tests/accuracy/bugs/depth16-steps.json", is_just_behind_another},
    {"tests/accuracy/bugs/cracked-seam.json", has_edge_on_centre},
    {"tests/accuracy/bugs/mirrored-texel.json", has_mirrored_texture},
};

typedef struct search {
    bool present[DC_COUNT(BUGS)];
    const char *found;
    bool unexplained;
} search;

static bool explain_pixel(void *context, size_t index, dc_stack *stack) {
    (void)index;
    search *work = context;
    for (size_t bug = 0; bug < DC_COUNT(BUGS); bug++) {
        for (size_t i = 0; work->present[bug] && i < stack->count; i++) {
            if (BUGS[bug].acts_on(&stack->hits[i], stack)) {
                work->found = BUGS[bug].scene;
                return true;
            }
        }
    }
    work->unexplained = true;
    return false;
}

static bool driver_has(measurement *session, const driver_bug *bug, const screenshot_kind *kind,
                       bool *present) {
    dc_scene *scene = dc_scene_load(bug->scene, NULL, &session->error);
    if (!scene) {
        return false;
    }
    dc_verdict_options options = {.precision = kind ? kind->precision : (dc_precision){0}};
    const dc_outcome outcome =
        kind ? take_screenshot(session, scene, kind)
             : dc_gl_render(session->driver, dc_technique_default(session->driver), scene,
                            &session->image, &options.precision, &session->error);
    dc_verdict verdict = {.pass = true};
    const bool ok = outcome == DC_SKIPPED ||
                    (outcome == DC_DONE && dc_judge_image(session->judge, scene, &session->image,
                                                          &options, &verdict, &session->error));
    *present = !verdict.pass;
    dc_scene_free(scene);
    return ok;
}

static bool search_pixels(measurement *session, const dc_scene *scene, uint32_t samples,
                          const dc_sweep *sweep) {
    /* A coarse grid, so that a point that has moved is still found at the pixels it moved to. */
    const dc_precision coarse = {.subpixel_bits = samples > 1 ? 0 : 2, .samples = samples};
    dc_bounded_scene model;
    const bool ok =
        dc_bounded_create(&model, scene, &coarse, &session->error) &&
        dc_sweep_run(&model, dc_renderer_pool(session->renderer), sweep, &session->error);
    dc_bounded_free(&model);
    return ok;
}

bool find_driver_bug(measurement *session, const dc_scene *scene, const screenshot_kind *kind,
                     const dc_verdict *verdict, const char **bug) {
    dc_pixel *pixels = dc_allocate(verdict->wrong_pixels, sizeof *pixels, &session->error);
    search work = {0};
    dc_sweep sweep = {.pixels = pixels,
                      .keep = DC_KEEP_HIDDEN,
                      .in_turn = true,
                      .visit = explain_pixel,
                      .context = &work};
    for (uint32_t i = 0; pixels && i < scene->width * scene->height; i++) {
        if (verdict->wrong[i]) {
            pixels[sweep.pixel_count++] =
                (dc_pixel){(uint16_t)(i % scene->width), (uint16_t)(i / scene->width)};
        }
    }
    bool ok = pixels;
    for (size_t i = 0; ok && i < DC_COUNT(BUGS); i++) {
        ok = driver_has(session, &BUGS[i], kind, &work.present[i]);
    }
    ok = ok && search_pixels(session, scene, kind ? kind->precision.samples : 0, &sweep);
    *bug = work.unexplained ? NULL : work.found;
    free(pixels);
    return ok;
}
