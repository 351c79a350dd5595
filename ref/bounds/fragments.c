#include "ref/bounds/fragments.h"

#include "base/memory.h"
#include "ref/bounds/shade.h"
#include "ref/bounds/sweep.h"

#include <stdlib.h>

typedef struct listing {
    dc_bounded_scene bounded;
    const dc_fragment_query *query;
    dc_fragment *fragments;
    size_t capacity;
    bool failed;
    dc_error *error;
} listing;

static dc_fragment describe(const dc_bounded_scene *bounded, const dc_hit *hit, dc_point at) {
    dc_primitive *primitive = hit->primitive;
    dc_palette palette;
    dc_fragment fragment = {
        .id = primitive->id,
        .covers = hit->inside && hit->in_depth_range ? DC_ALWAYS : DC_MAYBE,
        .culled = hit->absent   ? DC_ALWAYS
                  : hit->inside ? DC_NEVER
                                : primitive->culled,
        .discarded = dc_bound_color(primitive, bounded, at, &palette),
        .may_show = hit->may_show,
        .depth_low = fmaxf(hit->nearest, 0),
        .depth_high = fminf(hit->farthest, 1),
    };
    if (palette.count) {
        const dc_range color = dc_palette_hull(&palette);
        memcpy(fragment.color_low, &color.low, sizeof fragment.color_low);
        memcpy(fragment.color_high, &color.high, sizeof fragment.color_high);
    }
    return fragment;
}

static bool list_fragments(void *context, size_t index, dc_stack *stack) {
    listing *list = context;
    if (!DC_RESERVE(list->fragments, list->capacity, stack->count + 1, list->error)) {
        list->failed = true;
        return false;
    }
    dc_candidates candidates;
    dc_resolve(&list->bounded, stack, &candidates);
    bool background = false;
    for (uint32_t i = 0; i < candidates.count; i++) {
        background |= candidates.items[i].background;
    }
    size_t count = 0;
    for (size_t i = 0; i < stack->count; i++) {
        if (stack->hits[i].may_show || list->query->hidden_too) {
            list->fragments[count++] = describe(&list->bounded, &stack->hits[i], stack->at);
        }
    }
    list->query->visit(list->query->context, index, list->fragments, count, background);
    return true;
}

bool dc_fragments_visit(dc_pool *pool, const dc_scene *scene, const dc_fragment_query *query,
                        dc_error *error) {
    assert(query->visit && (query->pixels || !query->pixel_count));
    listing list = {.query = query, .error = error};
    const dc_sweep sweep = {.pixels = query->pixels,
                            .pixel_count = query->pixel_count,
                            .keep = query->hidden_too ? DC_KEEP_CULLED : DC_KEEP_VISIBLE,
                            .draw_order = true,
                            .in_turn = true,
                            .visit = list_fragments,
                            .context = &list};
    const bool ok = dc_bounded_create(&list.bounded, scene, &query->precision, error) &&
                    dc_sweep_run(&list.bounded, pool, &sweep, error) && !list.failed;
    dc_bounded_free(&list.bounded);
    free(list.fragments);
    return ok;
}
