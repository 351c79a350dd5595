#include "ref/bounds/gather.h"

#include "base/memory.h"

#include <stdlib.h>

#define CACHED_CORNERS 128U
#define BLOCK_PRIMITIVES 64U
#define NO_HIT UINT32_MAX

/* Hits and their primitives may take so much, and four times that for a single pixel. */
#define BUDGET_BYTES (16U << 20)

/* From this many cells across, it pays to work out where each row enters and leaves a primitive. */
#define NARROWING_CELLS 8

typedef struct cached_corner {
    dc_corner corner;
    int64_t vertex;
    uint64_t placement; /* the one that it belongs to */
} cached_corner;

typedef struct pixel_list {
    uint32_t last_hit, count;
    float limit; /* the depth buffer is surely no farther by now */
} pixel_list;

/* Hits point to their primitives, which therefore never move. */
typedef struct block {
    struct block *next;
    dc_primitive primitives[BLOCK_PRIMITIVES];
} block;

struct dc_gatherer {
    const dc_model *model;
    dc_keep keep;
    dc_pixel_run run;

    dc_transformer transformer;
    uint64_t placement;
    cached_corner cache[CACHED_CORNERS];

    block first_block;
    block *block;
    size_t primitive_count;
    pixel_list *lists;
    dc_hit *hits, *stack;
    dc_hit **scratch;
    uint32_t hit_count;
    size_t list_capacity, hit_capacity, stack_capacity, scratch_capacity;
};

dc_gatherer *dc_gatherer_create(const dc_model *model, dc_keep keep, dc_error *error) {
    dc_gatherer *gatherer = dc_allocate(1, sizeof *gatherer, error);
    if (gatherer) {
        gatherer->model = model;
        gatherer->keep = keep;
    }
    return gatherer;
}

void dc_gatherer_destroy(dc_gatherer *gatherer) {
    if (!gatherer) {
        return;
    }
    for (block *next = gatherer->first_block.next; next;) {
        block *freed = next;
        next = next->next;
        free(freed);
    }
    free(gatherer->lists);
    free(gatherer->hits);
    free(gatherer->stack);
    free(gatherer->scratch);
    free(gatherer);
}

bool dc_gatherer_start(dc_gatherer *gatherer, const dc_pixel_run *run, dc_error *error) {
    const uint32_t count = run->end - run->first;
    if (!DC_RESERVE(gatherer->lists, gatherer->list_capacity, count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        gatherer->lists[i] = (pixel_list){NO_HIT, 0, INFINITY};
    }
    gatherer->run = *run;
    gatherer->block = &gatherer->first_block;
    gatherer->primitive_count = gatherer->hit_count = 0;
    return true;
}

static void fetch_corners(dc_gatherer *gatherer, const uint32_t entries[3], dc_corner spare[3],
                          const dc_corner *corners[3]) {
    const dc_assembly *assembly = &gatherer->transformer.part->assembly;
    corners[0] = corners[1] = NULL;
    for (int i = 0; i < 3; i++) {
        const int64_t vertex = dc_assembly_vertex(assembly, entries[i]);
        cached_corner *cached = &gatherer->cache[(uint64_t)vertex % CACHED_CORNERS];
        dc_corner *corner = &cached->corner;
        if (cached->vertex != vertex || cached->placement != gatherer->placement) {
            if (corner == corners[0] || corner == corners[1]) {
                corner = &spare[i];
            } else {
                cached->vertex = vertex;
                cached->placement = gatherer->placement;
            }
            dc_transformer_corner(&gatherer->transformer, vertex, corner);
        }
        corners[i] = corner;
    }
}

/* Cuts the box down to the columns in which the primitive may lie on a row of cells. */
static bool narrow(const dc_pixel_run *run, const dc_primitive *primitive, uint32_t row,
                   dc_box *box) {
    const dc_pixel_set *set = run->set;
    const double top = set->origin[DC_Y] + set->box.low[DC_Y] + (row << set->cell_shift);
    const double bottom = top + (1U << set->cell_shift) - 1;
    dc_rectangle strip = primitive->outline;
    for (const dc_plane *edge = primitive->edges; edge < primitive->edges + 3; edge++) {
        const double room = edge->centre + edge->per_y * (edge->per_y > 0 ? bottom : top) +
                            primitive->radius + DC_RADIUS_GRAIN;
        if (edge->per_x > 0) {
            strip.low[DC_X] = DC_MAX(strip.low[DC_X], -room / edge->per_x);
        } else if (edge->per_x < 0) {
            strip.high[DC_X] = DC_MIN(strip.high[DC_X], -room / edge->per_x);
        }
    }
    return dc_pixel_run_box(run, &strip, box);
}

static bool add_hit(dc_gatherer *gatherer, dc_primitive *primitive, uint32_t entry,
                    dc_error *error) {
    const dc_tolerance *tolerance = &gatherer->model->tolerance;
    const dc_draw *draw = primitive->part->draw;
    pixel_list *list = &gatherer->lists[entry - gatherer->run.first];
    const dc_point at = dc_pixel_centre(tolerance, gatherer->run.set->entries[entry].pixel);
    dc_hit hit;
    if (!dc_primitive_hit(primitive, tolerance, at, &hit)) {
        return true;
    }
    if (gatherer->keep == DC_KEEP_VISIBLE && draw->depth_test != DC_DEPTH_OFF) {
        if (hit.nearest > list->limit) {
            return true;
        }
        if (hit.inside && hit.in_depth_range && !hit.absent && !draw->depth_read_only &&
            !(draw->alpha_cutoff > 0)) {
            list->limit = DC_MIN(list->limit, hit.farthest);
        }
    }
    if (gatherer->hit_count == gatherer->hit_capacity &&
        !DC_RESERVE(gatherer->hits, gatherer->hit_capacity, gatherer->hit_count + 1, error)) {
        return false;
    }
    hit.previous = list->last_hit;
    list->last_hit = gatherer->hit_count;
    list->count++;
    gatherer->hits[gatherer->hit_count++] = hit;
    return true;
}

static bool add_hits(dc_gatherer *gatherer, dc_primitive *primitive, const dc_box *whole,
                     dc_error *error) {
    const dc_pixel_run *run = &gatherer->run;
    const dc_pixel_set *set = run->set;
    const bool wide = (whole->high[DC_X] - whole->low[DC_X]) >> set->cell_shift >= NARROWING_CELLS;
    const uint32_t last_row = dc_pixel_set_cell(set, DC_Y, whole->high[DC_Y]);
    for (uint32_t row = dc_pixel_set_cell(set, DC_Y, whole->low[DC_Y]); row <= last_row; row++) {
        dc_box box = *whole;
        uint32_t entry;
        uint32_t end;
        dc_pixel_run_row(run, &box, row, &entry, &end);
        if (wide && entry + NARROWING_CELLS <= end) {
            if (!narrow(run, primitive, row, &box)) {
                continue;
            }
            dc_pixel_run_row(run, &box, row, &entry, &end);
        }
        for (; entry < end; entry++) {
            if (dc_box_holds(&box, set->entries[entry].pixel) &&
                !add_hit(gatherer, primitive, entry, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Keeps the primitive that was just given hits, and makes room for the next. */
static dc_gathered keep_primitive(dc_gatherer *gatherer, dc_error *error) {
    gatherer->primitive_count++;
    const size_t bytes =
        gatherer->primitive_count * sizeof(dc_primitive) + gatherer->hit_count * sizeof(dc_hit);
    if (bytes > (gatherer->run.end - gatherer->run.first > 1 ? BUDGET_BYTES : 4 * BUDGET_BYTES)) {
        return DC_GATHER_FULL;
    }
    if (gatherer->primitive_count % BLOCK_PRIMITIVES == 0) {
        if (!gatherer->block->next) {
            gatherer->block->next = dc_allocate(1, sizeof(block), error);
        }
        if (!gatherer->block->next) {
            return DC_GATHER_FAILED;
        }
        gatherer->block = gatherer->block->next;
    }
    return DC_GATHERED;
}

static dc_gathered add_primitive(dc_gatherer *gatherer, dc_pixel_id id, dc_error *error) {
    const dc_tolerance *tolerance = &gatherer->model->tolerance;
    dc_primitive *primitive =
        &gatherer->block->primitives[gatherer->primitive_count % BLOCK_PRIMITIVES];
    primitive->id = id;
    primitive->part = gatherer->transformer.part;
    dc_assembly_entries(&primitive->part->assembly, id.primitive, primitive->entries);
    dc_corner spare[3];
    const dc_corner *corners[3];
    fetch_corners(gatherer, primitive->entries, spare, corners);
    dc_box box;
    if (!dc_primitive_outline(primitive, tolerance, corners) ||
        !dc_pixel_run_box(&gatherer->run, &primitive->outline, &box) ||
        dc_pixel_run_find(&gatherer->run, &box) == DC_NO_ENTRY) {
        return DC_GATHERED;
    }
    dc_primitive_face(primitive, tolerance, corners);
    if (primitive->culled == DC_ALWAYS && gatherer->keep != DC_KEEP_CULLED) {
        return DC_GATHERED;
    }
    dc_primitive_set_up(primitive, tolerance, corners);
    const uint32_t before = gatherer->hit_count;
    if (!add_hits(gatherer, primitive, &box, error)) {
        return DC_GATHER_FAILED;
    }
    return gatherer->hit_count > before ? keep_primitive(gatherer, error) : DC_GATHERED;
}

static bool may_touch(const dc_gatherer *gatherer, const dc_extent *extent) {
    dc_rectangle rectangle;
    dc_box box;
    return dc_transformer_project(&gatherer->transformer, extent, &rectangle) &&
           dc_pixel_run_box(&gatherer->run, &rectangle, &box) &&
           dc_pixel_run_find(&gatherer->run, &box) != DC_NO_ENTRY;
}

dc_gathered dc_gatherer_add(dc_gatherer *gatherer, uint32_t part, uint32_t instance,
                            dc_error *error) {
    const dc_model *model = gatherer->model;
    const dc_model_part *entry = &model->parts[part];
    if (gatherer->transformer.part != entry) {
        dc_transformer_start(&gatherer->transformer, model, part);
    }
    dc_transformer_place(&gatherer->transformer, instance);
    gatherer->placement++;
    if (entry->boxed && !may_touch(gatherer, &entry->extent)) {
        return DC_GATHERED;
    }
    const uint32_t count = entry->assembly.primitive_count;
    const bool clustered = entry->boxed && count > DC_CLUSTER_PRIMITIVES;
    dc_gathered result = DC_GATHERED;
    for (uint32_t i = 0; i < count && result == DC_GATHERED; i++) {
        if (clustered && i % DC_CLUSTER_PRIMITIVES == 0 &&
            !may_touch(gatherer,
                       &model->clusters[entry->first_cluster + i / DC_CLUSTER_PRIMITIVES])) {
            i += DC_CLUSTER_PRIMITIVES - 1;
        } else {
            result = add_primitive(gatherer, (dc_pixel_id){part, instance, i}, error);
        }
    }
    return result;
}

bool dc_gatherer_stack(dc_gatherer *gatherer, uint32_t entry, dc_stack *stack, dc_error *error) {
    const pixel_list *list = &gatherer->lists[entry - gatherer->run.first];
    if (list->count >= gatherer->stack_capacity &&
        (!DC_RESERVE(gatherer->stack, gatherer->stack_capacity, list->count + 1, error) ||
         !dc_reserve_items(&gatherer->scratch, &gatherer->scratch_capacity,
                           gatherer->stack_capacity, sizeof(dc_hit *), error))) {
        return false;
    }
    const dc_pixel pixel = gatherer->run.set->entries[entry].pixel;
    *stack = (dc_stack){.pixel = pixel,
                        .at = dc_pixel_centre(&gatherer->model->tolerance, pixel),
                        .hits = gatherer->stack,
                        .scratch = gatherer->scratch,
                        .count = list->count};
    uint32_t hit = list->last_hit;
    for (uint32_t i = list->count; i-- > 0; hit = gatherer->hits[hit].previous) {
        gatherer->stack[i] = gatherer->hits[hit];
    }
    return true;
}
