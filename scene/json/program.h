/* What the files that read a draw with a program share. */
#ifndef DC_SCENE_JSON_PROGRAM_H
#define DC_SCENE_JSON_PROGRAM_H

#include "scene/json/reader.h"
#include "scene/json/variables.h"

/* A uniform that follows the camera or the part. */
typedef struct dc_uniform_source {
    uint32_t uniform;
    unsigned kind;
    bool named; /* it follows `camera`, and not the draw's */
    dc_camera camera;
} dc_uniform_source;

/* As in GL, a program keeps its uniforms and bindings from one call to the next. */
typedef struct dc_json_program {
    const dc_ir *ir;
    json_t *numbers[DC_VARIABLE_KIND_COUNT];
    uint32_t *words;        /* the uniforms as they stand */
    const uint32_t *drawn;  /* and as the last part had them */
    const dc_shading *last; /* NULL before its first draw */
    dc_uniform_source *sources;
    size_t source_count, source_capacity;
} dc_json_program;

/* program.c. `at` is a name, or a program in place. The result holds until the next call. */
dc_json_program *dc_find_program(dc_json_reader *reader, const dc_json *at);

/* The number of the variable that this member's key names. It is DC_NOT_FOUND for one that the
 * shaders declare but never read. */
bool dc_find_variable(const dc_json_program *program, dc_variable_kind kind, const dc_json *member,
                      uint32_t *number);

/* inputs.c: puts the mesh's arrays and the draw's own in the slots of the program's inputs. */
bool dc_read_inputs(dc_json_reader *reader, const dc_json_program *program, const dc_json *at,
                    dc_draw *draw, dc_shading *shading);
/* The slot that a word such as "position" or "matrix" names. */
bool dc_read_slot_word(const dc_json *at, dc_slot *slot);

/* uniforms.c: sets the "uniforms" of a draw or a part, and gives a part those that stand. */
bool dc_read_uniforms(dc_json_reader *reader, dc_json_program *program, const dc_json *object);
bool dc_give_uniforms(dc_json_reader *reader, dc_json_program *program, const dc_camera *camera,
                      dc_part *part);

/* bindings.c: textures and blocks. `draw` still has the mesh's arrays. */
bool dc_read_bindings(dc_json_reader *reader, const dc_json_program *program, const dc_json *at,
                      const dc_draw *draw, dc_shading *shading);

#endif
