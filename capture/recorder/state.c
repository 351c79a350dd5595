#include "capture/recorder/state.h"

#include <stddef.h>

#define ALL_SAMPLES 15

typedef struct query {
    GLenum name;
    uint16_t offset;
    bool real;
} query;

/* clang-format off */
#define INTEGER(name, field) {GL_##name, offsetof(dc_event_state, field), false}
#define REAL(name, field) {GL_##name, offsetof(dc_event_state, field), true}
static const query queries[] = {
    REAL(VIEWPORT, viewport), REAL(DEPTH_RANGE, depth_range),
    INTEGER(SCISSOR_TEST, scissor_test), INTEGER(SCISSOR_BOX, scissor),
    INTEGER(CLIP_ORIGIN, clip_origin), INTEGER(CLIP_DEPTH_MODE, clip_depth_mode),
    INTEGER(DEPTH_CLAMP, depth_clamp),
    INTEGER(CLIP_DISTANCE0, clip_distances[0]), INTEGER(CLIP_DISTANCE1, clip_distances[1]),
    INTEGER(CLIP_DISTANCE2, clip_distances[2]), INTEGER(CLIP_DISTANCE3, clip_distances[3]),
    INTEGER(CLIP_DISTANCE4, clip_distances[4]), INTEGER(CLIP_DISTANCE5, clip_distances[5]),
    INTEGER(CLIP_DISTANCE6, clip_distances[6]), INTEGER(CLIP_DISTANCE7, clip_distances[7]),
    INTEGER(POLYGON_MODE, polygon_mode), INTEGER(POLYGON_OFFSET_FILL, polygon_offset[0]),
    INTEGER(POLYGON_OFFSET_LINE, polygon_offset[1]),
    INTEGER(POLYGON_OFFSET_POINT, polygon_offset[2]),
    REAL(POLYGON_OFFSET_FACTOR, offset_factor), REAL(POLYGON_OFFSET_UNITS, offset_units),
    REAL(POLYGON_OFFSET_CLAMP, offset_clamp),
    REAL(LINE_WIDTH, line_width), REAL(POINT_SIZE, point_size),
    INTEGER(PROGRAM_POINT_SIZE, program_point_size),
    INTEGER(POINT_SPRITE_COORD_ORIGIN, point_origin), INTEGER(PROVOKING_VERTEX, provoking_vertex),
    INTEGER(MULTISAMPLE, multisample), INTEGER(SAMPLE_ALPHA_TO_COVERAGE, alpha_to_coverage),
    INTEGER(SAMPLE_ALPHA_TO_ONE, alpha_to_one), INTEGER(STENCIL_TEST, stencil_test),
    INTEGER(FRAMEBUFFER_SRGB, encodes_srgb),
};

static const query compatibility_queries[] = {
    INTEGER(SHADE_MODEL, shade_model), INTEGER(VERTEX_PROGRAM_TWO_SIDE, two_sided_colors),
    INTEGER(CLAMP_VERTEX_COLOR, clamps_vertex_colors), INTEGER(ALPHA_TEST, alpha_test),
    INTEGER(ALPHA_TEST_FUNC, alpha_function), REAL(ALPHA_TEST_REF, alpha_reference),
};

/* What the reference does not do, and the primitives that it matters to. */
static const struct {
    GLenum name;
    uint32_t lacks;
    const char *reason; /* where it matters to all */
} switches[] = {
    {GL_SAMPLE_MASK, 0, NULL}, {GL_SAMPLE_COVERAGE, 0, NULL},
    {GL_COLOR_LOGIC_OP, 0, "it uses a logic operation"},
    {GL_SAMPLE_SHADING, 0, "it shades each sample"},
    {GL_DEPTH_BOUNDS_TEST_EXT, 0, "it uses the depth bounds test"},
    {GL_CONSERVATIVE_RASTERIZATION_NV, 0, "it is rasterized conservatively"},
    {GL_CONSERVATIVE_RASTERIZATION_INTEL, 0, "it is rasterized conservatively"},
    {GL_POINT_SMOOTH, DC_LACKS_POINTS, NULL},
    {GL_LINE_SMOOTH, DC_LACKS_LINES, NULL}, {GL_LINE_STIPPLE, DC_LACKS_LINES, NULL},
    {GL_POLYGON_SMOOTH, DC_LACKS_POLYGONS, NULL}, {GL_POLYGON_STIPPLE, DC_LACKS_POLYGONS, NULL},
};
/* clang-format on */

/* `first_row` is the place of these among all of this file's queries. */
static void ask(dc_context *context, const query *rows, size_t count, size_t first_row,
                dc_event_state *state) {
    dc_refused_queries *refused = &context->recorder->state_queries;
    for (size_t i = 0; i < count; i++) {
        void *place = (char *)state + rows[i].offset;
        if (!dc_query_wanted(context, refused, first_row + i)) {
            continue;
        }
        if (rows[i].real) {
            context->gl.GetFloatv(rows[i].name, place);
        } else {
            context->gl.GetIntegerv(rows[i].name, place);
        }
        dc_query_done(context, refused, first_row + i);
    }
}

/* Without state for each draw buffer, all have the first's. */
static void query_indexed(const dc_context *context, GLenum name, GLuint index, GLint *values) {
    context->gl.GetIntegerv(name, values);
    if (index && context->gl.version >= 30) {
        context->queries.GetIntegeri_v(name, index, values);
    }
}

uint32_t dc_query_color_mask(const dc_context *context, GLuint draw_buffer) {
    dc_event_blend blend = {0};
    query_indexed(context, GL_COLOR_WRITEMASK, draw_buffer, blend.write_mask);
    return dc_color_mask(&blend);
}

uint32_t dc_query_stencil_mask(const dc_context *context, GLenum name) {
    return (uint32_t)dc_gl_integer(&context->gl, name) & UINT8_MAX;
}

void dc_query_unclamped(const dc_context *context, GLenum name, void *color) {
    const bool clamps = context->gl.compatibility && context->gl.version >= 30;
    const GLint clamping = clamps ? dc_gl_integer(&context->gl, GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE;
    float values[4] = {0};
    if (clamping) {
        context->queries.ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    }
    context->gl.GetFloatv(name, values);
    if (clamping) {
        context->queries.ClampColor(GL_CLAMP_FRAGMENT_COLOR, (GLenum)clamping);
    }
    memcpy(color, values, sizeof values);
}

bool dc_query_compiles_list(const dc_context *context) {
    return context->gl.compatibility && context->open_scopes &&
           dc_gl_integer(&context->gl, GL_LIST_MODE) == GL_COMPILE;
}

static void query_blend(const dc_context *context, GLuint index, dc_event_blend *blend) {
    query_indexed(context, GL_COLOR_WRITEMASK, index, blend->write_mask);
    blend->enabled = index && context->gl.version >= (context->gl.es ? 32 : 30)
                         ? context->queries.IsEnabledi(GL_BLEND, index)
                         : context->gl.IsEnabled(GL_BLEND);
    if (blend->enabled) {
        query_indexed(context, GL_BLEND_EQUATION_RGB, index, &blend->equation[0]);
        query_indexed(context, GL_BLEND_EQUATION_ALPHA, index, &blend->equation[1]);
        query_indexed(context, GL_BLEND_SRC_RGB, index, &blend->source[0]);
        query_indexed(context, GL_BLEND_SRC_ALPHA, index, &blend->source[1]);
        query_indexed(context, GL_BLEND_DST_RGB, index, &blend->destination[0]);
        query_indexed(context, GL_BLEND_DST_ALPHA, index, &blend->destination[1]);
    }
}

static dc_event_stencil query_stencil(const dc_context *context, bool back) {
    const dc_gl *gl = &context->gl;
#define NAME(name) (back ? GL_STENCIL_BACK_##name : GL_STENCIL_##name)
    return (dc_event_stencil){
        dc_gl_integer(gl, NAME(FUNC)),
        dc_gl_integer(gl, NAME(REF)),
        (int32_t)dc_query_stencil_mask(context, NAME(VALUE_MASK)),
        (int32_t)dc_query_stencil_mask(context, NAME(WRITEMASK)),
        dc_gl_integer(gl, NAME(FAIL)),
        dc_gl_integer(gl, NAME(PASS_DEPTH_FAIL)),
        dc_gl_integer(gl, NAME(PASS_DEPTH_PASS)),
    };
#undef NAME
}

/* Which of four samples glSampleCoverage or glSampleMaski leaves. */
static int32_t sample_mask(const dc_context *context, GLenum name) {
    GLint mask = ALL_SAMPLES;
    if (name == GL_SAMPLE_MASK) {
        context->queries.GetIntegeri_v(GL_SAMPLE_MASK_VALUE, 0, &mask);
        return mask;
    }
    float share = 1;
    context->gl.GetFloatv(GL_SAMPLE_COVERAGE_VALUE, &share);
    mask = (1 << (int)(share * 4)) - 1;
    return dc_gl_integer(&context->gl, GL_SAMPLE_COVERAGE_INVERT) ? ~mask : mask;
}

static const char *query_switches(dc_context *context, dc_event_state *state) {
    dc_refused_queries *refused = &context->recorder->state_queries;
    const size_t first_row = DC_COUNT(queries) + DC_COUNT(compatibility_queries);
    const char *reason = NULL;
    for (size_t i = 0; i < DC_COUNT(switches); i++) {
        const GLenum name = switches[i].name;
        if (!dc_query_wanted(context, refused, first_row + i)) {
            continue;
        }
        const bool enabled = context->gl.IsEnabled(name);
        dc_query_done(context, refused, first_row + i);
        const bool idle = !enabled ||
                          (name == GL_SAMPLE_SHADING && !dc_gl_integer(&context->gl, GL_SAMPLES)) ||
                          (name == GL_COLOR_LOGIC_OP && !state->blend[0].enabled &&
                           dc_gl_integer(&context->gl, GL_LOGIC_OP_MODE) == GL_COPY);
        if (!idle && (name == GL_SAMPLE_MASK || name == GL_SAMPLE_COVERAGE)) {
            state->sample_mask &= sample_mask(context, name);
        } else if (!idle) {
            state->lacks |= switches[i].lacks;
            reason = reason ? reason : switches[i].reason;
        }
    }
    return reason;
}

/* Point sprites that replace gl_TexCoord. */
static bool replaces_coordinates(const dc_context *context) {
    if (!context->gl.IsEnabled(GL_POINT_SPRITE)) {
        return false;
    }
    const GLenum active = (GLenum)dc_gl_integer(&context->gl, GL_ACTIVE_TEXTURE);
    GLint replaces = 0;
    for (GLenum unit = 0; unit < DC_FIXED_ELEMENTS && !replaces; unit++) {
        context->gl.ActiveTexture(GL_TEXTURE0 + unit);
        context->queries.GetTexEnviv(GL_POINT_SPRITE, GL_COORD_REPLACE, &replaces);
    }
    context->gl.ActiveTexture(active);
    return replaces;
}

static bool clamps_floats(const dc_context *context, const dc_live_target *target) {
    bool floats = false;
    for (size_t i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
        floats |= target->colors[i].surface &&
                  target->colors[i].surface->format->kind == DC_CHANNEL_FLOAT;
    }
    return floats && dc_integer_or(context, GL_CLAMP_FRAGMENT_COLOR, GL_FALSE) == GL_TRUE;
}

static const char *query_compatibility(dc_context *context, const dc_live_target *target,
                                       dc_event_state *state) {
    ask(context, compatibility_queries, DC_COUNT(compatibility_queries), DC_COUNT(queries), state);
    for (uint32_t i = 0; i < DC_MAX_CLIP_DISTANCES; i++) {
        if (state->clip_distances[i]) {
            dc_query_clip_plane(context, i, state->clip_planes[i]);
        }
    }
    state->lacks |= replaces_coordinates(context) ? DC_LACKS_SPRITES : 0;
    if (clamps_floats(context, target)) {
        return "it clamps the colours of a float target";
    }
    return dc_gl_integer(&context->gl, GL_RENDER_MODE) == GL_RENDER
               ? NULL
               : "it is made in selection or feedback mode";
}

const char *dc_query_state(dc_context *context, const dc_live_target *target,
                           dc_event_state *state) {
    const bool es = context->gl.es;
    *state = (dc_event_state){.polygon_mode = {GL_FILL},
                              .point_size = 1,
                              .program_point_size = es,
                              .clamps_vertex_colors = context->gl.compatibility,
                              .multisample = true,
                              .sample_mask = ALL_SAMPLES,
                              .encodes_srgb = es};
    ask(context, queries, DC_COUNT(queries), 0, state);
    /* Core contexts may give one mode for both faces. */
    state->polygon_mode[1] = state->polygon_mode[state->polygon_mode[1] != 0];
    for (GLuint i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
        if (target->colors[i].surface) {
            query_blend(context, i, &state->blend[i]);
        }
    }
    dc_query_unclamped(context, GL_BLEND_COLOR, state->blend_color);
    for (int back = 0; back < 2 && state->stencil_test; back++) {
        state->stencil[back] = query_stencil(context, back);
    }
    const char *reason =
        context->gl.compatibility ? query_compatibility(context, target, state) : NULL;
    return reason ? reason : query_switches(context, state);
}
