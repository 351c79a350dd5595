/* A node's draws: each primitive of its mesh, at each of its instances. A node that does not use
 * EXT_mesh_gpu_instancing has one. An instance's matrix is the node's times its own. */
#include "base/limits.h"
#include "scene/element.h"
#include "scene/gltf/document.h"

#include <stdio.h>

typedef struct batch {
    uint32_t buffer, count;
} batch;

/* One draw has one front face, so a culled draw takes its mirrored instances apart. */
enum {
    PLAIN,
    MIRRORED,
    ALL
};

typedef struct instancing {
    dc_accessor translations, rotations, scales;
    batch batches[3];
    bool made;
} instancing;

static bool read_instancing(dc_gltf *gltf, const dc_json *node, instancing *instances) {
    dc_json holder;
    const dc_json extension = dc_gltf_extension(node, "EXT_mesh_gpu_instancing", &holder);
    dc_json attributes;
    if (!dc_json_object(&extension, "attributes", &attributes)) {
        return false;
    }
    /* An application's own attributes have a count too, and may be the only ones. */
    uint32_t *count = &instances->batches[ALL].count;
    *count = 1;
    void *first = json_object_iter(attributes.value);
    for (void *entry = first; entry; entry = json_object_iter_next(attributes.value, entry)) {
        const char *name = json_object_iter_key(entry);
        dc_json accessor;
        uint32_t own_count = 0;
        if (!dc_gltf_follow(gltf, &attributes, name, DC_GLTF_ACCESSORS, &accessor) ||
            !dc_json_count(&accessor, "count", 0, DC_MAX_INSTANCES, &own_count)) {
            return false;
        }
        if (entry != first && own_count != *count) {
            return dc_json_fail(&attributes, name, "has %u instances, but %.40s has %u", own_count,
                                json_object_iter_key(first), *count);
        }
        *count = own_count;
    }
    return dc_gltf_read_accessor(gltf, &attributes, "TRANSLATION", 3, 3,
                                 &instances->translations) &&
           dc_gltf_read_accessor(gltf, &attributes, "ROTATION", 4, 4, &instances->rotations) &&
           dc_gltf_read_accessor(gltf, &attributes, "SCALE", 3, 3, &instances->scales);
}

static dc_mat4 *add_batch(dc_gltf *gltf, batch *group) {
    const uint64_t size = (uint64_t)group->count * sizeof(dc_mat4);
    return (dc_mat4 *)dc_source_add_buffer(gltf->source, NULL, size, &group->buffer);
}

static bool is_mirrored(const dc_mat4 *matrix) {
    return dc_mat4_determinant3(matrix) < 0;
}

static bool part_by_handedness(dc_gltf *gltf, const dc_mat4 *matrices, batch batches[3]) {
    batches[PLAIN].buffer = batches[MIRRORED].buffer = batches[ALL].buffer;
    if (batches[PLAIN].count == 0 || batches[MIRRORED].count == 0) {
        return true;
    }
    dc_mat4 *next[2] = {add_batch(gltf, &batches[PLAIN]), NULL};
    next[MIRRORED] = next[PLAIN] ? add_batch(gltf, &batches[MIRRORED]) : NULL;
    if (!next[PLAIN] || !next[MIRRORED]) {
        return false;
    }
    for (uint32_t i = 0; i < batches[ALL].count; i++) {
        *next[is_mirrored(&matrices[i])]++ = matrices[i];
    }
    return true;
}

static bool make_matrices(dc_gltf *gltf, const dc_json *node, instancing *instances) {
    /* A skin's joints place the mesh, and its own node does not. */
    const dc_mat4 world =
        dc_json_has(node, "skin") ? dc_mat4_identity() : gltf->nodes[node->index].world;
    const dc_accessor *accessors[3] = {&instances->translations, &instances->rotations,
                                       &instances->scales};
    dc_mat4 *matrices = add_batch(gltf, &instances->batches[ALL]);
    for (uint32_t i = 0; matrices && i < instances->batches[ALL].count; i++) {
        float values[3][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (int property = 0; property < 3; property++) {
            if (accessors[property]->layout.enabled) {
                dc_element_read(gltf->source->scene, &accessors[property]->layout, i,
                                values[property]);
            }
        }
        const dc_mat4 own = dc_mat4_compose(values[0], values[1], values[2]);
        matrices[i] = dc_mat4_multiply(&world, &own);
        instances->batches[is_mirrored(&matrices[i])].count++;
    }
    instances->made = true;
    return matrices && part_by_handedness(gltf, matrices, instances->batches);
}

static bool add_draw(dc_gltf *gltf, const dc_draw *model, const char *name, const batch *group,
                     bool mirrored) {
    dc_draw *draw = dc_source_add_draw(gltf->source, model, name);
    if (draw) {
        dc_draw_bind_floats(draw, DC_SLOT_MATRIX, group->buffer, 16, 1);
        draw->parts->instance_count = group->count;
        draw->clockwise_front = mirrored;
    }
    return draw != NULL;
}

static bool draw_primitive(dc_gltf *gltf, const dc_json *node, const dc_json *primitive,
                           const dc_draw *model, const char *name, instancing *instances) {
    const batch *batches = instances->batches;
    dc_draw posed = *model;
    dc_part part = *model->parts;
    part.instance_count = batches[ALL].count;
    posed.parts = &part;
    if (!dc_source_count_draw(gltf->source, &posed) ||
        (!instances->made && !make_matrices(gltf, node, instances))) {
        return dc_json_blame(node, NULL);
    }
    if (!dc_gltf_pose(gltf, node, primitive, &posed)) {
        return false;
    }
    if (posed.cull == DC_CULL_NONE) {
        return add_draw(gltf, &posed, name, &batches[ALL], false);
    }
    return (!batches[PLAIN].count || add_draw(gltf, &posed, name, &batches[PLAIN], false)) &&
           (!batches[MIRRORED].count || add_draw(gltf, &posed, name, &batches[MIRRORED], true));
}

bool dc_gltf_draw_node(dc_gltf *gltf, const dc_json *node, bool blended) {
    dc_json mesh;
    if (!dc_gltf_follow(gltf, node, "mesh", DC_GLTF_MESHES, &mesh)) {
        return false;
    }
    if (!mesh.value) {
        return true;
    }
    char number[32];
    snprintf(number, sizeof number, "meshes[%zu]", mesh.index);
    const char *name = number;
    const dc_draw *models = dc_gltf_read_mesh(gltf, &mesh);
    const dc_json primitives = dc_json_member(&mesh, "primitives");
    instancing instances = {0};
    /* Looking at a primitive is counted too, as many nodes may share a mesh of empty ones. */
    bool ok = models && dc_json_text(&mesh, "name", &name) &&
              read_instancing(gltf, node, &instances) &&
              dc_source_spend(gltf->source, json_array_size(primitives.value) * sizeof(dc_part));
    for (size_t i = 0; ok && i < json_array_size(primitives.value); i++) {
        const dc_json primitive = dc_json_item(&primitives, i);
        ok = !models[i].part_count || (models[i].alpha == DC_ALPHA_BLEND) != blended ||
             draw_primitive(gltf, node, &primitive, &models[i], name, &instances);
    }
    return ok;
}
