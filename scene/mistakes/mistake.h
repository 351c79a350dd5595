/* A mistake is a change to a draw list: what a program with that bug hands to GL. */
#ifndef DC_SCENE_MISTAKES_MISTAKE_H
#define DC_SCENE_MISTAKES_MISTAKE_H

#include "scene/finding.h"

/* One way to make a mistake. Several rows share an id. */
typedef struct dc_mistake_kind dc_mistake_kind;

typedef struct dc_mistake {
    const dc_mistake_kind *kind;
    uint32_t draw, part; /* or DC_ALL */
    uint32_t value;      /* for a kind that takes one: a count, a divisor, a set of columns */
} dc_mistake;

/* The Contract's ids, each once; NULL past the last. */
const char *dc_mistake_id_at(size_t index);

/* Reads "ID", "ID:VARIANT", "ID=VALUE" or "ID:VARIANT=VALUE". What is left out is filled in with
 * the first choice that changes these draws. Fails, with the reason, if none does. */
bool dc_mistake_choose(const dc_scene *scene, const char *text, uint32_t draw, uint32_t part,
                       dc_mistake *mistake, dc_error *error);

/* A scene derived from `scene`, with the mistake made. It may fetch out of range. */
dc_scene *dc_mistake_apply(const dc_scene *scene, const dc_mistake *mistake, dc_error *error);

/* Adds the mistake's message and fix. */
bool dc_mistake_describe(const dc_scene *scene, const dc_mistake *mistake, dc_findings *findings,
                         dc_error *error);

#endif
