/* A draw's textures, and its other settings. */
#include "scene/json/names.h"
#include "scene/json/reader.h"

#include <stdlib.h>

static bool read_wrap(const dc_json *texture, dc_wrap wrap[2]) {
    const dc_json at = dc_json_member(texture, "wrap");
    if (json_is_array(at.value) && json_array_size(at.value) != 2) {
        return dc_json_fail(&at, NULL, "must be one word, or a list of two for u and v");
    }
    for (size_t axis = 0; axis < 2; axis++) {
        const dc_json word = json_is_array(at.value) ? dc_json_item(&at, axis) : at;
        if (!dc_json_choice(&word, NULL, dc_wrap_words, &wrap[axis])) {
            return false;
        }
    }
    return true;
}

static bool read_filters(const dc_json *at, dc_sampler *sampler) {
    dc_quality quality = DC_QUALITY_LINEAR;
    if (!dc_json_choice(at, "filter", dc_quality_words, &quality)) {
        return false;
    }
    dc_set_quality(sampler, quality);
    return dc_json_choice(at, "magnify", dc_filter_words, &sampler->magnify) &&
           dc_json_choice(at, "minify", dc_filter_words, &sampler->minify) &&
           dc_json_choice(at, "mipmap", dc_mipmap_words, &sampler->mipmap);
}

/* Draws that name one file share one texture. */
static bool load_image(dc_json_reader *reader, const char *name, dc_sampler *sampler) {
    const bool mipmaps = sampler->mipmap != DC_MIPMAP_NONE;
    json_t *numbers = reader->texture_numbers[mipmaps];
    const json_t *known = json_object_get(numbers, name);
    if (known) {
        sampler->texture = (uint32_t)json_integer_value(known);
        return true;
    }
    dc_bytes file;
    const bool ok =
        dc_source_read(reader->source, name, false, &file) &&
        (dc_source_add_texture(reader->source, file.data, file.size, mipmaps, &sampler->texture) ||
         dc_fail_in(reader->error, "%s", name)) &&
        (json_object_set_new(numbers, name, json_integer(sampler->texture)) == 0 ||
         dc_fail_memory(reader->error));
    free(file.data);
    return ok;
}

static bool read_sampler(dc_json_reader *reader, const dc_json *draw, const char *key,
                         dc_sampler *sampler) {
    const dc_json at = dc_json_member(draw, key);
    const char *name = "";
    sampler->enabled = at.value != NULL;
    return !at.value || (dc_json_check_keys(&at, DC_NAMES("file", "filter", "wrap", "magnify",
                                                          "minify", "mipmap")) &&
                         dc_json_require(&at, "file") && dc_json_text(&at, "file", &name) &&
                         read_filters(&at, sampler) && read_wrap(&at, sampler->wrap) &&
                         (load_image(reader, name, sampler) || dc_json_blame(&at, "file")));
}

bool dc_read_state(dc_json_reader *reader, const dc_json *at, dc_draw *draw) {
    unsigned clockwise = 0;
    bool depth_write = true;
    draw->lit = reader->has_light && draw->attributes[DC_SLOT_NORMAL].enabled;
    const bool ok = read_sampler(reader, at, "texture", &draw->texture) &&
                    read_sampler(reader, at, "overlay", &draw->overlay) &&
                    dc_json_float(at, "alpha_cutoff", &draw->alpha_cutoff) &&
                    dc_json_choice(at, "alpha", dc_alpha_words, &draw->alpha) &&
                    dc_json_choice(at, "cull", dc_cull_words, &draw->cull) &&
                    dc_json_choice(at, "front_face", dc_front_face_words, &clockwise) &&
                    dc_json_choice(at, "depth_test", dc_depth_test_words, &draw->depth_test) &&
                    dc_json_flag(at, "depth_write", &depth_write) &&
                    dc_json_flag(at, "lit", &draw->lit) &&
                    dc_json_float(at, "point_size", &draw->point_size) &&
                    dc_json_choice(at, "multiply_order", dc_order_words, &draw->order) &&
                    dc_json_flag(at, "normals_by_model", &draw->normals_by_model);
    draw->clockwise_front = clockwise != 0;
    draw->depth_read_only = !depth_write;
    return ok;
}
