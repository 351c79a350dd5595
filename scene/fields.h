/* The members of a frame's plain structs, by the names that scene files give them. Reading, writing
 * and validation all go by these tables. */
#ifndef DC_SCENE_FIELDS_H
#define DC_SCENE_FIELDS_H

#include "scene/passes.h"

typedef enum dc_field_type {
    DC_FIELD_FLAG,
    DC_FIELD_CHOICE,
    DC_FIELD_BYTE,
    DC_FIELD_CHANNELS, /* a byte with a bit for each of "rgba" */
    DC_FIELD_UNSIGNED,
    DC_FIELD_SIGNED,
    DC_FIELD_FLOAT,
    DC_FIELD_TEXEL, /* a word: a float's bits, or an integer for an integer format */
    DC_FIELD_ATTACHMENT,
    DC_FIELD_STRUCT
} dc_field_type;

/* How a member with several values is spelt. */
typedef enum dc_field_form {
    DC_FORM_VECTOR, /* a list of them all */
    DC_FORM_COLOR,  /* likewise, but alpha may be left out */
    DC_FORM_EACH,   /* one value for all, or a list of the first few */
    DC_FORM_FIRST   /* the first alone, or a list of the first few */
} dc_field_form;

/* A table ends with a row that has no key. */
typedef struct dc_field {
    const char *key;
    dc_field_type type;
    uint32_t offset, size; /* of all its values, in bytes */
    dc_field_form form;
    const char *const *words;      /* of a choice */
    const struct dc_field *fields; /* of a struct */
    uint32_t struct_size;
    /* A flag that is on by default where any of these keys is given. They precede it. */
    const char *const *implied_by;
} dc_field;

#define DC_MAX_FIELDS 40

/* Of one value. */
uint32_t dc_field_size(const dc_field *field);

/* All of dc_raster_state; of dc_sampling, all but its surface. */
extern const dc_field dc_state_fields[], dc_sampling_fields[], dc_target_fields[];

/* Of the action's member of the union, without its target. NULL for a pass and for mipmaps. */
const dc_field *dc_action_fields(dc_action_kind kind);

/* Fails, with its key, for a choice that is none of its words. */
bool dc_fields_check(const dc_field *fields, const void *values, dc_error *error);

/* An action of the same kind on the same attachments, which are valid, that takes all of them. */
dc_action dc_action_defaults(const dc_scene *scene, const dc_action *action);

/* What the texel fields of a sampling, or of a clear, hold. */
dc_scalar dc_surface_scalar(const dc_scene *scene, uint32_t surface);
dc_scalar dc_target_scalar(const dc_scene *scene, const dc_target *target);

#endif
