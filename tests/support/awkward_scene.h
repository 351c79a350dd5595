/* A small instanced scene, and twists that each make it harder for some technique to express. */
#ifndef DC_TESTS_AWKWARD_SCENE_H
#define DC_TESTS_AWKWARD_SCENE_H

#include "scene/draw_list.h"

typedef struct twist {
    const char *name;
    void (*apply)(dc_scene *scene, dc_draw *draw);
    const char *may_skip; /* the techniques that need not draw it, parted by spaces */
} twist;

/* NULL past the last. The first changes nothing. */
const twist *twist_at(size_t index);

/* Two unequal parts with shared buffers, six times, with the twists named in a list like
 * "lit morphed", in the table's order. */
dc_scene *awkward_scene(const char *twists);

#endif
