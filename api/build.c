/* Scenes from a program's own arrays. */
#include "base/memory.h"
#include "base/nearest.h"
#include "scene/generate/mesh.h"
#include "scene/json/names.h"

#include <stdlib.h>
#include <string.h>

void dc_scene_size(const dc_scene *scene, uint32_t *width, uint32_t *height) {
    *width = scene->width;
    *height = scene->height;
}

void dc_scene_set_background(dc_scene *scene, const float color[4]) {
    memcpy(scene->background, color, sizeof scene->background);
}

void dc_scene_set_ambient(dc_scene *scene, const float rgb[3]) {
    memcpy(scene->ambient, rgb, sizeof scene->ambient);
}

bool dc_scene_add_light(dc_scene *scene, const float position[4], const float rgb[3],
                        dc_error *error) {
    if (scene->light_count == DC_MAX_LIGHTS) {
        return dc_fail(error, "the limit is %d lights", DC_MAX_LIGHTS);
    }
    dc_light light = {.attenuation = {1}};
    memcpy(light.position, position, sizeof light.position);
    memcpy(light.color, rgb, sizeof light.color);
    if (position[3] != 1 && (position[3] != 0 || !dc_make_unit(light.position))) {
        return dc_fail(error, "a light needs w = 1, or w = 0 and a direction that has a length");
    }
    scene->lights[scene->light_count++] = light;
    return true;
}

static bool choose(const char *field, const char *word, const char *const *names, unsigned *choice,
                   dc_error *error) {
    return !word || dc_choose(word, names, choice, error) || dc_fail_in(error, "%s", field);
}

static bool set_state(const dc_mesh_draw *mesh, dc_draw *draw, dc_error *error) {
    if (mesh->view_projection) {
        memcpy(&draw->view_projection, mesh->view_projection, sizeof draw->view_projection);
    }
    draw->lit = mesh->normals != NULL;
    draw->alpha_cutoff = mesh->alpha_cutoff;
    return choose("mode", mesh->mode, dc_mode_words, &draw->mode, error) &&
           choose("alpha", mesh->alpha, dc_alpha_words, &draw->alpha, error) &&
           choose("cull", mesh->cull, dc_cull_words, &draw->cull, error);
}

static bool add_texture(dc_scene *scene, const dc_mesh_draw *mesh, dc_sampler *sampler,
                        dc_error *error) {
    unsigned quality = DC_QUALITY_LINEAR;
    if (!choose("filter", mesh->filter, dc_quality_words, &quality, error) ||
        !choose("wrap", mesh->wrap, dc_wrap_words, &sampler->wrap[0], error)) {
        return false;
    }
    sampler->enabled = true;
    sampler->wrap[1] = sampler->wrap[0];
    dc_set_quality(sampler, quality);
    const dc_image image = {mesh->texture_width, mesh->texture_height, (uint8_t *)mesh->texture};
    return (dc_image_check_size(image.width, image.height, error) &&
            dc_scene_add_texture(scene, &image, sampler->mipmap != DC_MIPMAP_NONE,
                                 &sampler->texture, error)) ||
           dc_fail_in(error, "texture");
}

static bool add_arrays(dc_scene *scene, const dc_mesh_draw *mesh, dc_draw *draw, dc_error *error) {
    const struct {
        const float *values;
        dc_slot slot;
        uint32_t divisor;
    } arrays[] = {
        {mesh->positions, DC_SLOT_POSITION, 0}, {mesh->uvs, DC_SLOT_UV, 0},
        {mesh->colors, DC_SLOT_COLOR, 0},       {mesh->normals, DC_SLOT_NORMAL, 0},
        {mesh->transforms, DC_SLOT_MATRIX, 1},  {mesh->instance_colors, DC_SLOT_INSTANCE_COLOR, 1}};
    for (size_t i = 0; i < DC_COUNT(arrays); i++) {
        const uint32_t components =
            arrays[i].slot == DC_SLOT_MATRIX ? 16 : dc_mesh_components(arrays[i].slot);
        const uint64_t count = arrays[i].divisor ? mesh->instance_count : mesh->vertex_count;
        uint32_t buffer;
        if (!arrays[i].values) {
            continue;
        }
        if (!dc_scene_add_buffer(scene, arrays[i].values, count * components * sizeof(float),
                                 &buffer, error)) {
            return false;
        }
        dc_draw_bind_floats(draw, arrays[i].slot, buffer, components, arrays[i].divisor);
    }
    draw->index_size = mesh->indices ? mesh->index_size : 0;
    return !mesh->indices ||
           dc_scene_add_buffer(scene, mesh->indices, (uint64_t)mesh->index_count * mesh->index_size,
                               &draw->index_buffer, error);
}

static bool add_part(const dc_mesh_draw *mesh, const dc_mesh_part *given, dc_draw *draw,
                     dc_error *error) {
    const int64_t base_vertex =
        (int64_t)given->base_vertex + (mesh->indices ? 0 : given->first_index);
    if (base_vertex > INT32_MAX) {
        return dc_fail(error, "a part's first vertex is past 2^31");
    }
    dc_part *part = dc_draw_add_part(draw, given->index_count, error);
    if (!part) {
        return false;
    }
    part->index_offset = (uint64_t)given->first_index * draw->index_size;
    part->base_vertex = (int32_t)base_vertex;
    part->instance_count = mesh->transforms ? mesh->instance_count : 1;
    if (given->color) {
        memcpy(part->color, given->color, sizeof part->color);
    }
    if (given->transform) {
        memcpy(&part->transform, given->transform, sizeof part->transform);
    }
    return true;
}

static bool add_parts(const dc_mesh_draw *mesh, dc_draw *draw, dc_error *error) {
    const dc_mesh_part whole = {.index_count =
                                    mesh->indices ? mesh->index_count : mesh->vertex_count};
    bool ok = mesh->parts || add_part(mesh, &whole, draw, error);
    for (uint32_t i = 0; ok && i < mesh->part_count; i++) {
        ok = add_part(mesh, &mesh->parts[i], draw, error);
    }
    return ok;
}

/* A forgotten count would draw nothing, and a forgotten array something else than was meant. */
static bool check_counts(const dc_mesh_draw *mesh, dc_error *error) {
    if (!mesh->positions || !mesh->vertex_count) {
        return dc_fail(error, "positions and vertex_count are required");
    }
    if (!mesh->indices != !mesh->index_count || !mesh->parts != !mesh->part_count ||
        !mesh->transforms != !mesh->instance_count) {
        return dc_fail(error, "indices, parts and transforms each go together with their count");
    }
    if (mesh->instance_colors && !mesh->transforms) {
        return dc_fail(error, "instance_colors need transforms");
    }
    const uint32_t size = mesh->index_size;
    return !mesh->indices || size == 1 || size == 2 || size == 4 ||
           dc_fail(error, "index_size is %u, and must be 1, 2 or 4", size);
}

bool dc_scene_add_mesh(dc_scene *scene, const dc_mesh_draw *mesh, dc_error *error) {
    dc_draw draw = dc_draw_create(mesh->name ? mesh->name : "mesh");
    const bool ok = check_counts(mesh, error) && set_state(mesh, &draw, error) &&
                    (!mesh->texture || add_texture(scene, mesh, &draw.texture, error)) &&
                    add_arrays(scene, mesh, &draw, error) && add_parts(mesh, &draw, error);
    dc_draw *added = ok ? dc_scene_add_draw(scene, "", error) : NULL;
    if (!added) {
        free(draw.parts);
        return dc_fail_in(error, "\"%s\"", draw.name);
    }
    *added = draw;
    return true;
}
