#include "capture/save/built_ins.h"

#include "base/matrix.h"

#include <math.h>
#include <stdlib.h>

/* "gl_LightSource[2].position" is the variable "LightSource", 2, and the member "position". */
typedef struct reference {
    char variable[64];
    const char *member;
    uint32_t index;
} reference;

typedef struct named_value {
    const char *name;
    const float *value;
    size_t count;
} named_value;

static bool pick(const named_value *values, size_t count, const char *name, float *result) {
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(values[i].name, name)) {
            memcpy(result, values[i].value, values[i].count * sizeof *result);
            return true;
        }
    }
    return false;
}
#define PICK(values, name, result) pick(values, DC_COUNT(values), name, result)

/* What follows `start` in the text; NULL if it does not start so. */
static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) ? NULL : text + strlen(start);
}

static double cofactor(const dc_mat4 *matrix, int column, int row) {
    double rest[3][3], cross[3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            rest[i][j] = matrix->m[4 * (i + (i >= column)) + j + (j >= row)];
        }
    }
    dc_cross(rest[1], rest[2], cross);
    return ((column + row) % 2 ? -1 : 1) * dc_dot(rest[0], cross);
}

/* The identity, where GL leaves it undefined. */
static dc_mat4 invert(const dc_mat4 *matrix) {
    double determinant = 0;
    for (int row = 0; row < 4; row++) {
        determinant += matrix->m[row] * cofactor(matrix, 0, row);
    }
    dc_mat4 inverse = dc_mat4_identity();
    for (int i = 0; i < 16 && determinant != 0; i++) {
        inverse.m[i] = (float)(cofactor(matrix, i % 4, i / 4) / determinant);
    }
    return inverse;
}

static dc_mat4 matrix_of(const float values[16]) {
    dc_mat4 matrix;
    memcpy(matrix.m, values, sizeof matrix.m);
    return matrix;
}

static bool find_matrix(const dc_event_fixed *fixed, const reference *name, float result[16]) {
    const dc_mat4 modelview = matrix_of(fixed->modelview),
                  projection = matrix_of(fixed->projection);
    dc_mat4 matrix;
    const char *form;
    if ((form = after(name->variable, "ModelViewMatrix"))) {
        matrix = modelview;
    } else if ((form = after(name->variable, "ProjectionMatrix"))) {
        matrix = projection;
    } else if ((form = after(name->variable, "ModelViewProjectionMatrix"))) {
        matrix = dc_mat4_multiply(&projection, &modelview);
    } else if ((form = after(name->variable, "TextureMatrix"))) {
        matrix = matrix_of(fixed->textures[name->index].matrix);
    } else {
        return false;
    }
    matrix = strstr(form, "Inverse") ? invert(&matrix) : matrix;
    matrix = strstr(form, "Transpose") ? dc_mat4_transpose(&matrix) : matrix;
    memcpy(result, matrix.m, sizeof matrix.m);
    return true;
}

static bool find_normal_matrix(const dc_event_fixed *fixed, const reference *name,
                               float result[9]) {
    if (!after(name->variable, "Normal")) {
        return false;
    }
    const dc_mat4 modelview = matrix_of(fixed->modelview), inverse = invert(&modelview);
    for (int i = 0; i < 9; i++) {
        result[i] = inverse.m[4 * (i % 3) + i / 3];
    }
    if (!strcmp(name->variable, "NormalScale")) {
        const double row[3] = {inverse.m[2], inverse.m[6], inverse.m[10]};
        result[0] = (float)(1 / sqrt(dc_dot(row, row)));
    }
    return true;
}

static void normalize(double vector[3]) {
    const double length = sqrt(dc_dot(vector, vector));
    for (int i = 0; i < 3 && length > 0; i++) {
        vector[i] /= length;
    }
}

static bool find_light(const struct dc_fixed_light *light, const char *member, float result[4]) {
    /* Between the light's direction and that of an eye which is far away. */
    double half[3] = {light->position[0], light->position[1], light->position[2]}, sine, cosine;
    normalize(half);
    half[2] += 1;
    normalize(half);
    dc_sin_cos_degrees(fabsf(light->spot_cutoff) <= 180 ? light->spot_cutoff : 180, &sine, &cosine);
    const named_value values[] = {
        {"ambient", light->colors[0], 4},
        {"diffuse", light->colors[1], 4},
        {"specular", light->colors[2], 4},
        {"position", light->position, 4},
        {"halfVector", (float[]){(float)half[0], (float)half[1], (float)half[2], 1}, 4},
        {"spotDirection", light->spot_direction, 3},
        {"spotExponent", &light->spot_exponent, 1},
        {"spotCutoff", &light->spot_cutoff, 1},
        {"spotCosCutoff", &(float){(float)cosine}, 1},
        {"constantAttenuation", &light->attenuation[0], 1},
        {"linearAttenuation", &light->attenuation[1], 1},
        {"quadraticAttenuation", &light->attenuation[2], 1},
    };
    return PICK(values, member, result);
}

/* The variables that start with "Front" or "Back". */
static bool find_side(const dc_event_fixed *fixed, const reference *name, float result[4]) {
    const char *back = after(name->variable, "Back");
    const char *variable = back ? back : after(name->variable, "Front");
    if (!variable) {
        return false;
    }
    const struct dc_fixed_material *material = &fixed->materials[back != NULL];
    const bool lit = !strcmp(variable, "LightProduct");
    float colors[3][4], scene[4];
    for (int i = 0; i < 4; i++) {
        for (int kind = 0; kind < 3; kind++) {
            colors[kind][i] = material->colors[kind][i] *
                              (lit && i < 3 ? fixed->lights[name->index].colors[kind][i] : 1);
        }
        scene[i] = i < 3 ? material->emission[i] + material->colors[0][i] * fixed->ambient[i]
                         : material->colors[1][3];
    }
    const named_value values[] = {
        {"ambient", colors[0], 4},
        {"diffuse", colors[1], 4},
        {"specular", colors[2], 4},
        {"emission", material->emission, 4},
        {"shininess", &material->shininess, 1},
        {"sceneColor", scene, 4},
    };
    return PICK(values, name->member, result);
}

static bool find_other(const dc_recorded_call *call, const reference *name, float result[4]) {
    const dc_event_fixed *fixed = call->fixed;
    const struct dc_fixed_texture *texture = &fixed->textures[name->index];
    const float range = fixed->fog_end - fixed->fog_start;
    const named_value values[] = {
        {"ClipPlane", fixed->clip_planes[name->index], 4},
        {"TextureEnvColor", texture->color, 4},
        {"EyePlaneS", texture->eye_planes[0], 4},
        {"EyePlaneT", texture->eye_planes[1], 4},
        {"EyePlaneR", texture->eye_planes[2], 4},
        {"EyePlaneQ", texture->eye_planes[3], 4},
        {"ObjectPlaneS", texture->object_planes[0], 4},
        {"ObjectPlaneT", texture->object_planes[1], 4},
        {"ObjectPlaneR", texture->object_planes[2], 4},
        {"ObjectPlaneQ", texture->object_planes[3], 4},
        {"LightModel", fixed->ambient, 4},
        /* The members of gl_Fog and gl_Point. */
        {"color", fixed->fog_color, 4},
        {"density", &fixed->fog_density, 1},
        {"start", &fixed->fog_start, 1},
        {"end", &fixed->fog_end, 1},
        {"scale", &(float){range != 0 ? 1 / range : 1}, 1},
        {"size", &call->state.point_size, 1},
        {"sizeMin", &fixed->point_size_range[0], 1},
        {"sizeMax", &fixed->point_size_range[1], 1},
        {"fadeThresholdSize", &fixed->point_fade_size, 1},
        {"distanceConstantAttenuation", &fixed->point_attenuation[0], 1},
        {"distanceLinearAttenuation", &fixed->point_attenuation[1], 1},
        {"distanceQuadraticAttenuation", &fixed->point_attenuation[2], 1},
    };
    return PICK(values, name->variable, result) || PICK(values, name->member, result);
}

static bool find_value(const dc_recorded_call *call, const reference *name, float result[16]) {
    const float *depths = call->state.depth_range;
    const named_value range[] = {{"near", &depths[0], 1},
                                 {"far", &depths[1], 1},
                                 {"diff", &(float){depths[1] - depths[0]}, 1}};
    if (!strcmp(name->variable, "DepthRange")) {
        return PICK(range, name->member, result);
    }
    const dc_event_fixed *fixed = call->fixed;
    if (!fixed || name->index >= DC_FIXED_ELEMENTS) {
        return false;
    }
    if (!strcmp(name->variable, "LightSource")) {
        return find_light(&fixed->lights[name->index], name->member, result);
    }
    return find_matrix(fixed, name, result) || find_normal_matrix(fixed, name, result) ||
           find_side(fixed, name, result) || find_other(call, name, result);
}

void dc_built_in_uniform(const dc_recorded_call *call, const dc_shader_variable *uniform,
                         uint32_t *words) {
    const char *text = uniform->name + strlen("gl_"), *dot = strchr(text, '.');
    const size_t length = strcspn(text, "[.");
    reference name = {.member = dot ? dot + 1 : "",
                      .index =
                          text[length] == '[' ? (uint32_t)strtoul(text + length + 1, NULL, 10) : 0};
    snprintf(name.variable, sizeof name.variable, "%.*s", (int)length, text);
    const size_t size = (size_t)uniform->rows * uniform->columns;
    for (uint32_t i = 0; i < uniform->length; i++, name.index++) {
        float value[16] = {0};
        if (find_value(call, &name, value)) {
            memcpy(words + i * size, value, size * sizeof *words);
        }
    }
}
