/* Files that come with the program, found from where its executable is. */
#ifndef DC_CLI_INSTALLED_H
#define DC_CLI_INSTALLED_H

#include "conform/check/scenes.h"

/* The first of two paths, each relative to the executable's folder, that exists; for free().
 * `what` names it in the error. */
char *dc_find_installed(const char *what, const char *when_installed, const char *when_built,
                        dc_error *error);

/* As dc_scene_files_find; with no operand, the built-in scenes. */
bool dc_find_scenes(const dc_words *operands, dc_scene_files *files, dc_error *error);

#endif
