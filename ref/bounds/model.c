#include "ref/bounds/model.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define CLUSTERS_A_TASK 64U

static const dc_extent EMPTY = {
    {INFINITY, INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY, -INFINITY}, 0};

/* Whether any of the slots differs between instances, or else between vertices. */
static bool any_varies(const dc_draw *draw, dc_slot first, uint32_t count, bool by_instance) {
    for (uint32_t i = 0; i < count; i++) {
        const dc_attribute *attribute = &draw->attributes[first + i];
        if (attribute->enabled && (attribute->divisor > 0) == by_instance) {
            return true;
        }
    }
    return false;
}

static bool can_be_boxed(const dc_draw *draw) {
    return !any_varies(draw, DC_SLOT_POSITION, 1, true) &&
           !any_varies(draw, DC_SLOT_MORPH_POSITION, draw->morph_targets, true) &&
           !any_varies(draw, DC_SLOT_MORPH_WEIGHTS, draw->morph_targets > 0, false);
}

static bool add_part(dc_model *model, const dc_draw *draw, const dc_part *part, dc_error *error) {
    dc_model_part *added = &model->parts[model->part_count++];
    added->draw = draw;
    added->part = part;
    model->unordered_parts +=
        model->unordered_parts + 1 == model->part_count && !dc_draw_depends_on_order(draw);
    added->rigid = !any_varies(draw, DC_SLOT_MATRIX, 4, false);
    added->boxed = added->rigid && can_be_boxed(draw);
    if (!dc_assembly_create(&added->assembly, model->scene, draw, part, error)) {
        return false;
    }
    const size_t primitives =
        added->boxed && part->instance_count ? added->assembly.primitive_count : 0;
    added[1].first_instance = added->first_instance + part->instance_count;
    added[1].first_cluster =
        added->first_cluster + (primitives + DC_CLUSTER_PRIMITIVES - 1) / DC_CLUSTER_PRIMITIVES;
    return true;
}

bool dc_model_create(dc_model *model, const dc_scene *scene, const dc_precision *precision,
                     dc_error *error) {
    *model = (dc_model){.scene = scene, .tolerance = dc_tolerance_of(scene, precision)};
    size_t parts = 0;
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        parts += scene->draws[i].part_count;
    }
    model->parts = dc_allocate(parts + 1, sizeof *model->parts, error);
    bool ok = model->parts != NULL;
    for (uint32_t i = 0; ok && i < scene->draw_count; i++) {
        const dc_draw *draw = &scene->draws[i];
        for (uint32_t part = 0; ok && part < draw->part_count; part++) {
            ok = add_part(model, draw, &draw->parts[part], error);
        }
    }
    return ok;
}

void dc_model_free(dc_model *model) {
    for (uint32_t i = 0; i < model->part_count; i++) {
        dc_assembly_free(&model->parts[i].assembly);
    }
    free(model->parts);
    free(model->clusters);
    free(model->places);
    *model = (dc_model){0};
}

/* The last part whose first instance, or first cluster, is at most `number`. */
static uint32_t find_part(const dc_model *model, uint64_t number, bool by_cluster) {
    uint32_t low = 0;
    for (uint32_t high = model->part_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        const dc_model_part *part = &model->parts[middle];
        if ((by_cluster ? part->first_cluster : part->first_instance) <= number) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t dc_model_part_of(const dc_model *model, uint64_t instance) {
    return find_part(model, instance, false);
}

bool dc_invocation_fetch(const dc_invocation *at, dc_slot slot, float value[4]) {
    const dc_attribute *attribute = &at->part->draw->attributes[slot];
    return dc_element_read(at->scene, attribute,
                           dc_element_index(attribute, at->part->part, at->vertex, at->instance),
                           value);
}

/* A NaN is left out: its primitive is not drawn. */
static inline void include(dc_extent *extent, dc_vec4 low, dc_vec4 high) {
    extent->low = dc_vec4_min(low, extent->low);
    extent->high = dc_vec4_max(high, extent->high);
}

static inline void include_vertex(dc_extent *extent, const dc_invocation *at) {
    const dc_vec4 position = dc_invocation_read(at, DC_SLOT_POSITION);
    include(extent, position, position);
    for (uint32_t target = 0; target < at->part->draw->morph_targets; target++) {
        const dc_vec4 size = dc_vec4_abs(dc_invocation_read(at, DC_SLOT_MORPH_POSITION + target));
        for (int i = 0; i < 3; i++) {
            extent->morph_reach = DC_MAX(size[i], extent->morph_reach);
        }
    }
}

static dc_extent measure_cluster(const dc_model *model, const dc_model_part *part, size_t cluster) {
    const dc_assembly *assembly = &part->assembly;
    const uint32_t first = (uint32_t)(cluster - part->first_cluster) * DC_CLUSTER_PRIMITIVES;
    const uint32_t count = DC_MIN(assembly->primitive_count - first, DC_CLUSTER_PRIMITIVES);
    dc_invocation at = {.scene = model->scene, .part = part};
    dc_extent extent = EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entries[3];
        dc_assembly_entries(assembly, first + i, entries);
        for (uint32_t corner = 0; corner < 3; corner++) {
            at.vertex = dc_assembly_vertex(assembly, entries[corner]);
            include_vertex(&extent, &at);
        }
    }
    return extent;
}

static void measure_clusters(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const dc_model *model = context;
    const size_t first = task * CLUSTERS_A_TASK;
    const size_t end =
        DC_MIN(first + CLUSTERS_A_TASK, model->parts[model->part_count].first_cluster);
    const dc_model_part *part = &model->parts[find_part(model, first, true)];
    for (size_t cluster = first; cluster < end; cluster++) {
        while (part[1].first_cluster <= cluster) {
            part++;
        }
        model->clusters[cluster] = measure_cluster(model, part, cluster);
    }
}

bool dc_model_measure(dc_model *model, dc_pool *pool, dc_error *error) {
    free(model->clusters);
    const size_t count = model->parts[model->part_count].first_cluster;
    model->clusters = dc_allocate(count + 1, sizeof *model->clusters, error);
    if (!model->clusters) {
        return false;
    }
    dc_pool_for(pool, (count + CLUSTERS_A_TASK - 1) / CLUSTERS_A_TASK, measure_clusters, model);
    for (dc_model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        part->extent = EMPTY;
        for (size_t i = part->first_cluster; i < part[1].first_cluster; i++) {
            const dc_extent *cluster = &model->clusters[i];
            include(&part->extent, cluster->low, cluster->high);
            part->extent.morph_reach = DC_MAX(cluster->morph_reach, part->extent.morph_reach);
        }
    }
    return true;
}
