/* A failure counts as a driver's bug only if the bug's own small scene fails on that driver too,
 * and every wrong pixel lies where that bug can act. */
#include "base/memory.h"
#include "ref/bounds/sweep.h"
#include "scene/load.h"
#include "tests/accuracy/accuracy.h"

#include <stdio.h>
#include <stdlib.h>

/* Single precision decides the side of an edge wrongly within this distance, in pixels. */
#define CRACK_WIDTH 0x1p-12

static bool is_point(const dc_primitive *primitive, dc_point at) {
    (void)at;
    return primitive->part->draw->mode == DC_POINTS;
}

static bool is_line_from_behind(const dc_primitive *primitive, dc_point at) {
    (void)at;
    return primitive->part->assembly.corners == 2 && !primitive->projected;
}

static bool has_edge_on_centre(const dc_primitive *primitive, dc_point at) {
    bool found = false;
    for (int i = 0; dc_primitive_is_triangle(primitive) && i < 3; i++) {
        found |= fabs(dc_plane_at(&primitive->edges[i], at)) < CRACK_WIDTH;
    }
    return found;
}

static bool filters_mirrored(const dc_sampler *sampler) {
    return sampler->enabled &&
           (sampler->magnify == DC_FILTER_LINEAR || sampler->minify == DC_FILTER_LINEAR) &&
           (sampler->wrap[0] == DC_WRAP_MIRROR || sampler->wrap[1] == DC_WRAP_MIRROR);
}

static bool has_mirrored_texture(const dc_primitive *primitive, dc_point at) {
    (void)at;
    return filters_mirrored(&primitive->part->draw->texture) ||
           filters_mirrored(&primitive->part->draw->overlay);
}

/* Whether its plane, somewhere in the pixel, is nearer or farther than any point of it. */
static bool overshoots_its_depth(const dc_primitive *primitive, dc_point at) {
    const double depth = dc_plane_at(&primitive->depth, at);
    const double spread = dc_plane_slope(&primitive->depth) / 2;
    return dc_primitive_is_triangle(primitive) &&
           (depth - spread < primitive->nearest || depth + spread > primitive->farthest);
}

typedef struct driver_bug {
    const char *name; /* its scene is tests/accuracy/bugs/NAME.json */
    bool (*acts_on)(const dc_primitive *primitive, dc_point at);
    bool multisampled;
} driver_bug;

static const driver_bug BUGS[] = {
    {"points-shifted", is_point, false},          {"line-from-behind", is_line_from_behind, false},
    {"cracked-seam", has_edge_on_centre, false},  {"mirrored-texel", has_mirrored_texture, false},
    {"sample-depth", overshoots_its_depth, true},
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
            if (BUGS[bug].acts_on(stack->hits[i].primitive, stack->at)) {
                work->found = BUGS[bug].name;
                return true;
            }
        }
    }
    work->unexplained = true;
    return false;
}

static bool driver_has(court *session, const driver_bug *bug, bool *present) {
    char path[128];
    snprintf(path, sizeof path, "tests/accuracy/bugs/%s.json", bug->name);
    dc_scene *scene = dc_scene_load(path, NULL, &session->error);
    const screenshot_kind *multisampled = screenshot_kind_at(0);
    dc_verdict_options options = {.precision = multisampled->precision};
    dc_verdict verdict;
    const bool ok =
        scene &&
        (bug->multisampled
             ? take_screenshot(session, scene, multisampled)
             : dc_gl_render(session->driver, dc_technique_default(session->driver), scene,
                            &session->image, &options.precision, &session->error)) == DC_DONE &&
        dc_judge_image(session->judge, scene, &session->image, &options, &verdict, &session->error);
    *present = ok && !verdict.pass;
    dc_scene_free(scene);
    return ok;
}

static bool search_pixels(court *session, const dc_scene *scene, uint32_t samples,
                          const dc_sweep *sweep) {
    /* A coarse grid, so that a point that has moved is still found at the pixels it moved to. */
    const dc_precision coarse = {.subpixel_bits = samples > 1 ? 0 : 2, .samples = samples};
    dc_model model;
    const bool ok =
        dc_model_create(&model, scene, &coarse, &session->error) &&
        dc_sweep_run(&model, dc_renderer_pool(session->renderer), sweep, &session->error);
    dc_model_free(&model);
    return ok;
}

bool find_driver_bug(court *session, const dc_scene *scene, uint32_t samples,
                     const dc_verdict *verdict, const char **bug) {
    dc_pixel *pixels = dc_allocate(verdict->wrong_pixels, sizeof *pixels, &session->error);
    search work = {0};
    dc_sweep sweep = {.pixels = pixels,
                      .keep = DC_KEEP_HIDDEN,
                      .one_thread = true,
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
        ok = (BUGS[i].multisampled && samples <= 1) ||
             driver_has(session, &BUGS[i], &work.present[i]);
    }
    ok = ok && search_pixels(session, scene, samples, &sweep);
    *bug = work.unexplained ? NULL : work.found;
    free(pixels);
    return ok;
}
