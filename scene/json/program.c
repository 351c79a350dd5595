/* Programs: their shaders, and the names of their variables. */
#include "scene/json/program.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/json/names.h"
#include "scene/roles.h"
#include "scene/shader_text.h"
#include "scene/validate_passes.h"
#include "shader/ir.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LISTED 4096

static const char *read_shader_file(dc_json_reader *reader, const dc_json *at) {
    const char *name = json_string_value(at->value);
    dc_bytes file;
    if (!dc_source_read(reader->source, name, false, &file) ||
        !dc_scene_keep(reader->scene, file.data, free, reader->error)) {
        dc_json_locate(at, NULL);
        return NULL;
    }
    const char *text = (const char *)file.data;
    if (strlen(text) < file.size) {
        (void)dc_json_fail(at, NULL, "%s is UTF-16, or is not text: save it as UTF-8", name);
        return NULL;
    }
    static const char MARK[] = "\xef\xbb\xbf";
    return strncmp(text, MARK, strlen(MARK)) ? text : text + strlen(MARK);
}

static const char *join_lines(dc_json_reader *reader, const dc_json *lines) {
    dc_text text = {0};
    bool ok = true;
    dc_text_print(&text, "%s", "");
    for (size_t i = 0; ok && i < json_array_size(lines->value); i++) {
        const dc_json item = dc_json_item(lines, i);
        const char *line = "";
        ok = dc_json_text(&item, NULL, &line);
        dc_text_print(&text, "%s\n", line);
    }
    if (!ok) {
        free(text.data);
        return NULL;
    }
    return dc_scene_keep(reader->scene, dc_text_take(&text, reader->error), free, reader->error);
}

/* A file's name, the text itself, or a list of its lines. */
static bool read_shader(dc_json_reader *reader, const dc_json *at, dc_stage stage,
                        dc_shader_text *shader) {
    *shader =
        (dc_shader_text){stage, stage == DC_STAGE_VERTEX ? "vertex shader" : "fragment shader", ""};
    if (json_is_array(at->value)) {
        shader->text = join_lines(reader, at);
    } else if (!dc_json_text(at, NULL, &shader->text)) {
        return false;
    } else if (!strchr(shader->text, '\n') && !dc_path_has_extension(shader->text, "}")) {
        shader->name = shader->text;
        shader->text = read_shader_file(reader, at);
    }
    return shader->text != NULL;
}

/* Each of "vertex" and "fragment" that the object has. */
static bool read_stages(dc_json_reader *reader, const dc_json *object, dc_shader_text *shaders,
                        uint32_t *count) {
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        const dc_json at = dc_json_member(object, dc_stage_words[stage]);
        if (at.value && !read_shader(reader, &at, stage, &shaders[(*count)++])) {
            return false;
        }
    }
    return true;
}

static void *room_for_list(dc_json_reader *reader, const dc_json *program, const char *key,
                           size_t item_size, dc_json *list) {
    const bool ok = dc_json_list(program, key, list) &&
                    (json_array_size(list->value) <= MAX_LISTED ||
                     dc_json_fail(list, NULL, "is past the limit of %d", MAX_LISTED));
    return ok ? dc_reader_keep(reader, NULL, (json_array_size(list->value) + 1) * item_size) : NULL;
}

static bool read_shaders(dc_json_reader *reader, const dc_json *at, dc_program_text *text) {
    dc_json list;
    dc_shader_text *shaders =
        room_for_list(reader, at, "shaders", DC_STAGE_COUNT * sizeof *shaders, &list);
    bool ok = shaders && (list.value || dc_json_require(at, "vertex")) &&
              read_stages(reader, at, shaders, &text->shader_count);
    for (size_t i = 0; ok && i < json_array_size(list.value); i++) {
        const dc_json item = dc_json_item(&list, i);
        ok = dc_json_check_keys(&item, dc_stage_words) &&
             read_stages(reader, &item, shaders, &text->shader_count);
    }
    text->shaders = shaders;
    return ok;
}

static bool read_outputs(dc_json_reader *reader, const dc_json *at, dc_program_text *text) {
    dc_json list;
    dc_output_location *outputs = room_for_list(reader, at, "outputs", sizeof *outputs, &list);
    bool ok = outputs != NULL;
    while (ok && text->output_count < json_array_size(list.value)) {
        const dc_json item = dc_json_item(&list, text->output_count);
        dc_output_location *output = &outputs[text->output_count++];
        ok = dc_json_check_keys(&item, DC_NAMES("name", "location", "index")) &&
             dc_json_require(&item, "name") && dc_json_text(&item, "name", &output->name) &&
             dc_json_count(&item, "location", 0, UINT32_MAX, &output->location) &&
             dc_json_count(&item, "index", 0, 1, &output->index);
    }
    text->outputs = outputs;
    return ok;
}

static bool read_members(dc_json_reader *reader, const dc_json *at, dc_program_text *text) {
    dc_json list;
    dc_member_layout *members = room_for_list(reader, at, "members", sizeof *members, &list);
    bool ok = members != NULL;
    while (ok && text->member_count < json_array_size(list.value)) {
        const dc_json item = dc_json_item(&list, text->member_count);
        dc_member_layout *member = &members[text->member_count++];
        ok = dc_json_check_keys(&item,
                                DC_NAMES("name", "offset", "array_stride", "matrix_stride")) &&
             dc_json_require(&item, "name") && dc_json_text(&item, "name", &member->name) &&
             dc_json_count(&item, "offset", 0, UINT32_MAX, &member->offset) &&
             dc_json_count(&item, "array_stride", 0, UINT32_MAX, &member->array_stride) &&
             dc_json_count(&item, "matrix_stride", 0, UINT32_MAX, &member->matrix_stride);
    }
    text->members = members;
    return ok;
}

static dc_json_program *read_program(dc_json_reader *reader, const dc_json *at) {
    dc_program_text text = {0};
    if (!dc_json_check_keys(at, DC_NAMES("vertex", "fragment", "es", "shaders", "outputs",
                                         "members", "separable", "macros")) ||
        !read_shaders(reader, at, &text) || !read_outputs(reader, at, &text) ||
        !read_members(reader, at, &text) || !dc_json_flag(at, "es", &text.es) ||
        !dc_json_text(at, "macros", &text.macros) ||
        !dc_json_flag(at, "separable", &text.separable) ||
        !DC_RESERVE(reader->programs, reader->program_capacity, reader->program_count + 1,
                    reader->error)) {
        return NULL;
    }
    const dc_ir *ir = reader->program_count < DC_MAX_PROGRAMS ||
                              dc_fail(reader->error, "the scene is past the limit of %u programs",
                                      DC_MAX_PROGRAMS)
                          ? dc_scene_add_program(reader->scene, &text, reader->error)
                          : NULL;
    if (!ir || !dc_check_input_count(ir, reader->error)) {
        dc_json_locate(at, NULL);
        return NULL;
    }
    dc_json_program *program = &reader->programs[reader->program_count++];
    *program = (dc_json_program){.ir = ir,
                                 .words = dc_reader_keep(reader, ir->initial_uniforms,
                                                         ir->uniform_words * sizeof(uint32_t))};
    return program->words &&
                   (dc_number_variables(ir, program->numbers) || dc_fail_memory(reader->error))
               ? program
               : NULL;
}

dc_json_program *dc_find_program(dc_json_reader *reader, const dc_json *at) {
    dc_json programs;
    dc_json named;
    if (!dc_follow_name(reader, at, "programs", "program", &programs, &named)) {
        return NULL;
    }
    const uint32_t known = dc_table_find(&reader->program_numbers, &named.value, sizeof(void *));
    if (known != DC_NO_KEY) {
        return &reader->programs[known];
    }
    dc_json_program *program = read_program(reader, &named);
    return program && dc_table_add(&reader->program_numbers, &named.value, sizeof(void *),
                                   &(uint32_t){0}, reader->error)
               ? program
               : NULL;
}

void dc_free_programs(dc_json_reader *reader) {
    for (size_t i = 0; i < reader->program_count; i++) {
        dc_free_variable_numbers(reader->programs[i].numbers);
        free(reader->programs[i].sources);
    }
    free(reader->programs);
    dc_table_free(&reader->program_numbers);
}

/* Whether the shaders have each word of a name such as "lights[1].color". */
static bool is_spelt_in(const dc_program_text *text, const char *name) {
    if (!isalpha((unsigned char)*name) && *name != '_') {
        return false;
    }
    while (*name) {
        const size_t length = dc_word_length(name);
        if (length && !isdigit((unsigned char)*name) && !dc_program_has_word(text, name, length)) {
            return false;
        }
        name += DC_MAX(length, 1);
    }
    return true;
}

/* Whether `key` is `name` less an index or its last members: "lights" for "lights[1].color". */
static bool abbreviates(const char *key, const char *name) {
    bool shorter = false;
    while (*key) {
        if (*name == '[') {
            shorter |= *key != '[';
            key += *key == '[' ? strcspn(key, "]") : 0;
            key += *key == ']';
            name += strcspn(name, "]");
            name += *name == ']';
        } else if (*key++ != *name++) {
            return false;
        }
    }
    return *name == '.' || *name == '[' || (shorter && !*name);
}

/* What the shaders read under another name would otherwise be taken for unread, and stay 0. */
static bool check_form(const dc_json_program *program, dc_variable_kind kind,
                       const dc_json *member) {
    json_t *numbers = program->numbers[kind];
    for (void *entry = json_object_iter(numbers); entry;
         entry = json_object_iter_next(numbers, entry)) {
        if (abbreviates(member->key, json_object_iter_key(entry))) {
            return dc_json_fail(member, NULL, "needs its whole name, such as \"%.80s\"",
                                json_object_iter_key(entry));
        }
    }
    for (uint32_t i = 0; kind == DC_VARIABLE_UNIFORM && i < program->ir->block_count; i++) {
        const dc_block_variable *block = &program->ir->blocks[i];
        for (const dc_block_part *part = block->parts; part < block->parts + block->part_count;
             part++) {
            if (part->name && !strcmp(part->name, member->key)) {
                return dc_json_fail(
                    member, NULL,
                    "is a member of the block \"%s\", whose bytes belong in \"blocks\"",
                    block->name);
            }
        }
    }
    return true;
}

bool dc_find_variable(const dc_json_program *program, dc_variable_kind kind, const dc_json *member,
                      uint32_t *number) {
    static const char *const KINDS[] = {"input", "uniform", "sampler", "block"};
    static const char *const KEYS[] = {"attributes", "uniforms", "textures", "blocks"};
    const json_t *found = json_object_get(program->numbers[kind], member->key);
    *number = found ? (uint32_t)json_integer_value(found) : DC_NOT_FOUND;
    for (dc_variable_kind other = 0; !found && other < DC_VARIABLE_KIND_COUNT; other++) {
        if (json_object_get(program->numbers[other], member->key)) {
            return dc_json_fail(member, NULL, "this %s belongs in \"%s\"", KINDS[other],
                                KEYS[other]);
        }
    }
    /* A line that is commented out must not break a scene, and a slip of the pen must. */
    return found || (is_spelt_in(&program->ir->text, member->key)
                         ? check_form(program, kind, member)
                         : dc_json_fail_unknown(member->parent, member->key, program->numbers[kind],
                                                KINDS[kind]));
}
