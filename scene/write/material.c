/* A scene of the built-in material, in the raw form: every draw has its own mesh, with layouts in
 * place of arrays. */
#include "scene/json/names.h"
#include "scene/write/writer.h"

#include <math.h>

/* The reader of these keys knows one NaN. */
static json_t *numbers(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        list = dc_json_append(list, dc_describe_float(isnan(values[i]) ? NAN : values[i]));
    }
    return list;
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
                                  dc_describe_layout(&draw->attributes[slot], DC_SCALAR_FLOAT));
        }
    }
    return object;
}

static json_t *describe_part(const dc_part *part) {
    json_t *object = dc_describe_part(part);
    if (!dc_floats_equal(part->color, (float[]){1, 1, 1, 1}, 4)) {
        object = dc_json_with(object, "color", numbers(part->color, 4));
    }
    return dc_mat4_is_identity(&part->transform)
               ? object
               : dc_json_with(object, "transform", numbers(part->transform.m, 16));
}

static json_t *with_sampler(const dc_writer *writer, json_t *draw, const char *key,
                            const dc_sampler *sampler) {
    if (!sampler->enabled) {
        return draw;
    }
    return dc_json_with(
        draw, key,
        json_pack("{so ss ss ss s[ss]}", "file", dc_texture_file_name(writer, sampler->texture),
                  "magnify", dc_filter_words[sampler->magnify], "minify",
                  dc_filter_words[sampler->minify], "mipmap", dc_mipmap_words[sampler->mipmap],
                  "wrap", dc_wrap_words[sampler->wrap[0]], dc_wrap_words[sampler->wrap[1]]));
}

json_t *dc_describe_material_draw(const dc_writer *writer, const dc_draw *draw) {
    json_t *parts = json_array();
    for (uint32_t i = 0; i < draw->part_count; i++) {
        parts = dc_json_append(parts, describe_part(&draw->parts[i]));
    }
    json_t *mesh =
        dc_json_with(dc_describe_mesh(draw, parts), "attributes", describe_attributes(draw));
    json_t *object =
        json_pack("{so so s{so} sb}", "name", dc_describe_text(draw->name), "mesh", mesh, "camera",
                  "vp", numbers(draw->view_projection.m, 16), "lit", draw->lit);
    object = with_sampler(writer, dc_with_draw_state(object, draw), "texture", &draw->texture);
    return with_sampler(writer, object, "overlay", &draw->overlay);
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

void dc_print_lights(const dc_scene *scene, dc_text *text) {
    if (!dc_floats_equal(scene->ambient, (float[3]){0}, 3)) {
        dc_print_value(text, ",\n  \"ambient\": ", numbers(scene->ambient, 3));
    }
    dc_print_section(text, "lights", describe_lights(scene));
}

void dc_print_material_scene(dc_writer *writer, dc_text *text) {
    const dc_scene *scene = writer->scene;
    dc_print_value(text, ",\n  \"background\": ", numbers(scene->background, 4));
    dc_text_print(text, ",\n  \"draws\": [");
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        dc_print_value(text, i ? ",\n    " : "\n    ",
                       dc_describe_material_draw(writer, &scene->draws[i]));
    }
    dc_text_print(text, "\n  ]");
}
