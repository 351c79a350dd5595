/* What the program asked the driver about itself: it may draw another way for another answer. */
#include "capture/recorder/answers.h"

#include <stdio.h>

/* clang-format off */
#define ROW(name) {GL_##name, "GL_" #name}
static const struct {
    GLenum value;
    const char *name;
} questions[] = {
    ROW(EXTENSIONS), ROW(VENDOR), ROW(RENDERER), ROW(VERSION), ROW(SHADING_LANGUAGE_VERSION),
    ROW(MAJOR_VERSION), ROW(MINOR_VERSION), ROW(CONTEXT_PROFILE_MASK),
    ROW(MAX_TEXTURE_SIZE), ROW(MAX_3D_TEXTURE_SIZE), ROW(MAX_CUBE_MAP_TEXTURE_SIZE),
    ROW(MAX_RECTANGLE_TEXTURE_SIZE), ROW(MAX_ARRAY_TEXTURE_LAYERS), ROW(MAX_TEXTURE_BUFFER_SIZE),
    ROW(MAX_TEXTURE_MAX_ANISOTROPY), ROW(MAX_TEXTURE_LOD_BIAS), ROW(MAX_TEXTURE_UNITS),
    ROW(MAX_TEXTURE_IMAGE_UNITS), ROW(MAX_VERTEX_TEXTURE_IMAGE_UNITS),
    ROW(MAX_COMBINED_TEXTURE_IMAGE_UNITS), ROW(NUM_COMPRESSED_TEXTURE_FORMATS),
    ROW(MAX_RENDERBUFFER_SIZE), ROW(MAX_VIEWPORT_DIMS), ROW(MAX_DRAW_BUFFERS),
    ROW(MAX_COLOR_ATTACHMENTS), ROW(MAX_DUAL_SOURCE_DRAW_BUFFERS), ROW(MAX_SAMPLES),
    ROW(MAX_COLOR_TEXTURE_SAMPLES), ROW(MAX_DEPTH_TEXTURE_SAMPLES), ROW(MAX_INTEGER_SAMPLES),
    ROW(MAX_VERTEX_ATTRIBS), ROW(MAX_VERTEX_ATTRIB_STRIDE), ROW(MAX_ELEMENTS_VERTICES),
    ROW(MAX_ELEMENTS_INDICES), ROW(MAX_CLIP_DISTANCES), ROW(MAX_LIGHTS),
    ROW(MAX_VERTEX_UNIFORM_COMPONENTS), ROW(MAX_VERTEX_UNIFORM_VECTORS),
    ROW(MAX_FRAGMENT_UNIFORM_COMPONENTS), ROW(MAX_FRAGMENT_UNIFORM_VECTORS),
    ROW(MAX_VARYING_COMPONENTS), ROW(MAX_VARYING_VECTORS), ROW(MAX_VERTEX_OUTPUT_COMPONENTS),
    ROW(MAX_UNIFORM_BLOCK_SIZE), ROW(MAX_UNIFORM_BUFFER_BINDINGS), ROW(MAX_VERTEX_UNIFORM_BLOCKS),
    ROW(MAX_FRAGMENT_UNIFORM_BLOCKS), ROW(UNIFORM_BUFFER_OFFSET_ALIGNMENT),
    ROW(MAX_SHADER_STORAGE_BLOCK_SIZE), ROW(MAX_VERTEX_SHADER_STORAGE_BLOCKS),
    ROW(SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT), ROW(MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
    ROW(ALIASED_LINE_WIDTH_RANGE), ROW(ALIASED_POINT_SIZE_RANGE), ROW(POINT_SIZE_RANGE),
    ROW(SUBPIXEL_BITS), ROW(NUM_PROGRAM_BINARY_FORMATS),
};
/* clang-format on */
#define STRING_QUESTIONS 5U

_Static_assert(DC_COUNT(questions) <= 64, "each has a bit in the recorder");

/* DC_COUNT(questions) if it is none of them. */
static size_t question_of(const dc_hooked_call *call) {
    size_t row = 0;
    while (row < DC_COUNT(questions) && questions[row].value != (GLenum)call->arguments[0]) {
        row++;
    }
    return row;
}

bool dc_question_is_new(const dc_hooked_call *call) {
    const size_t row = question_of(call);
    const dc_recorder *recorder = call->context->recorder;
    return row < DC_COUNT(questions) && !(recorder && recorder->answered >> row & 1);
}

static void send_answer(const char *name, int length, const char *value) {
    char line[512];
    snprintf(line, sizeof line, "%.*s=%s", length, name, value ? value : "");
    dc_send_event(DC_EVENT_ANSWER, line, strlen(line), NULL, 0);
}

static void send_extensions(const dc_gl *gl) {
    const char *list = gl->version < 30 ? (const char *)gl->GetString(GL_EXTENSIONS) : NULL;
    for (; list && *(list += strspn(list, " ")); list += strcspn(list, " ")) {
        send_answer(list, (int)strcspn(list, " "), "yes");
    }
    for (GLint i = gl->version < 30 ? 0 : dc_gl_integer(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
        send_answer((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), -1, "yes");
    }
}

void dc_record_answer(dc_hooked_call *call) {
    const dc_gl *gl = &call->context->gl;
    const size_t row = question_of(call);
    call->context->recorder->answered |= UINT64_C(1) << row;
    if (row == 0) {
        send_extensions(gl);
    } else if (row < STRING_QUESTIONS) {
        send_answer(questions[row].name, -1, (const char *)gl->GetString(questions[row].value));
    } else {
        GLint values[2] = {0, -1};
        char text[32];
        gl->GetIntegerv(questions[row].value, values);
        snprintf(text, sizeof text, values[1] < 0 ? "%d" : "%d %d", values[0], values[1]);
        send_answer(questions[row].name, -1, text);
    }
}
