#include "scene/fields.h"

#include "base/memory.h"
#include "scene/json/names.h"
#include "scene/levels.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NAMED(name, of, member, kind)                                                              \
    .key = (name), .type = DC_FIELD_##kind, .offset = offsetof(of, member),                        \
    .size = sizeof(((of *)NULL)->member)
#define FIELD(of, member, kind) NAMED(#member, of, member, kind)
#define EACH .form = DC_FORM_EACH

static const char *const TESTS[] = {"never",    "less",   "equal",  "lequal", "greater",
                                    "notequal", "gequal", "always", NULL};
static const char *const FACTORS[] = {"zero",
                                      "one",
                                      "src_color",
                                      "one_minus_src_color",
                                      "src_alpha",
                                      "one_minus_src_alpha",
                                      "dst_color",
                                      "one_minus_dst_color",
                                      "dst_alpha",
                                      "one_minus_dst_alpha",
                                      "constant_color",
                                      "one_minus_constant_color",
                                      "constant_alpha",
                                      "one_minus_constant_alpha",
                                      "src1_color",
                                      "one_minus_src1_color",
                                      "src1_alpha",
                                      "one_minus_src1_alpha",
                                      "src_alpha_saturate",
                                      NULL};
static const char *const OPERATIONS[] = {"keep",   "zero",      "replace",   "incr", "decr",
                                         "invert", "incr_wrap", "decr_wrap", NULL};

static const dc_field BLEND[] = {
    {FIELD(dc_blend, equation, CHOICE), EACH,
     .words = WORDS("add", "subtract", "reverse_subtract", "min", "max")},
    {FIELD(dc_blend, source, CHOICE), EACH, .words = FACTORS},
    {FIELD(dc_blend, destination, CHOICE), EACH, .words = FACTORS},
    {FIELD(dc_blend, enabled, FLAG), .implied_by = WORDS("equation", "source", "destination")},
    {FIELD(dc_blend, write_mask, CHANNELS)},
    {0}};

static const dc_field STENCIL[] = {{FIELD(dc_stencil, function, CHOICE), .words = TESTS},
                                   {FIELD(dc_stencil, reference, BYTE)},
                                   {FIELD(dc_stencil, value_mask, BYTE)},
                                   {FIELD(dc_stencil, write_mask, BYTE)},
                                   {FIELD(dc_stencil, fail, CHOICE), .words = OPERATIONS},
                                   {FIELD(dc_stencil, depth_fail, CHOICE), .words = OPERATIONS},
                                   {FIELD(dc_stencil, pass, CHOICE), .words = OPERATIONS},
                                   {0}};

#define STATE(member, kind) FIELD(dc_raster_state, member, kind)
const dc_field dc_state_fields[] = {
    {STATE(viewport, FLOAT)},
    {STATE(depth_range, FLOAT)},
    {STATE(scissor, SIGNED)},
    {STATE(scissor_test, FLAG), .implied_by = WORDS("scissor")},
    {STATE(depth_zero_to_one, FLAG)},
    {STATE(origin_upper_left, FLAG)},
    {STATE(depth_clamp, FLAG)},
    {STATE(rasterizer_discard, FLAG)},
    {STATE(clip_distances, BYTE)},
    {STATE(clip_planes, FLOAT), .form = DC_FORM_FIRST},
    {STATE(polygon_mode, CHOICE), EACH, .words = WORDS("fill", "line", "point")},
    {STATE(offset_factor, FLOAT)},
    {STATE(offset_units, FLOAT)},
    {STATE(offset_clamp, FLOAT)},
    {STATE(polygon_offset, FLAG), EACH, .implied_by = WORDS("offset_factor", "offset_units")},
    {STATE(line_width, FLOAT)},
    {STATE(program_point_size, FLAG)},
    {STATE(point_origin_lower_left, FLAG)},
    {STATE(first_vertex_provokes, FLAG)},
    {STATE(flat_colors, FLAG)},
    {STATE(two_sided_colors, FLAG)},
    {STATE(clamps_vertex_colors, FLAG)},
    {STATE(multisample, FLAG)},
    {STATE(alpha_to_coverage, FLAG)},
    {STATE(alpha_to_one, FLAG)},
    {STATE(sample_mask, BYTE)},
    {STATE(alpha_test, CHOICE), .words = TESTS},
    {STATE(alpha_reference, FLOAT)},
    {STATE(stencil, STRUCT), EACH, .fields = STENCIL, .struct_size = sizeof(dc_stencil)},
    {STATE(stencil_test, FLAG), .implied_by = WORDS("stencil")},
    {STATE(blend, STRUCT), EACH, .fields = BLEND, .struct_size = sizeof(dc_blend)},
    {STATE(blend_color, FLOAT), .form = DC_FORM_COLOR},
    {STATE(encodes_srgb, FLAG)},
    {0}};
static_assert(DC_COUNT(dc_state_fields) <= DC_MAX_FIELDS, "the longest table");

#define SAMPLING(member, kind) FIELD(dc_sampling, member, kind)
const dc_field dc_sampling_fields[] = {
    {SAMPLING(magnify, CHOICE), .words = dc_filter_words},
    {SAMPLING(minify, CHOICE), .words = dc_filter_words},
    {SAMPLING(mipmap, CHOICE), .words = dc_mipmap_words},
    {SAMPLING(wrap, CHOICE), EACH,
     .words = WORDS("repeat", "clamp", "mirror", "border", "mirror_once", "half_border")},
    {SAMPLING(swizzle, CHOICE), .words = WORDS("r", "g", "b", "a", "zero", "one")},
    {SAMPLING(base_level, UNSIGNED)},
    {SAMPLING(max_level, UNSIGNED)},
    {SAMPLING(min_lod, FLOAT)},
    {SAMPLING(max_lod, FLOAT)},
    {SAMPLING(lod_bias, FLOAT)},
    {SAMPLING(anisotropy, FLOAT)},
    {SAMPLING(border, TEXEL)},
    {SAMPLING(compare, CHOICE), .words = TESTS},
    {SAMPLING(compares, FLAG), .implied_by = WORDS("compare")},
    {SAMPLING(seamless, FLAG)},
    {SAMPLING(skips_srgb_decode, FLAG)},
    {SAMPLING(reads_stencil, FLAG)},
    {0}};

const dc_field dc_target_fields[] = {
    {NAMED("color", dc_target, colors, ATTACHMENT), .form = DC_FORM_FIRST},
    {FIELD(dc_target, depth, ATTACHMENT)},
    {FIELD(dc_target, stencil, ATTACHMENT)},
    {0}};

static const dc_field CLEAR[] = {{FIELD(dc_action_clear, color, TEXEL), .form = DC_FORM_COLOR},
                                 {FIELD(dc_action_clear, depth, FLOAT)},
                                 {FIELD(dc_action_clear, stencil, BYTE)},
                                 {FIELD(dc_action_clear, area, SIGNED)},
                                 {FIELD(dc_action_clear, color_masks, CHANNELS), EACH},
                                 {FIELD(dc_action_clear, stencil_mask, BYTE)},
                                 {FIELD(dc_action_clear, encodes_srgb, FLAG)},
                                 {0}};

static const dc_field BLIT[] = {{FIELD(dc_action_blit, from, ATTACHMENT)},
                                {FIELD(dc_action_blit, to, ATTACHMENT)},
                                {FIELD(dc_action_blit, source, SIGNED)},
                                {FIELD(dc_action_blit, destination, SIGNED)},
                                {FIELD(dc_action_blit, area, SIGNED)},
                                {FIELD(dc_action_blit, filter, CHOICE), .words = dc_filter_words},
                                {FIELD(dc_action_blit, color, FLAG)},
                                {FIELD(dc_action_blit, depth, FLAG)},
                                {FIELD(dc_action_blit, stencil, FLAG)},
                                {FIELD(dc_action_blit, converts_srgb, FLAG)},
                                {0}};

static const dc_field COPY[] = {
    {FIELD(dc_action_copy, from, ATTACHMENT)}, {FIELD(dc_action_copy, to, ATTACHMENT)},
    {FIELD(dc_action_copy, source, UNSIGNED)}, {FIELD(dc_action_copy, destination, UNSIGNED)},
    {FIELD(dc_action_copy, width, UNSIGNED)},  {FIELD(dc_action_copy, height, UNSIGNED)},
    {FIELD(dc_action_copy, layers, UNSIGNED)}, {0}};

const dc_field *dc_action_fields(dc_action_kind kind) {
    static const dc_field *const TABLES[DC_ACTION_KIND_COUNT] = {
        [DC_ACTION_CLEAR] = CLEAR, [DC_ACTION_BLIT] = BLIT, [DC_ACTION_COPY] = COPY};
    return TABLES[kind];
}

uint32_t dc_field_size(const dc_field *field) {
    switch (field->type) {
    case DC_FIELD_FLAG:
    case DC_FIELD_BYTE:
    case DC_FIELD_CHANNELS:
        return 1;
    case DC_FIELD_ATTACHMENT:
        return sizeof(dc_attachment);
    case DC_FIELD_STRUCT:
        return field->struct_size;
    default:
        return sizeof(uint32_t);
    }
}

static bool is_word(const char *const *words, const uint8_t *value) {
    uint32_t choice;
    memcpy(&choice, value, sizeof choice);
    while (*words && choice > 0) {
        words++;
        choice--;
    }
    return *words != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tables nest once */
bool dc_fields_check(const dc_field *fields, const void *values, dc_error *error) {
    for (const dc_field *field = fields; field->key; field++) {
        for (uint32_t at = 0; (field->words || field->fields) && at < field->size;
             at += dc_field_size(field)) {
            const uint8_t *value = (const uint8_t *)values + field->offset + at;
            if (field->fields ? !dc_fields_check(field->fields, value, error)
                              : !is_word(field->words, value) && !dc_fail(error, "is unknown")) {
                return dc_fail_in(error, "%s", field->key);
            }
        }
    }
    return true;
}

static dc_action_clear clear_defaults(const dc_scene *scene, const dc_target *target) {
    uint32_t size[2];
    dc_target_size(scene, target, size);
    dc_action_clear clear = {.target = *target,
                             .area = {0, 0, (int32_t)size[0], (int32_t)size[1]},
                             .depth = 1,
                             .stencil_mask = UINT8_MAX};
    memset(clear.color_masks, 15, sizeof clear.color_masks);
    /* Opaque black, as the background is. */
    clear.color[3] = 1;
    if (dc_target_scalar(scene, target) == DC_SCALAR_FLOAT) {
        memcpy(&clear.color[3], &(float){1}, sizeof(float));
    }
    return clear;
}

static dc_action_blit blit_defaults(const dc_scene *scene, dc_attachment from, dc_attachment to) {
    const dc_surface_level *source = dc_attached_level(scene, from);
    const dc_surface_level *destination = dc_attached_level(scene, to);
    const int32_t width = (int32_t)destination->width;
    const int32_t height = (int32_t)destination->height;
    const dc_texel_format *format = scene->passes->surfaces[from.surface].format;
    return (dc_action_blit){.from = from,
                            .to = to,
                            .source = {0, 0, (int32_t)source->width, (int32_t)source->height},
                            .destination = {0, 0, width, height},
                            .area = {0, 0, width, height},
                            .color = dc_format_has_color(format),
                            .depth = format->depth_bits > 0};
}

dc_action dc_action_defaults(const dc_scene *scene, const dc_action *action) {
    dc_action defaults = *action;
    if (action->kind == DC_ACTION_CLEAR) {
        defaults.clear = clear_defaults(scene, &action->clear.target);
    } else if (action->kind == DC_ACTION_BLIT) {
        defaults.blit = blit_defaults(scene, action->blit.from, action->blit.to);
    } else if (action->kind == DC_ACTION_COPY) {
        const dc_surface_level *source = dc_attached_level(scene, action->copy.from);
        defaults.copy = (dc_action_copy){.from = action->copy.from,
                                         .to = action->copy.to,
                                         .width = source->width,
                                         .height = source->height,
                                         .layers = 1};
    }
    return defaults;
}

dc_scalar dc_surface_scalar(const dc_scene *scene, uint32_t surface) {
    const dc_channel_kind kind =
        surface == DC_NO_SURFACE ? DC_CHANNEL_FLOAT : scene->passes->surfaces[surface].format->kind;
    return kind == DC_CHANNEL_INT    ? DC_SCALAR_INT
           : kind == DC_CHANNEL_UINT ? DC_SCALAR_UINT
                                     : DC_SCALAR_FLOAT;
}

dc_scalar dc_target_scalar(const dc_scene *scene, const dc_target *target) {
    size_t first = 0;
    while (first + 1 < DC_COUNT(target->colors) && target->colors[first].surface == DC_NO_SURFACE) {
        first++;
    }
    return dc_surface_scalar(scene, target->colors[first].surface);
}
