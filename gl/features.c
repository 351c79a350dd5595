/* Which features a context has, and the function table that follows from them. */
#include "gl/functions.h"

#include "base/memory.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NEVER = 1000,
    MOST_EXTENSIONS = 3
};

typedef struct extension {
    const char *name;
    const char *suffix; /* of its functions */
} extension;

/* The first desktop and ES versions that have each feature, and the extensions that add it. */
static const struct {
    const char *name;
    int desktop, es;
    extension extensions[MOST_EXTENSIONS];
} FEATURES[DC_GL_FEATURE_COUNT] = {
    /* clang-format off */
    [DC_GL_BASIC] = {"OpenGL 2.0", 20, 20, {{0}}},
    [DC_GL_FRAMEBUFFER] = {"framebuffer objects", 30, 20,
        {{"GL_ARB_framebuffer_object", ""}, {"GL_EXT_framebuffer_object", "EXT"}}},
    [DC_GL_DEPTH_24] = {"24-bit depth", 14, 30, {{"GL_OES_depth24", ""}}},
    [DC_GL_PRECISION_QUERY] = {"shader precision queries", 41, 20,
        {{"GL_ARB_ES2_compatibility", ""}}},
    [DC_GL_ANY_TEXTURE_SIZE] = {"repeat and mipmaps on textures of any size", 20, 30,
        {{"GL_OES_texture_npot", ""}}},
    [DC_GL_VERTEX_ARRAY] = {"vertex array objects", 30, 30,
        {{"GL_ARB_vertex_array_object", ""}, {"GL_OES_vertex_array_object", "OES"}}},
    [DC_GL_INSTANCED_ARRAYS] = {"instanced arrays", 33, 30,
        {{"GL_ARB_instanced_arrays", "ARB"}, {"GL_EXT_instanced_arrays", "EXT"},
         {"GL_ANGLE_instanced_arrays", "ANGLE"}}},
    [DC_GL_BASE_VERTEX] = {"base vertex", 32, 32,
        {{"GL_ARB_draw_elements_base_vertex", ""}, {"GL_OES_draw_elements_base_vertex", "OES"},
         {"GL_EXT_draw_elements_base_vertex", "EXT"}}},
    [DC_GL_BASE_INSTANCE] = {"base instance", 42, NEVER,
        {{"GL_ARB_base_instance", ""}, {"GL_EXT_base_instance", "EXT"}}},
    [DC_GL_DRAW_RANGE] = {"glDrawRangeElements", 12, 30, {{0}}},
    [DC_GL_MULTI_DRAW] = {"multi-draw", 14, NEVER, {{"GL_EXT_multi_draw_arrays", "EXT"}}},
    [DC_GL_MULTI_DRAW_BASE_VERTEX] = {"multi-draw with base vertex", 32, NEVER,
        {{"GL_ARB_draw_elements_base_vertex", ""}}},
    [DC_GL_INDIRECT] = {"indirect draws", 40, 31, {{"GL_ARB_draw_indirect", ""}}},
    [DC_GL_MULTI_INDIRECT] = {"multi-draw-indirect", 43, NEVER,
        {{"GL_ARB_multi_draw_indirect", ""}, {"GL_EXT_multi_draw_indirect", "EXT"}}},
    [DC_GL_INDIRECT_COUNT] = {"indirect draw counts", 46, NEVER,
        {{"GL_ARB_indirect_parameters", "ARB"}}},
    [DC_GL_DRAW_PARAMETERS] = {"shader draw parameters", 46, NEVER,
        {{"GL_ARB_shader_draw_parameters", ""}}},
    [DC_GL_INDEX_32] = {"32-bit indices", 11, 30, {{"GL_OES_element_index_uint", ""}}},
    [DC_GL_RESTART_INDEX] = {"a chosen restart index", 31, NEVER, {{0}}},
    [DC_GL_RESTART_FIXED_INDEX] = {"the fixed restart index", 43, 30,
        {{"GL_ARB_ES3_compatibility", ""}}},
    [DC_GL_ATTRIBUTE_BINDING] = {"separate attribute bindings", 43, 31,
        {{"GL_ARB_vertex_attrib_binding", ""}}},
    [DC_GL_INTEGER_ATTRIBUTES] = {"integer shader inputs", 30, 30, {{0}}},
    [DC_GL_TYPE_INT] = {"32-bit integer attributes", 20, 30, {{0}}},
    [DC_GL_TYPE_HALF] = {"half-float attributes", 30, 30, {{"GL_ARB_half_float_vertex", ""}}},
    [DC_GL_TYPE_DOUBLE] = {"double attributes", 20, NEVER, {{0}}},
    [DC_GL_TYPE_FIXED] = {"fixed-point attributes", 41, 20, {{"GL_ARB_ES2_compatibility", ""}}},
    [DC_GL_TYPE_2_10_10_10] = {"2_10_10_10 attributes", 33, 30,
        {{"GL_ARB_vertex_type_2_10_10_10_rev", ""}}},
    [DC_GL_TYPE_10F_11F_11F] = {"10F_11F_11F attributes", 44, NEVER,
        {{"GL_ARB_vertex_type_10f_11f_11f_rev", ""}}},
    [DC_GL_BGRA_ATTRIBUTES] = {"BGRA attributes", 32, NEVER, {{"GL_ARB_vertex_array_bgra", ""}}},
    [DC_GL_MAP_RANGE] = {"glMapBufferRange", 30, 30, {{"GL_ARB_map_buffer_range", ""}}},
    [DC_GL_COPY_BUFFER] = {"glCopyBufferSubData", 31, 30, {{"GL_ARB_copy_buffer", ""}}},
    [DC_GL_BUFFER_STORAGE] = {"immutable buffer storage", 44, NEVER,
        {{"GL_ARB_buffer_storage", ""}, {"GL_EXT_buffer_storage", "EXT"}}},
    [DC_GL_UNIFORM_BLOCK] = {"uniform blocks", 31, 30, {{"GL_ARB_uniform_buffer_object", ""}}},
    [DC_GL_TEXTURE_BUFFER] = {"buffer textures", 31, 32,
        {{"GL_OES_texture_buffer", "OES"}, {"GL_EXT_texture_buffer", "EXT"}}},
    [DC_GL_STORAGE_BUFFER] = {"shader storage buffers", 43, 31,
        {{"GL_ARB_shader_storage_buffer_object", ""}}},
    [DC_GL_TEXTURE_BUFFER_RANGE] = {"glTexBufferRange", 43, 32,
        {{"GL_ARB_texture_buffer_range", ""}}},
    [DC_GL_ADJACENCY] = {"primitives with adjacency", 32, 32, {{0}}},
    [DC_GL_DOUBLE_INPUTS] = {"double shader inputs", 41, NEVER, {{0}}},
    [DC_GL_MULTI_BIND] = {"glBindVertexBuffers", 44, NEVER, {{"GL_ARB_multi_bind", ""}}},
    [DC_GL_DIRECT_STATE] = {"direct state access", 45, NEVER,
        {{"GL_ARB_direct_state_access", ""}}},
    [DC_GL_ARB_PROGRAMS] = {"ARB vertex and fragment programs", NEVER, NEVER,
        {{"GL_ARB_vertex_program", ""}}},
    [DC_GL_FIXED_FUNCTION] = {"the fixed-function pipeline", 10, NEVER, {{0}}},
    /* clang-format on */
};

static const struct {
    const char *name;
    uint16_t offset;
    uint8_t feature;
} FUNCTIONS[] = {
#define ROW(feature, name) {"gl" #name, offsetof(dc_gl, name), DC_GL_##feature},
    DC_GL_FUNCTION_LIST(ROW)
#undef ROW
};

bool dc_lists_word(const char *list, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

bool dc_gl_has_extension(const dc_gl *gl, const char *name) {
    if (gl->es || gl->version < 30) {
        return dc_lists_word((const char *)gl->GetString(GL_EXTENSIONS), name);
    }
    const GLint count = dc_gl_integer(gl, GL_NUM_EXTENSIONS);
    for (GLint i = 0; i < count; i++) {
        if (dc_lists_word((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), name)) {
            return true;
        }
    }
    return false;
}

static bool in_version(const dc_gl *gl, dc_gl_feature feature) {
    return gl->version >= (gl->es ? FEATURES[feature].es : FEATURES[feature].desktop);
}

static const extension *providing_extension(const dc_gl *gl, dc_gl_feature feature) {
    const extension *extensions = FEATURES[feature].extensions;
    for (int i = 0; !in_version(gl, feature) && i < MOST_EXTENSIONS && extensions[i].name; i++) {
        if (dc_gl_has_extension(gl, extensions[i].name)) {
            return &extensions[i];
        }
    }
    return NULL;
}

const char *dc_gl_feature_extension(const dc_gl *gl, dc_gl_feature feature) {
    const extension *provider = providing_extension(gl, feature);
    return provider ? provider->name : NULL;
}

bool dc_gl_require(const dc_gl *gl, uint64_t features, dc_error *error) {
    const uint64_t missing = features & ~gl->features;
    return !missing ||
           dc_fail(error, "the driver lacks %s", FEATURES[__builtin_ctzll(missing)].name);
}

static void load_feature(dc_gl *gl, dc_gl_feature feature, const char *suffix, dc_gl_lookup *lookup,
                         void *user) {
    gl->features |= DC_GL_BIT(feature);
    for (size_t i = 0; i < DC_COUNT(FUNCTIONS); i++) {
        if (FUNCTIONS[i].feature == feature) {
            char name[80];
            snprintf(name, sizeof name, "%s%s", FUNCTIONS[i].name, suffix);
            const dc_gl_proc function = lookup(user, name);
            memcpy((char *)gl + FUNCTIONS[i].offset, &function, sizeof function);
        }
    }
}

/* "4.5 (Core Profile) Mesa 22.3.6", or "OpenGL ES 3.2 ...". */
static void read_version(dc_gl *gl, const char *text, int highest_version) {
    gl->es = strncmp(text, "OpenGL ES", strlen("OpenGL ES")) == 0;
    char *point;
    const long major = strtol(text + strcspn(text, "0123456789"), &point, 10);
    const long minor = *point == '.' ? strtol(point + 1, NULL, 10) : 0;
    gl->version = (int)(major * 10 + minor);
    if (highest_version) {
        gl->version = DC_MIN(gl->version, highest_version);
    }
}

static bool has_fixed_function(const dc_gl *gl) {
    if (gl->es || gl->version < 30) {
        return !gl->es;
    }
    if (dc_gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) {
        return false;
    }
    if (gl->version < 32) {
        return gl->version == 30 || dc_gl_has_extension(gl, "GL_ARB_compatibility");
    }
    return !(dc_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
}

static bool meets_conditions(const dc_gl *gl, dc_gl_feature feature) {
    switch (feature) {
    case DC_GL_FIXED_FUNCTION:
        return gl->compatibility;
    case DC_GL_ARB_PROGRAMS:
        return gl->compatibility && dc_gl_has_extension(gl, "GL_ARB_fragment_program");
    default:
        return true;
    }
}

bool dc_gl_load(dc_gl *gl, dc_gl_lookup *lookup, void *user, int highest_version, dc_error *error) {
    *gl = (dc_gl){0};
    load_feature(gl, DC_GL_BASIC, "", lookup, user);
    const char *version = gl->GetString ? (const char *)gl->GetString(GL_VERSION) : NULL;
    if (!version) {
        return dc_fail(error, "no GL context is current");
    }
    read_version(gl, version, highest_version);
    if (!in_version(gl, DC_GL_BASIC)) {
        return dc_fail(error, "the context is %s, and version 2.0 is the least", version);
    }
    gl->compatibility = has_fixed_function(gl);
    for (dc_gl_feature feature = DC_GL_BASIC + 1; feature < DC_GL_FEATURE_COUNT; feature++) {
        const extension *provider = providing_extension(gl, feature);
        if ((provider || in_version(gl, feature)) && meets_conditions(gl, feature)) {
            load_feature(gl, feature, provider ? provider->suffix : "", lookup, user);
        }
    }
    return true;
}
