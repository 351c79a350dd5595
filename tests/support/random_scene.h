/* Seeded scenes for property tests. Every fetch in them is in range. */
#ifndef DC_TESTS_RANDOM_SCENE_H
#define DC_TESTS_RANDOM_SCENE_H

#include "scene/draw_list.h"

/* What a scene may have. With none it is an ordinary one: a ground, and opaque, untextured
 * instances of meshes with several parts. */
enum {
    RANDOM_TEXTURES = 1 << 0, /* all filters and wraps, overlays and cut-outs */
    RANDOM_LIGHTS = 1 << 1,
    RANDOM_BLENDING = 1 << 2,
    RANDOM_MORPHS = 1 << 3,
    RANDOM_LINES = 1 << 4,    /* and points */
    RANDOM_STATES = 1 << 5,   /* depth tests and masks, culling of either face */
    RANDOM_MISTAKES = 1 << 6, /* other orders of the matrices, and wrong divisors */
    RANDOM_NASTY = 1 << 7,    /* near-plane crossings, huge grounds, slivers, coplanar surfaces */
    RANDOM_ALL = (1 << 8) - 1
};

/* At most 256 pixels a side. NULL only if memory runs out. */
dc_scene *random_scene(uint64_t seed, unsigned features, dc_error *error);

/* One draw of `side` x `side` coloured cubes, a few pixels each and some behind others, in a
 * picture of 512x512. Its matrices and colours are tightly packed floats. */
dc_scene *crowd_scene(uint64_t seed, uint32_t side, dc_error *error);

#endif
