/* Saves any draw list as a JSON scene, with its buffers and layouts as they are. */
#ifndef DC_SCENE_WRITE_H
#define DC_SCENE_WRITE_H

#include "scene/draw_list.h"

/* Writes FOLDER/NAME.json, and beside it NAME.bin, each NAME.shader-N.vert and .frag, and each
 * NAME.texture-N.png. The folder must exist. Loading the file gives the same draw list. If a file
 * that drawcheck did not write is in the way, it fails before it has written any. */
bool dc_scene_write(const dc_scene *scene, const char *path, dc_error *error);

#endif
