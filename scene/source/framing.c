#include "scene/source/framing.h"

#include "base/memory.h"
#include "base/table.h"
#include "scene/assembly.h"
#include "scene/element.h"

#include <math.h>
#include <stdlib.h>

#define FIELD_OF_VIEW 35.0
#define FILLED_SHARE 0.92 /* of the picture's width or height */
static const double TOWARDS_EYE[3] = {0.4, 0.45, 1};

typedef struct box {
    double low[3], high[3];
} box;

static const box EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static bool is_empty(const box *bounds) {
    return bounds->low[0] > bounds->high[0];
}

/* A box with a NaN or an infinity is left out: nothing of it is drawn in a definite place. */
static void add_box(box *bounds, const box *other) {
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(other->high[axis] - other->low[axis])) {
            return;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = DC_MIN(bounds->low[axis], other->low[axis]);
        bounds->high[axis] = DC_MAX(bounds->high[axis], other->high[axis]);
    }
}

static void add_transformed(box *bounds, const box *local, const dc_mat4 *matrix) {
    box moved;
    for (int row = 0; row < 3; row++) {
        moved.low[row] = moved.high[row] = matrix->m[12 + row];
        for (int column = 0; column < 3; column++) {
            const double from = matrix->m[4 * column + row] * local->low[column];
            const double to = matrix->m[4 * column + row] * local->high[column];
            moved.low[row] += DC_MIN(from, to);
            moved.high[row] += DC_MAX(from, to);
        }
    }
    add_box(bounds, &moved);
}

/* With room for each morph target at a weight of 0 to 1. */
static void add_vertex(box *bounds, const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                       int64_t vertex) {
    float value[4];
    if (!dc_slot_read(scene, draw, part, DC_SLOT_POSITION, vertex, 0, value)) {
        return;
    }
    box point = {{value[0], value[1], value[2]}, {value[0], value[1], value[2]}};
    for (uint32_t target = 0; target < draw->morph_targets; target++) {
        dc_slot_read(scene, draw, part, DC_SLOT_MORPH_POSITION + target, vertex, 0, value);
        for (int axis = 0; axis < 3; axis++) {
            (value[axis] < 0 ? point.low : point.high)[axis] += value[axis];
        }
    }
    add_box(bounds, &point);
}

static box measure_part(const dc_scene *scene, const dc_draw *draw, const dc_part *part,
                        const dc_assembly *assembly) {
    const dc_attribute *position = &draw->attributes[DC_SLOT_POSITION];
    uint64_t entries = draw->index_size ? assembly->stored_entries : part->count;
    if (!draw->index_size) {
        /* A count far past the data must not cost time. */
        entries = position->enabled ? DC_MIN(entries, scene->buffers[position->buffer].size) : 1;
    }
    /* Neighbouring triangles share most of their vertices. */
    enum {
        REMEMBERED = 256
    };
    uint32_t seen[REMEMBERED];
    for (uint32_t i = 0; i < REMEMBERED; i++) {
        seen[i] = i + 1;
    }
    box local = EMPTY;
    for (uint32_t entry = 0; entry < entries; entry++) {
        const uint32_t index = dc_assembly_index(assembly, entry);
        const bool restarts = draw->index_size && draw->restart && index == draw->restart_index;
        if (!restarts && seen[index % REMEMBERED] != index) {
            seen[index % REMEMBERED] = index;
            add_vertex(&local, scene, draw, part, dc_assembly_vertex(assembly, entry));
        }
    }
    return local;
}

/* Many draws may use one large mesh, which is then measured once. */
enum {
    MEMO_SIZE = 1024
};

typedef struct memo_entry {
    uint64_t key; /* a hash of all that places the vertices */
    box local;
} memo_entry;

static uint64_t key_of(const dc_draw *draw, const dc_part *part) {
    const uint64_t range[] = {draw->index_size,
                              draw->index_buffer,
                              draw->restart,
                              draw->restart_index,
                              part->index_offset,
                              part->count,
                              (uint64_t)part->base_vertex,
                              part->base_instance};
    uint64_t hash = dc_hash(0, range, sizeof range);
    for (uint32_t i = 0; i <= draw->morph_targets; i++) {
        const dc_attribute *at =
            &draw->attributes[i ? DC_SLOT_MORPH_POSITION + i - 1 : DC_SLOT_POSITION];
        const uint64_t layout[] = {at->enabled ? at->buffer : (uintptr_t)at,
                                   at->offset,
                                   at->stride,
                                   at->divisor,
                                   at->type,
                                   at->components,
                                   at->normalized,
                                   at->bgra};
        hash = dc_hash(hash, layout, sizeof layout);
    }
    return hash;
}

static bool add_part(box *bounds, memo_entry *memo, const dc_scene *scene, const dc_draw *draw,
                     const dc_part *part, dc_error *error) {
    const uint64_t key = key_of(draw, part);
    memo_entry *entry = &memo[key % MEMO_SIZE];
    if (entry->key != key) {
        dc_assembly assembly;
        if (!dc_assembly_create(&assembly, scene, draw, part, error)) {
            return false;
        }
        *entry = (memo_entry){key, measure_part(scene, draw, part, &assembly)};
        dc_assembly_free(&assembly);
    }
    add_transformed(bounds, &entry->local, &part->transform);
    return true;
}

static void add_instances(box *bounds, const box *local, const dc_scene *scene, const dc_draw *draw,
                          const dc_part *part) {
    uint32_t step = part->instance_count; /* to the next instance that can differ */
    for (size_t column = 0; column < 4; column++) {
        const dc_attribute *attribute = &draw->attributes[DC_SLOT_MATRIX + column];
        if (attribute->enabled && attribute->stride && attribute->divisor) {
            step = DC_MIN(step, attribute->divisor);
        }
    }
    for (uint32_t instance = 0; !is_empty(local) && instance < part->instance_count;
         instance += step) {
        dc_mat4 matrix;
        bool inside = true;
        for (uint32_t column = 0; column < 4; column++) {
            inside &= dc_slot_read(scene, draw, part, DC_SLOT_MATRIX + column, 0, instance,
                                   &matrix.m[4 * (size_t)column]);
        }
        if (!inside) {
            return;
        }
        add_transformed(bounds, local, &matrix);
    }
}

static bool add_draw(box *bounds, memo_entry *memo, const dc_scene *scene, const dc_draw *draw,
                     dc_error *error) {
    box local = EMPTY;
    for (uint32_t i = 0; i < draw->part_count; i++) {
        const dc_part *part = &draw->parts[i];
        if (part->instance_count > 0 && !add_part(&local, memo, scene, draw, part, error)) {
            return false;
        }
        /* Parts that have the same instances go through them together. */
        if (i + 1 == draw->part_count || part[1].instance_count != part->instance_count ||
            part[1].base_instance != part->base_instance) {
            add_instances(bounds, &local, scene, draw, part);
            local = EMPTY;
        }
    }
    return true;
}

/* How far back the eye must be for the picture to hold every corner. */
static double distance_to_fit(const dc_mat4 *turn, const double half[3], double aspect) {
    const dc_mat4 lens = dc_mat4_perspective(FIELD_OF_VIEW, aspect, 1, 2);
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        double seen[3] = {0};
        for (int axis = 0; axis < 3; axis++) {
            for (int row = 0; row < 3; row++) {
                seen[row] +=
                    turn->m[4 * axis + row] * (corner >> axis & 1 ? half[axis] : -half[axis]);
            }
        }
        const double spread = DC_MAX(fabs(seen[0]) * lens.m[0], fabs(seen[1]) * lens.m[5]);
        distance = DC_MAX(distance, seen[2] + spread / FILLED_SHARE);
    }
    return distance;
}

static dc_mat4 view_of(const box *bounds, double aspect) {
    double half[3];
    dc_mat4 centring = dc_mat4_identity();
    double radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = (bounds->high[axis] - bounds->low[axis]) / 2;
        centring.m[12 + axis] = (float)-(bounds->low[axis] + half[axis]);
        radius += half[axis] * half[axis];
    }
    radius = radius > 0 ? sqrt(radius) : 1;
    dc_mat4 view = dc_mat4_identity();
    dc_mat4_look_at(TOWARDS_EYE, (double[3]){0}, (double[3]){0, 1, 0}, &view);
    /* The near plane is halfway to the bounding sphere, which the eye stays well out of. */
    const double distance = DC_MAX(distance_to_fit(&view, half, aspect), 1.25 * radius);
    view.m[12] = view.m[13] = 0;
    view.m[14] = (float)-distance;
    view = dc_mat4_multiply(&view, &centring);
    const dc_mat4 lens =
        dc_mat4_perspective(FIELD_OF_VIEW, aspect, (distance - radius) / 2, distance + 2 * radius);
    return dc_mat4_multiply(&lens, &view);
}

bool dc_fit_camera(const dc_scene *scene, dc_mat4 *view_projection, dc_error *error) {
    box bounds = EMPTY;
    memo_entry *memo = dc_allocate(MEMO_SIZE, sizeof *memo, error);
    bool ok = memo != NULL;
    for (uint32_t i = 0; ok && i < scene->draw_count; i++) {
        ok = add_draw(&bounds, memo, scene, &scene->draws[i], error);
    }
    free(memo);
    static const box ORIGIN = {{0}, {0}};
    *view_projection =
        view_of(is_empty(&bounds) ? &ORIGIN : &bounds, (double)scene->width / scene->height);
    return ok;
}
