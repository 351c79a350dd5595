/* The options of `render` and `probe` that change a scene for debugging. */
#ifndef DC_CLI_SCENE_EDITS_H
#define DC_CLI_SCENE_EDITS_H

#include "cli/options.h"
#include "scene/place.h"

/* Each number is stored plus 1, so that zero means all. */
typedef struct dc_scene_edits {
    const char *mistake;
    uint32_t scope[2]; /* the draw and the part in which it is made */
    dc_place alone;
} dc_scene_edits;

dc_option_parser dc_parse_scope;       /* two uint32_t, from DRAW or DRAW,PART */
dc_option_parser dc_parse_place_index; /* uint32_t */
dc_option_parser dc_parse_color_key;   /* dc_color_key */

/* Rows for a table of options, whose settings have a dc_scene_edits named `edits`. */
// clang-format off
#define DC_MISTAKE_OPTIONS \
    {"mistake", "ID", dc_parse_text, DC_FIELD(edits.mistake), \
     "draw as a program with this bug does; also ID:VARIANT and ID=VALUE"}, \
    {"in", "DRAW[,PART]", dc_parse_scope, DC_FIELD(edits.scope), "make the mistake only there"}
#define DC_ISOLATION_OPTIONS \
    {"draw", "N", dc_parse_place_index, DC_FIELD(edits.alone.draw), \
     "show this draw alone, counted from 0"}, \
    {"part", "N", dc_parse_place_index, DC_FIELD(edits.alone.part), "show this part alone"}, \
    {"instance", "N", dc_parse_place_index, DC_FIELD(edits.alone.instance), \
     "show this instance alone"}
// clang-format on

/* A scene derived from `scene`. What the mistake does is said on standard error. */
dc_scene *dc_edit_scene(const dc_scene *scene, const dc_scene_edits *edits, dc_error *error);

#endif
