/* Saves any draw list as a JSON scene, with its buffers and layouts as they are. */
#ifndef DC_SCENE_WRITE_H
#define DC_SCENE_WRITE_H

#include "scene/draw_list.h"

/* Writes FOLDER/NAME.json, and beside it NAME.bin and a NAME.texture-N.png for each texture. The
 * folder must exist. Loading the file gives the same draws, parts and buffers. */
bool dc_scene_write(const dc_scene *scene, const char *path, dc_error *error);

#endif
