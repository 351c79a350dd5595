#include "capture/reader/shader.h"

#include "base/memory.h"

#include <stdio.h>

/* GL promises about 1 part in 10^5 of each operation, and a position takes several. Sines and the
 * like may be off by 2^-11 absolutely, on terms smaller than the position. mediump has 10 bits. */
#define PLAIN_PRECISION 0x1p-14
#define TRANSCENDENTAL_PRECISION 0x1p-12
#define MEDIUM_PRECISION 0x1p-8

#define MOST_NAMES 512U

/* The names that gl_Position may depend on. If it overflows, any may. */
typedef struct name_set {
    dc_token names[MOST_NAMES];
    size_t count;
} name_set;

static bool contains(const name_set *set, dc_token name) {
    for (size_t i = 0; i < set->count; i++) {
        if (dc_token_equal(set->names[i], name)) {
            return true;
        }
    }
    return set->count == MOST_NAMES;
}

static void add_names(name_set *set, const dc_glsl *glsl, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const dc_token token = dc_glsl_at(glsl, i);
        if (dc_token_is_name(token) && !dc_glsl_is(glsl, i - 1, ".") && !contains(set, token)) {
            set->names[set->count++] = token;
        }
    }
}

static size_t statement_end(const dc_glsl *glsl, size_t index, bool in_macro) {
    while (index < glsl->count && !dc_glsl_is(glsl, index, ";") &&
           !(in_macro && dc_glsl_is(glsl, index, "# define"))) {
        index++;
    }
    return index;
}

/* Adds what the name at `index` gets there: a value, a macro's text or a function's body. */
static size_t add_definition(name_set *set, const dc_glsl *glsl, size_t index) {
    if (dc_glsl_is(glsl, index - 2, "define")) {
        /* Another name for it, by which it may be assigned. */
        add_names(set, glsl, index - 1, index);
        return index;
    }
    const bool is_macro = dc_glsl_is(glsl, index - 1, "define");
    size_t first = is_macro ? index + 1 : dc_glsl_assigned_value(glsl, index);
    size_t end = first ? statement_end(glsl, first, is_macro) : index;
    if (!first && dc_glsl_is(glsl, index + 1, "(")) {
        first = dc_glsl_partner(glsl, index + 1) + 1;
        end = dc_glsl_is(glsl, first, "{") ? dc_glsl_partner(glsl, first) : index;
    }
    add_names(set, glsl, first ? first : end, end);
    return end;
}

static void trace_position(name_set *set, const dc_glsl *glsl) {
    set->names[set->count++] = dc_token_of("gl_Position");
    for (size_t next = 0; next < set->count && set->count < MOST_NAMES; next++) {
        for (size_t i = 0; i < glsl->count; i++) {
            if (dc_token_equal(glsl->tokens[i], set->names[next])) {
                i = add_definition(set, glsl, i);
            }
        }
    }
}

static double precision_of(const dc_glsl *glsl, const name_set *moving) {
    static const char *const transcendental[] = {
        "sin",  "cos", "tan",  "asin",    "acos",       "atan",      "pow",         "exp",
        "exp2", "log", "log2", "texture", "textureLod", "texture2D", "texture2DLod"};
    for (size_t i = 0; i < glsl->count; i++) {
        if ((dc_glsl_is(glsl, i, "mediump") || dc_glsl_is(glsl, i, "lowp")) &&
            !dc_glsl_is(glsl, i - 1, "define") &&
            (dc_glsl_is(glsl, i + 1, "float ;") || contains(moving, dc_glsl_at(glsl, i + 2)))) {
            return MEDIUM_PRECISION;
        }
    }
    for (size_t i = 0; i < DC_COUNT(transcendental); i++) {
        if (contains(moving, dc_token_of(transcendental[i]))) {
            return TRANSCENDENTAL_PRECISION;
        }
    }
    return PLAIN_PRECISION;
}

static void study_name(dc_shader *shader, uint32_t column) {
    /* The first that matches counts: "vertexColor" is a colour. */
    static const struct {
        const char *word;
        dc_slot slot;
    } words[] = {
        {"col", DC_SLOT_COLOR},     {"tint", DC_SLOT_COLOR},   {"rgb", DC_SLOT_COLOR},
        {"norm", DC_SLOT_NORMAL},   {"nrm", DC_SLOT_NORMAL},   {"uv", DC_SLOT_UV},
        {"texc", DC_SLOT_UV},       {"tex_c", DC_SLOT_UV},     {"pos", DC_SLOT_POSITION},
        {"vert", DC_SLOT_POSITION}, {"vtx", DC_SLOT_POSITION}, {"corner", DC_SLOT_POSITION}};
    static const char *const instance_words[] = {"inst", "offset", "rect", "cent", "scale"};
    const char *name = shader->record.columns[column].name;
    shader->named_as[column] = DC_SLOT_COUNT;
    for (size_t i = DC_COUNT(words); i-- > 0;) {
        shader->named_as[column] =
            strcasestr(name, words[i].word) ? words[i].slot : shader->named_as[column];
    }
    shader->named_per_instance[column] = !strncmp(name, "i_", 2);
    for (size_t i = 0; i < DC_COUNT(instance_words); i++) {
        shader->named_per_instance[column] |= strcasestr(name, instance_words[i]) != NULL;
    }
}

static void study_inputs(dc_shader *shader, const dc_glsl *glsl, const name_set *moving) {
    const dc_record_program *record = &shader->record;
    bool any = false;
    for (uint32_t i = 0; i < record->column_count; i++) {
        const char *name = record->columns[i].name;
        const dc_token token = {name, strcspn(name, "[")};
        shader->moves_position[i] = contains(moving, token) || !strcmp(name, "gl_Vertex");
        any |= shader->moves_position[i];
        study_name(shader, i);
        for (size_t at = 0; at < glsl->count; at++) {
            shader->is_point[i] |=
                dc_token_equal(glsl->tokens[at], token) && dc_glsl_is(glsl, at - 2, "vec4 (");
        }
    }
    for (uint32_t i = 0; i < record->column_count && !any && !shader->reads_vertex_id; i++) {
        shader->moves_position[i] = true;
    }
}

static bool is_vec4(const dc_record_column *column) {
    return column->components == 4 && column->column_count == 1 && !column->integer;
}

static bool find_vec4(const dc_shader *shader, dc_token name, uint32_t *index) {
    for (*index = 0; *index < shader->record.column_count; ++*index) {
        const dc_record_column *column = &shader->record.columns[*index];
        if (is_vec4(column) && dc_token_equal(dc_token_of(column->name), name)) {
            return true;
        }
    }
    return false;
}

/* mat4(a, b, c, d) */
static bool find_constructed(const dc_shader *shader, const dc_glsl *glsl,
                             dc_instance_matrix *matrix) {
    enum {
        CLOSING_BRACKET = 9
    };
    for (size_t i = 0; i < glsl->count; i++) {
        bool found = dc_glsl_is(glsl, i, "mat4 (") && dc_glsl_is(glsl, i + CLOSING_BRACKET, ")");
        for (size_t column = 0; column < 4 && found; column++) {
            found = find_vec4(shader, glsl->tokens[i + 2 + 2 * column], &matrix->columns[column]);
        }
        if (found && shader->moves_position[matrix->columns[0]]) {
            matrix->use = dc_matrix_use_at(glsl, i, i + CLOSING_BRACKET);
            return true;
        }
    }
    return false;
}

/* m[0] = a; m[1] = b; m[2] = c; m[3] = d; */
static bool find_assembled(const dc_shader *shader, const dc_glsl *glsl,
                           dc_instance_matrix *matrix) {
    static const char *const subscripts[] = {"[ 0 ] =", "[ 1 ] =", "[ 2 ] =", "[ 3 ] ="};
    enum {
        VALUE = 5,
        STATEMENT = 7
    };
    for (size_t i = 0; i < glsl->count; i++) {
        bool found = true;
        for (size_t column = 0; column < 4 && found; column++) {
            const size_t at = i + column * STATEMENT;
            found = dc_glsl_is(glsl, at + 1, subscripts[column]) &&
                    find_vec4(shader, dc_glsl_at(glsl, at + VALUE), &matrix->columns[column]);
        }
        if (found && shader->moves_position[matrix->columns[0]]) {
            char name[DC_RECORD_NAME];
            snprintf(name, sizeof name, "%.*s", (int)glsl->tokens[i].length, glsl->tokens[i].text);
            matrix->use = dc_matrix_use_of(glsl, name, false);
            return true;
        }
    }
    return false;
}

static bool find_declared(const dc_shader *shader, const dc_glsl *glsl,
                          dc_instance_matrix *matrix) {
    const dc_record_program *record = &shader->record;
    for (uint32_t i = 0; i + 4 <= record->column_count; i++) {
        const dc_record_column *column = &record->columns[i];
        if (column->column == 0 && column->column_count == 4 && column->components == 4 &&
            shader->moves_position[i]) {
            *matrix = (dc_instance_matrix){.columns = {i, i + 1, i + 2, i + 3},
                                           .use = dc_matrix_use_of(glsl, column->name, false)};
            return true;
        }
    }
    return false;
}

bool dc_shader_study(dc_shader *shader, const char *source, dc_error *error) {
    dc_glsl glsl;
    if (!dc_glsl_read(&glsl, source, error)) {
        return false;
    }
    name_set moving = {0};
    trace_position(&moving, &glsl);
    shader->has_source = glsl.count > 0;
    shader->reads_instance_id = !shader->has_source || shader->record.later_stages ||
                                contains(&moving, dc_token_of("gl_InstanceID")) ||
                                contains(&moving, dc_token_of("gl_InstanceIDARB")) ||
                                contains(&moving, dc_token_of("gl_InstanceIDEXT"));
    shader->reads_vertex_id = dc_glsl_mentions(&glsl, "gl_VertexID");
    shader->precision = precision_of(&glsl, &moving);
    study_inputs(shader, &glsl, &moving);
    dc_instance_matrix *matrix = &shader->matrix;
    matrix->present = find_declared(shader, &glsl, matrix) ||
                      find_constructed(shader, &glsl, matrix) ||
                      find_assembled(shader, &glsl, matrix);
    for (uint32_t i = 0; i < shader->record.store_count; i++) {
        const dc_record_store *store = &shader->record.stores[i];
        if (store->per_instance && store->matrix != DC_NO_MATRIX) {
            shader->store_uses[i] = dc_matrix_use_of(&glsl, store->matrix_name,
                                                     !strcmp(store->matrix_name, store->array));
        }
    }
    dc_glsl_free(&glsl);
    return true;
}
