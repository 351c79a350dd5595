/* What the files of the scene writer share. As in base/json.h, a NULL value means that memory ran
 * out, and is passed on. */
#ifndef DC_SCENE_WRITE_WRITER_H
#define DC_SCENE_WRITE_WRITER_H

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "scene/fields.h"
#include "scene/json/variables.h"

/* Contents by number, each once. Starts as zeros. */
typedef struct dc_contents_set {
    dc_table table;
    dc_bytes *items; /* not its own */
    size_t capacity;
} dc_contents_set;

/* Where some bytes lie in the data file. */
typedef struct dc_stored_span {
    uint64_t offset, length;
} dc_stored_span;

/* A program, with the uniforms and bindings that a reader will have at this point. */
typedef struct dc_written_program {
    json_t *numbers[DC_VARIABLE_KIND_COUNT];
    const uint32_t *uniforms;
    const dc_shading *last;
} dc_written_program;

typedef struct dc_writer {
    const dc_scene *scene;
    char *stem, *name; /* the path without ".json", and its last part as the file spells it */
    dc_error *error;

    dc_text data; /* NAME.bin */
    dc_contents_set stored;
    dc_stored_span *spans;
    size_t span_capacity;
    struct libdeflate_compressor *compressor;
    dc_contents_set shaders[DC_STAGE_COUNT];

    dc_table program_numbers; /* by the address of their IR */
    dc_written_program *programs;
    size_t program_capacity;
    const char **surface_keys;
    json_t *named_programs, *surfaces, *states, *vertex_arrays; /* the top level's */
    json_t *names_by_text;                                      /* of the last two's members */
} dc_writer;

/* values.c */
json_t *dc_describe_word(uint32_t word, dc_scalar scalar);
json_t *dc_describe_words(const void *words, size_t count, dc_scalar scalar);
json_t *dc_describe_float(float value);
json_t *dc_describe_text(const char *text);
json_t *dc_describe_offset(uint64_t offset);
json_t *dc_describe_attachment(const dc_writer *writer, dc_attachment attachment);
/* The fields that differ from their defaults. */
json_t *dc_describe_fields(const dc_writer *writer, const dc_field *fields, const void *values,
                           const void *defaults, dc_scalar texel);
/* As dc_json_with, but an empty object is left out. */
json_t *dc_with_any(json_t *object, const char *key, json_t *value);
/* These take over the value. The second gives each item or member a line, and leaves out an empty
 * list or object. */
void dc_print_value(dc_text *text, const char *before, json_t *value);
void dc_print_section(dc_text *text, const char *key, json_t *value);

/* files.c */
json_t *dc_store_data(dc_writer *writer, const void *data, size_t size);
json_t *dc_store_shader(dc_writer *writer, const dc_shader_text *shader);
json_t *dc_texture_file_name(const dc_writer *writer, uint32_t texture);
/* Writes all that was stored, and the scene's text. Removes what an earlier save leaves over. */
bool dc_write_files(dc_writer *writer, const char *path, dc_text *json);
void dc_free_stored(dc_writer *writer);

/* draw.c: what all draws have. `parts` is taken over. */
json_t *dc_describe_layout(const dc_attribute *attribute, dc_scalar constant);
json_t *dc_describe_part(const dc_part *part);
json_t *dc_describe_mesh(const dc_draw *draw, json_t *parts);
json_t *dc_with_draw_state(json_t *object, const dc_draw *draw);

/* material.c */
void dc_print_lights(const dc_scene *scene, dc_text *text);
json_t *dc_describe_material_draw(const dc_writer *writer, const dc_draw *draw);
void dc_print_material_scene(dc_writer *writer, dc_text *text);

/* passes.c */
void dc_print_passes(dc_writer *writer, dc_text *text);

/* shading.c */
json_t *dc_describe_shaded_draw(dc_writer *writer, const dc_draw *draw, const uint32_t size[2]);

#endif
