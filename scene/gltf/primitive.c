/* A mesh's primitives, each as a draw of one part that nodes then copy. */
#include "base/memory.h"
#include "scene/element.h"
#include "scene/gltf/document.h"

#include <math.h>
#include <stdio.h>

static bool transform_uvs(dc_gltf *gltf, dc_draw *draw, const dc_uv_mapping *mapping) {
    double sine;
    double cosine;
    dc_sin_cos_degrees(mapping->rotation * (180 / M_PI), &sine, &cosine);
    uint32_t count;
    float *uvs = dc_gltf_unpack(gltf, draw, DC_SLOT_UV, 2, &count);
    for (size_t i = 0; uvs && i < count; i++) {
        const double u = (double)uvs[2 * i] * mapping->scale[0];
        const double v = (double)uvs[2 * i + 1] * mapping->scale[1];
        uvs[2 * i] = (float)(cosine * u + sine * v + mapping->offset[0]);
        uvs[2 * i + 1] = (float)(cosine * v - sine * u + mapping->offset[1]);
    }
    return uvs != NULL;
}

static bool bind_attribute(dc_gltf *gltf, const dc_json *attributes, const char *name,
                           uint32_t least, uint32_t most, dc_attribute *attribute) {
    dc_accessor accessor;
    const bool ok = dc_gltf_read_accessor(gltf, attributes, name, least, most, &accessor);
    *attribute = accessor.layout.enabled ? accessor.layout : *attribute;
    return ok;
}

static bool read_uvs(dc_gltf *gltf, const dc_json *attributes, const dc_uv_mapping *mapping,
                     dc_draw *draw) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", mapping->set);
    dc_attribute *uv = &draw->attributes[DC_SLOT_UV];
    return bind_attribute(gltf, attributes, name, 2, 2, uv) &&
           (!uv->enabled || !mapping->transformed || transform_uvs(gltf, draw, mapping));
}

static bool read_indices(dc_gltf *gltf, const dc_json *primitive, dc_draw *draw) {
    dc_accessor indices;
    if (!dc_gltf_read_accessor(gltf, primitive, "indices", 1, 1, &indices)) {
        return false;
    }
    const dc_attribute *layout = &indices.layout;
    if (!layout->enabled) {
        return true;
    }
    draw->index_size = dc_element_size(layout);
    draw->index_buffer = layout->buffer;
    draw->parts->count = indices.count;
    const bool is_unsigned = layout->type == DC_UNSIGNED_BYTE ||
                             layout->type == DC_UNSIGNED_SHORT || layout->type == DC_UNSIGNED_INT;
    return (is_unsigned && layout->stride == draw->index_size) ||
           dc_json_fail(primitive, "indices", "must be unsigned integers, tightly packed");
}

/* An accessor with no buffer view reads as zeros, unless an extension was to fill it. */
static bool check_uncompressed(const dc_gltf *gltf, const dc_json *primitive,
                               const dc_json *attributes) {
    dc_json positions;
    return dc_gltf_follow(gltf, attributes, "POSITION", DC_GLTF_ACCESSORS, &positions) &&
           (dc_json_has(&positions, "bufferView") || dc_json_has(&positions, "sparse") ||
            dc_gltf_refuse_extensions(primitive));
}

static bool read_primitive(dc_gltf *gltf, const dc_json *primitive, dc_draw *draw) {
    *draw = dc_draw_create("");
    dc_json attributes;
    dc_accessor positions;
    if (!dc_json_require(primitive, "attributes") ||
        !dc_json_object(primitive, "attributes", &attributes) ||
        !dc_json_count(primitive, "mode", 0, DC_MODE_COUNT - 1, &draw->mode) ||
        !check_uncompressed(gltf, primitive, &attributes) ||
        !dc_gltf_read_accessor(gltf, &attributes, "POSITION", 3, 3, &positions)) {
        return false;
    }
    if (!positions.layout.enabled) {
        return true;
    }
    draw->attributes[DC_SLOT_POSITION] = positions.layout;
    dc_uv_mapping mapping;
    return dc_draw_add_part(draw, positions.count, gltf->error) &&
           read_indices(gltf, primitive, draw) &&
           bind_attribute(gltf, &attributes, "COLOR_0", 3, 4, &draw->attributes[DC_SLOT_COLOR]) &&
           dc_gltf_read_material(gltf, primitive, draw, &mapping) &&
           (!draw->texture.enabled || read_uvs(gltf, &attributes, &mapping, draw));
}

const dc_draw *dc_gltf_read_mesh(dc_gltf *gltf, const dc_json *mesh) {
    dc_draw **draws = &gltf->primitives[mesh->index];
    if (*draws) {
        return *draws;
    }
    dc_json primitives;
    if (!dc_json_require(mesh, "primitives") || !dc_json_list(mesh, "primitives", &primitives)) {
        return NULL;
    }
    const size_t count = json_array_size(primitives.value);
    *draws = dc_source_spend(gltf->source, count * sizeof(dc_draw))
                 ? dc_allocate(count, sizeof(dc_draw), gltf->error)
                 : NULL;
    for (size_t i = 0; *draws && i < count; i++) {
        const dc_json primitive = dc_json_item(&primitives, i);
        if (!read_primitive(gltf, &primitive, &(*draws)[i])) {
            return NULL;
        }
    }
    return *draws;
}
