/* The keys by which scene files name a program's variables. */
#ifndef DC_SCENE_JSON_VARIABLES_H
#define DC_SCENE_JSON_VARIABLES_H

#include "shader/compile.h"

#include <jansson.h>

typedef enum dc_variable_kind {
    DC_VARIABLE_INPUT,
    DC_VARIABLE_UNIFORM,
    DC_VARIABLE_SAMPLER,
    DC_VARIABLE_BLOCK,
    DC_VARIABLE_KIND_COUNT
} dc_variable_kind;

/* An object with each variable's number under its name, in their order. Separate shader objects may
 * each have a uniform of one name: the second is then "name#2". False if memory ran out. */
bool dc_number_variables(const dc_ir *ir, json_t *numbers[DC_VARIABLE_KIND_COUNT]);
void dc_free_variable_numbers(json_t *numbers[DC_VARIABLE_KIND_COUNT]);

/* Adds the value under `name`, or under the first of "name#2", "name#3", ... that is free, and
 * returns that key. Takes over the value. NULL if memory ran out. */
const char *dc_add_under_free_key(json_t *object, const char *name, json_t *value);

#endif
