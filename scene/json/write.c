/* Writes the raw form: every draw has its own mesh, with layouts in place of arrays. */
#include "scene/write.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/png.h"
#include "base/text.h"
#include "scene/element.h"
#include "scene/json/names.h"
#include "scene/source/cursor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TEXTURE_NAME "%s.texture-%u.png"

/* Nine digits bring back any float. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(9))

static json_t *number(float value) {
    return isfinite(value) ? json_real(value)
                           : json_string(isnan(value) ? "nan"
                                         : value > 0  ? "inf"
                                                      : "-inf");
}

static json_t *numbers(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        list = dc_json_append(list, number(values[i]));
    }
    return list;
}

/* An offset too large for JSON is as far outside its buffer as the largest that fits. */
static json_int_t offset_of(uint64_t offset) {
    return (json_int_t)DC_MIN(offset, (uint64_t)DC_JSON_LARGEST);
}

static json_t *describe_attribute(const dc_attribute *attribute) {
    json_t *object =
        attribute->enabled
            ? json_pack("{sI ss si sb sb sI sI}", "buffer", (json_int_t)attribute->buffer, "type",
                        dc_type_name(attribute->type), "components", attribute->components,
                        "normalized", attribute->normalized, "bgra", attribute->bgra, "offset",
                        offset_of(attribute->offset), "stride", (json_int_t)attribute->stride)
            : json_pack("{so}", "constant", numbers(attribute->constant, 4));
    return dc_json_with(object, "divisor", json_integer(attribute->divisor));
}

static bool is_neutral(const dc_attribute *attribute, const dc_attribute *neutral) {
    return !attribute->enabled && attribute->divisor == 0 &&
           dc_floats_equal(attribute->constant, neutral->constant, 4);
}

static json_t *describe_attributes(const dc_draw *draw) {
    const dc_draw neutral = dc_draw_create("");
    json_t *object = json_object();
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        /* The reader counts the morph targets by these slots. */
        const bool is_target = slot >= DC_SLOT_MORPH_POSITION && slot < DC_SLOT_MORPH_NORMAL;
        if (is_target ? dc_draw_reads(draw, slot)
                      : !is_neutral(&draw->attributes[slot], &neutral.attributes[slot])) {
            object = dc_json_with(object, dc_slot_name(slot),
                                  describe_attribute(&draw->attributes[slot]));
        }
    }
    return object;
}

static json_t *describe_part(const dc_part *part) {
    return json_pack("{sI sI si sI sI so so}", "index_offset", offset_of(part->index_offset),
                     "index_count", (json_int_t)part->count, "base_vertex", part->base_vertex,
                     "instance_count", (json_int_t)part->instance_count, "base_instance",
                     (json_int_t)part->base_instance, "color", numbers(part->color, 4), "transform",
                     numbers(part->transform.m, 16));
}

static json_t *describe_mesh(const dc_draw *draw) {
    json_t *parts = json_array();
    for (uint32_t i = 0; i < draw->part_count; i++) {
        parts = dc_json_append(parts, describe_part(&draw->parts[i]));
    }
    json_t *mesh = json_pack("{ss so so sb sI}", "mode", dc_mode_words[draw->mode], "attributes",
                             describe_attributes(draw), "parts", parts, "restart", draw->restart,
                             "restart_index", (json_int_t)draw->restart_index);
    if (draw->index_size) {
        mesh = dc_json_with(mesh, "index_buffer", json_integer(draw->index_buffer));
        mesh = dc_json_with(mesh, "index_type",
                            json_string(dc_index_type_words[draw->index_size / 2]));
    }
    return mesh;
}

static json_t *with_sampler(json_t *draw, const char *key, const dc_sampler *sampler,
                            const char *name) {
    if (!sampler->enabled) {
        return draw;
    }
    return dc_json_with(
        draw, key,
        json_pack("{so ss ss ss s[ss]}", "file", json_sprintf(TEXTURE_NAME, name, sampler->texture),
                  "magnify", dc_filter_words[sampler->magnify], "minify",
                  dc_filter_words[sampler->minify], "mipmap", dc_mipmap_words[sampler->mipmap],
                  "wrap", dc_wrap_words[sampler->wrap[0]], dc_wrap_words[sampler->wrap[1]]));
}

static json_t *describe_draw(const dc_draw *draw, const char *name, dc_error *error) {
    char *draw_name = dc_printable(draw->name, "", error);
    json_t *object = json_pack(
        "{ss so s{so} sb so ss so ss ss ss sb ss sb}", "name", draw_name, "mesh",
        describe_mesh(draw), "camera", "vp", numbers(draw->view_projection.m, 16), "lit", draw->lit,
        "alpha_cutoff", number(draw->alpha_cutoff), "alpha", dc_alpha_words[draw->alpha],
        "point_size", number(draw->point_size), "cull", dc_cull_words[draw->cull], "front_face",
        dc_front_face_words[draw->clockwise_front], "depth_test",
        dc_depth_test_words[draw->depth_test], "depth_write", !draw->depth_read_only,
        "multiply_order", dc_order_words[draw->order], "normals_by_model", draw->normals_by_model);
    free(draw_name);
    object = with_sampler(object, "texture", &draw->texture, name);
    return with_sampler(object, "overlay", &draw->overlay, name);
}

/* What the reader assumes for an absent key, wherever in a draw that key stands. */
static json_t *describe_defaults(void) {
    const dc_mat4 identity = dc_mat4_identity();
    return json_pack("{ss sb sb si si si si s[ffff] so ss sb sf ss sf ss ss ss sb ss sb}", "type",
                     "f32", "normalized", false, "bgra", false, "offset", 0, "divisor", 0,
                     "index_offset", 0, "base_vertex", 0, "color", 1.0, 1.0, 1.0, 1.0, "transform",
                     numbers(identity.m, 16), "mode", "triangles", "restart", false, "alpha_cutoff",
                     0.0, "alpha", "keep", "point_size", 1.0, "cull", "none", "front_face", "ccw",
                     "depth_test", "less", "depth_write", true, "multiply_order",
                     "vp_instance_part", "normals_by_model", false);
}

static void drop_defaults(json_t *object, const json_t *defaults) {
    const char *key;
    json_t *member;
    void *next;
    json_object_foreach_safe(object, next, key, member) {
        if (json_equal(member, json_object_get(defaults, key))) {
            json_object_del(object, key);
        }
    }
}

/* They would be half of the file, and of the time to read it. */
static json_t *without_defaults(json_t *draw, const json_t *defaults) {
    json_t *mesh = json_object_get(draw, "mesh");
    const json_t *parts = json_object_get(mesh, "parts");
    drop_defaults(draw, defaults);
    drop_defaults(mesh, defaults);
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        drop_defaults(json_object_get(json_object_get(mesh, "attributes"), dc_slot_name(slot)),
                      defaults);
    }
    for (size_t i = 0; i < json_array_size(parts); i++) {
        drop_defaults(json_array_get(parts, i), defaults);
    }
    return draw;
}

static json_t *describe_lights(const dc_scene *scene) {
    json_t *lights = json_array();
    for (const dc_light *light = scene->lights; light < scene->lights + scene->light_count;
         light++) {
        const bool is_point = light->position[3] != 0;
        json_t *object = json_pack("{so so}", is_point ? "position" : "direction",
                                   numbers(light->position, 3), "color", numbers(light->color, 3));
        lights = dc_json_append(
            lights, is_point ? dc_json_with(object, "attenuation", numbers(light->attenuation, 3))
                             : object);
    }
    return lights;
}

static void print(dc_text *text, const char *before, json_t *value) {
    char *dumped = json_dumps(value, DUMP_FLAGS);
    text->failed |= !dumped;
    dc_text_print(text, "%s%s", before, dumped ? dumped : "");
    free(dumped);
    json_decref(value);
}

/* A line for each buffer and each draw. */
static bool write_json(const dc_scene *scene, const char *path, const char *name, dc_error *error) {
    dc_text text = {0};
    dc_text_print(&text, "{\n  \"version\": %d,\n  \"size\": [%u, %u]", DC_SCENE_VERSION,
                  scene->width, scene->height);
    print(&text, ",\n  \"background\": ", numbers(scene->background, 4));
    print(&text, ",\n  \"blank\": ", json_boolean(scene->blank));
    print(&text, ",\n  \"ambient\": ", numbers(scene->ambient, 3));
    print(&text, ",\n  \"lights\": ", describe_lights(scene));
    dc_text_print(&text, ",\n  \"buffers\": [");
    uint64_t offset = 0;
    for (uint32_t i = 0; i < scene->buffer_count; offset += scene->buffers[i++].size) {
        print(&text, i ? ",\n    " : "\n    ",
              json_pack("{ss+ sI sI}", "file", name, ".bin", "offset", (json_int_t)offset, "length",
                        (json_int_t)scene->buffers[i].size));
    }
    dc_text_print(&text, "\n  ],\n  \"draws\": [");
    json_t *defaults = describe_defaults();
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        print(&text, i ? ",\n    " : "\n    ",
              without_defaults(describe_draw(&scene->draws[i], name, error), defaults));
    }
    json_decref(defaults);
    dc_text_print(&text, "\n  ]\n}\n");
    return dc_text_save(&text, path, error);
}

static bool write_buffers(const dc_scene *scene, const char *stem, dc_error *error) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < scene->buffer_count; i++) {
        size += scene->buffers[i].size;
    }
    dc_bytes all;
    if (!dc_bytes_create(&all, size, error)) {
        return dc_fail_in(error, "cannot write %s.bin", stem);
    }
    uint8_t *out = all.data;
    for (uint32_t i = 0; i < scene->buffer_count; i++) {
        out = mempcpy(out, scene->buffers[i].data, scene->buffers[i].size);
    }
    char *path = dc_format(error, "%s.bin", stem);
    const bool ok = path && dc_file_write(path, all.data, all.size, error);
    free(path);
    free(all.data);
    return ok;
}

static bool write_textures(const dc_scene *scene, const char *stem, dc_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < scene->texture_count; i++) {
        char *path = dc_format(error, TEXTURE_NAME, stem, i);
        ok = path && dc_png_write(path, &scene->textures[i].levels[0], error);
        free(path);
    }
    return ok;
}

bool dc_scene_write(const dc_scene *scene, const char *path, dc_error *error) {
    const size_t extension = dc_path_has_extension(path, ".json") ? strlen(".json") : 0;
    char *stem = dc_format(error, "%.*s", (int)(strlen(path) - extension), path);
    if (!stem) {
        return false;
    }
    char *name = dc_printable(basename(stem), "", error);
    /* The scene file is last, so that it never names a file that is not there yet. */
    const bool ok = name && write_buffers(scene, stem, error) &&
                    write_textures(scene, stem, error) && write_json(scene, path, name, error);
    free(name);
    free(stem);
    return ok;
}
