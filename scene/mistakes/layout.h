/* A scene file does not say how a program stores it. These are the usual choices: each draws the
 * same picture when all is right, and a different one after some mistakes. */
#ifndef DC_SCENE_MISTAKES_LAYOUT_H
#define DC_SCENE_MISTAKES_LAYOUT_H

#include "scene/draw_list.h"

enum {
    DC_LAYOUT_SHARED_INSTANCES = 1, /* all draws' instances in one buffer, by base instance */
    DC_LAYOUT_SHARED_MESHES = 2,    /* all meshes in one set of buffers, by base vertex */
    DC_LAYOUT_INTERLEAVED = 4,      /* each instance's colour follows its matrix */
    DC_LAYOUT_GLOBAL_INDICES = 8,   /* the base vertex is added into the indices */
    DC_LAYOUT_INDICES_32 = 16,
    DC_LAYOUT_INDICES_16 = 32,
    DC_LAYOUT_INDICES_8 = 64,
    DC_LAYOUT_INDEX_WIDTHS = DC_LAYOUT_INDICES_32 | DC_LAYOUT_INDICES_16 | DC_LAYOUT_INDICES_8
};

/* A scene with more has no layout but its own. */
#define DC_LAYOUT_MOST_DRAWS 64U

/* A set of those; 0 is the scene as it was loaded. */
typedef uint32_t dc_layout;

/* Steps through the layouts made of `choices`, from 0. False after the last. */
bool dc_layout_next(dc_layout choices, dc_layout *layout);

/* Changes a derived scene. *distinct is false if one of the choices had nothing to change, so
 * that a simpler layout is the same. */
bool dc_layout_apply(dc_scene *scene, dc_layout layout, bool *distinct, dc_error *error);

#endif
