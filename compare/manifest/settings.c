/* State, layouts and samplers as settings: text with a line "key=value" for each. */
#include "compare/manifest/listing.h"

#include "base/memory.h"
#include "scene/element.h"
#include "scene/json/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void dc_print_float(dc_text *text, float value) {
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value) {
            break;
        }
    }
    dc_text_print(text, "%s", digits);
}

static void print_value(dc_text *text, const dc_field *field, const uint8_t *value) {
    uint32_t word = 0;
    memcpy(&word, value, DC_MIN(sizeof word, dc_field_size(field)));
    if (field->type == DC_FIELD_FLAG) {
        dc_text_print(text, "%s", word ? "on" : "off");
    } else if (field->type == DC_FIELD_CHOICE) {
        dc_text_print(text, "%s", field->words[word]);
    } else if (field->type == DC_FIELD_CHANNELS) {
        for (uint32_t i = 0; i < 4; i++) {
            dc_text_print(text, "%c", word >> i & 1 ? "rgba"[i] : '-');
        }
    } else if (field->type == DC_FIELD_FLOAT || field->type == DC_FIELD_TEXEL) {
        dc_print_float(text, (float)dc_word_number(word));
    } else {
        dc_text_print(text, "%" PRId32, (int32_t)word);
    }
}

static void print_field(dc_text *text, const char *prefix, const dc_field *field,
                        const uint8_t *values) {
    const uint32_t size = dc_field_size(field);
    const uint8_t *first = values + field->offset;
    const bool alike =
        field->form == DC_FORM_EACH && !memcmp(first, first + size, field->size - size);
    const uint32_t count = alike ? 1 : field->size / size;
    dc_text_print(text, "%s%s=%s", prefix, field->key, count > 1 ? "(" : "");
    for (size_t i = 0; i < count; i++) {
        dc_text_print(text, "%s", i ? ", " : "");
        print_value(text, field, first + i * size);
    }
    dc_text_print(text, "%s\n", count > 1 ? ")" : "");
}

/* After the first, only those that differ from it. */
static void print_structs(dc_text *text, const dc_field *field, const uint8_t *first) {
    for (uint32_t at = 0; at < field->size; at += field->struct_size) {
        char prefix[64];
        assert(field->struct_size);
        snprintf(prefix, sizeof prefix, at ? "%s[%u]." : "%s.", field->key,
                 at / field->struct_size);
        for (const dc_field *member = field->fields; member->key; member++) {
            if (!at ||
                memcmp(first + member->offset, first + at + member->offset, member->size) != 0) {
                print_field(text, prefix, member, first + at);
            }
        }
    }
}

void dc_print_fields(dc_text *text, const dc_field *fields, const void *values) {
    for (const dc_field *field = fields; field->key; field++) {
        if (field->type == DC_FIELD_STRUCT) {
            print_structs(text, field, (const uint8_t *)values + field->offset);
        } else if (field->type != DC_FIELD_ATTACHMENT) {
            print_field(text, "", field, values);
        }
    }
}

/* Where the settings with this key are kept, which is 0 until they are written. */
static dc_blob *find_settings(dc_listing *work, uint64_t key) {
    const uint32_t known = work->settings_keys.count;
    uint32_t number;
    if (!DC_RESERVE(work->settings, work->settings_capacity, known + 1, work->error) ||
        !dc_table_add(&work->settings_keys, &key, sizeof key, &number, work->error)) {
        work->blobs->failed = true;
        return NULL;
    }
    if (number == known) {
        work->settings[number] = 0;
    }
    return &work->settings[number];
}

/* What a test that is off, or a target that is not there, would use is no part of the state. */
static dc_raster_state effective_state(const dc_raster_state *given, uint32_t color_targets) {
    const dc_raster_state initial = dc_raster_state_create(0, 0);
    dc_raster_state state = *given;
    state.scissor = state.scissor_test ? state.scissor : initial.scissor;
    for (uint32_t i = 0; !state.stencil_test && i < 2; i++) {
        state.stencil[i] = initial.stencil[i];
    }
    for (uint32_t i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
        state.blend[i] = state.blend[i].enabled ? state.blend[i] : initial.blend[i];
        state.blend[i].write_mask = given->blend[i].write_mask;
        state.blend[i] = color_targets >> i & 1 ? state.blend[i]
                         : i                    ? state.blend[0]
                                                : initial.blend[0];
    }
    return state;
}

dc_blob dc_list_state(dc_listing *work) {
    const dc_draw *draw = work->draw;
    const float plain[] = {(float)draw->cull,       draw->clockwise_front,
                           (float)draw->depth_test, draw->depth_read_only,
                           (float)draw->alpha,      draw->alpha_cutoff,
                           draw->point_size,        draw->mode == DC_POINTS ? 1.0F : 0.0F};
    const uint64_t key =
        dc_hash((uint64_t)work->color_targets << 32 | work->attachments, plain, sizeof plain);
    dc_blob *blob = find_settings(
        work, draw->shading ? dc_hash(key, &draw->shading->state, sizeof(dc_raster_state)) : key);
    if (!blob || *blob) {
        return blob ? *blob : 0;
    }
    dc_text text = {0};
    dc_text_print(&text, "target=%s\ncull=%s\nfront_face=%s\ndepth_test=%s\ndepth_write=%s\n",
                  dc_blob_string(work->blobs, work->attachments), dc_cull_words[draw->cull],
                  dc_front_face_words[draw->clockwise_front], dc_depth_test_words[draw->depth_test],
                  draw->depth_read_only ? "off" : "on");
    if (draw->mode == DC_POINTS) {
        dc_text_print(&text, "point_size=%g\n", (double)draw->point_size);
    }
    if (draw->shading) {
        const dc_raster_state state = effective_state(&draw->shading->state, work->color_targets);
        dc_print_fields(&text, dc_state_fields, &state);
    } else {
        dc_text_print(&text, "alpha=%s\nalpha_cutoff=%g\n", dc_alpha_words[draw->alpha],
                      (double)draw->alpha_cutoff);
    }
    return *blob = dc_blobs_take_text(work->blobs, &text);
}

dc_blob dc_list_layout(dc_listing *work, const dc_attribute *attribute) {
    if (!attribute->enabled) {
        return dc_blobs_add_string(work->blobs, "array=off\n");
    }
    const uint64_t key[] = {attribute->components, attribute->type,    attribute->normalized,
                            attribute->bgra,       attribute->integer, attribute->stride,
                            attribute->offset,     attribute->divisor};
    dc_blob *blob = find_settings(work, dc_hash(0, key, sizeof key));
    if (blob && !*blob) {
        dc_text text = {0};
        dc_text_print(&text,
                      "array=on\ndivisor=%u\nstride=%u\noffset=%" PRIu64
                      "\nsize=%u%s\ntype=%s%s\nnormalized=%s\n",
                      attribute->divisor, attribute->stride, attribute->offset,
                      attribute->components, attribute->bgra ? " (BGRA)" : "",
                      dc_type_name(attribute->type), attribute->integer ? " (as integers)" : "",
                      attribute->normalized ? "on" : "off");
        *blob = dc_blobs_take_text(work->blobs, &text);
    }
    return blob ? *blob : 0;
}

dc_blob dc_list_sampling(dc_listing *work, const dc_sampling *sampling) {
    dc_blob *blob = find_settings(work, dc_hash(1, sampling, sizeof *sampling));
    if (blob && !*blob) {
        dc_text text = {0};
        dc_print_fields(&text, dc_sampling_fields, sampling);
        *blob = dc_blobs_take_text(work->blobs, &text);
    }
    return blob ? *blob : 0;
}
