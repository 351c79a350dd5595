/* Built-in shapes: "cube", or {"type": "cube", ...} with settings. */
#include "base/memory.h"
#include "scene/generate/shapes.h"
#include "scene/json/reader.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_SEGMENTS = 16,
    DEFAULT_CELLS = 32,
    MOST_STEPS = 2048, /* segments, profile points, or cells along a side */
    BYTES_PER_CELL = 64
};

#define COMMON_KEYS "type", "colors", "uv_scale"

typedef struct shape_request {
    dc_json_reader *reader;
    const dc_json *at;
    dc_mesh *mesh;
    dc_height_field *ground;
} shape_request;

static bool check_keys(const dc_json *at, const char *const *known) {
    return json_is_string(at->value) || dc_json_check_keys(at, known);
}

static bool spend_cells(const shape_request *request, uint64_t cells) {
    return dc_source_spend(request->reader->source, cells * BYTES_PER_CELL) ||
           dc_json_blame(request->at, NULL);
}

static bool read_sphere(const shape_request *request) {
    uint32_t segments = DEFAULT_SEGMENTS;
    return check_keys(request->at, DC_NAMES(COMMON_KEYS, "segments")) &&
           dc_json_count(request->at, "segments", 3, MOST_STEPS, &segments) &&
           spend_cells(request, (uint64_t)segments * segments / 2) &&
           dc_shape_sphere(request->mesh, segments, request->at->error);
}

static bool read_lathe(const shape_request *request) {
    const dc_json *at = request->at;
    uint32_t segments = DEFAULT_SEGMENTS;
    dc_floats profile = {0};
    const bool ok =
        check_keys(at, DC_NAMES(COMMON_KEYS, "segments", "profile")) &&
        dc_json_count(at, "segments", 3, MOST_STEPS, &segments) && dc_json_require(at, "profile") &&
        dc_read_floats(request->reader, at, "profile", 2, &profile) &&
        ((profile.count >= 2 && profile.count <= MOST_STEPS) ||
         dc_json_fail(at, "profile", "needs from 2 to %d points", MOST_STEPS)) &&
        spend_cells(request, profile.count * segments) &&
        dc_shape_lathe(request->mesh, profile.values, (uint32_t)profile.count, segments, at->error);
    free(profile.values);
    return ok;
}

static bool read_extent(const shape_request *request, dc_height_field *field) {
    const dc_json *at = request->at;
    float cells[2] = {DEFAULT_CELLS, DEFAULT_CELLS};
    field->size[0] = field->size[1] = 1;
    if (!dc_read_vector(request->reader, at, "size", 2, 2, field->size) ||
        !dc_read_vector(request->reader, at, "cells", 2, 2, cells)) {
        return false;
    }
    for (int axis = 0; axis < 2; axis++) {
        if (!(field->size[axis] > 0 && isfinite(field->size[axis]))) {
            return dc_json_fail(at, "size", "must be above 0");
        }
        if (!(cells[axis] >= 1 && cells[axis] <= MOST_STEPS &&
              cells[axis] == floorf(cells[axis]))) {
            return dc_json_fail(at, "cells", "must be whole numbers from 1 to the limit of %d",
                                MOST_STEPS);
        }
        field->cells[axis] = (uint32_t)cells[axis];
    }
    return true;
}

static bool read_heights(const shape_request *request, dc_height_field *field) {
    const dc_json *at = request->at;
    const size_t corners = (size_t)(field->cells[0] + 1) * (field->cells[1] + 1);
    float height = field->size[0] / 8;
    float spacing = field->size[0] / 4;
    uint64_t seed = 0;
    if (!spend_cells(request, corners) || !dc_json_float(at, "height", &height) ||
        !dc_json_float(at, "spacing", &spacing) || !dc_json_size(at, "seed", &seed)) {
        return false;
    }
    if (!(spacing > 0)) {
        return dc_json_fail(at, "spacing", "must be above 0");
    }
    field->heights = dc_allocate(corners, sizeof(float), at->error);
    if (field->heights && !dc_json_has(at, "heights")) {
        dc_height_field_fill(field, height, spacing, seed);
    }
    return field->heights &&
           dc_read_vector(request->reader, at, "heights", corners, corners, field->heights);
}

static bool read_terrain(const shape_request *request) {
    free(request->ground->heights);
    *request->ground = (dc_height_field){0};
    return check_keys(request->at, DC_NAMES(COMMON_KEYS, "size", "cells", "height", "spacing",
                                            "seed", "heights")) &&
           dc_json_exclude(request->at, "heights", DC_NAMES("height", "spacing", "seed")) &&
           read_extent(request, request->ground) && read_heights(request, request->ground) &&
           dc_shape_terrain(request->mesh, request->ground, request->at->error);
}

/* The overlay keeps the plain coordinates, so that it can lie once over a tiled texture. */
static bool scale_uvs(dc_json_reader *reader, const dc_json *at, dc_mesh *mesh) {
    float scale[2] = {1, 1};
    if (!dc_json_has(at, "uv_scale")) {
        return true;
    }
    if (!dc_read_vector(reader, at, "uv_scale", 2, 2, scale) ||
        !dc_mesh_add_slot(mesh, DC_SLOT_OVERLAY_UV, at->error)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 2; i++) {
        mesh->values[DC_SLOT_OVERLAY_UV][i] = mesh->values[DC_SLOT_UV][i];
        mesh->values[DC_SLOT_UV][i] *= scale[i % 2];
    }
    return true;
}

static bool paint(dc_json_reader *reader, const dc_json *at, dc_mesh *mesh) {
    dc_floats colors;
    const bool ok = dc_read_floats(reader, at, "colors", 4, &colors) &&
                    (!colors.count ||
                     dc_shape_paint(mesh, &(dc_gradient){colors.values, colors.count}, at->error));
    free(colors.values);
    return ok;
}

/* A shape either has no settings of its own, or reads them. */
static const struct {
    const char *name;
    bool (*make)(dc_mesh *mesh, dc_error *error);
    bool (*read)(const shape_request *request);
} SHAPES[] = {
    {"quad", .make = dc_shape_quad},
    {"cube", .make = dc_shape_cube},
    {"icosahedron", .make = dc_shape_icosahedron},
    {"sphere", .read = read_sphere},
    {"lathe", .read = read_lathe},
    {"terrain", .read = read_terrain},
};

bool dc_read_shape(dc_json_reader *reader, const dc_json *shape, dc_mesh *mesh,
                   dc_height_field *ground) {
    const char *names[DC_COUNT(SHAPES) + 1] = {0};
    for (size_t i = 0; i < DC_COUNT(SHAPES); i++) {
        names[i] = SHAPES[i].name;
    }
    unsigned type = 0;
    const bool has_settings = json_is_object(shape->value);
    if ((has_settings && !dc_json_require(shape, "type")) ||
        !dc_json_choice(shape, has_settings ? "type" : NULL, names, &type)) {
        return false;
    }
    const bool made =
        SHAPES[type].read
            ? SHAPES[type].read(&(shape_request){reader, shape, mesh, ground})
            : check_keys(shape, DC_NAMES(COMMON_KEYS)) && SHAPES[type].make(mesh, shape->error);
    return made && scale_uvs(reader, shape, mesh) && paint(reader, shape, mesh);
}
