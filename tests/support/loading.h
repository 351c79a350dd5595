/* Scenes from text. In the text, ' stands for ". Needs the scratch folder, where files are found.
 */
#ifndef DC_TESTS_LOADING_H
#define DC_TESTS_LOADING_H

#include "scene/load.h"

/* Writes the file in the scratch folder, and returns its path. */
const char *write_quoted(const char *name, const char *format, ...) DC_PRINTF(2);
void write_bytes(const char *name, const void *data, size_t size);

dc_scene *load_scene(const char *path);

/* The file must be refused, with a message that has `part` in it. */
void assert_refused(const char *path, const char *part);

/* The first `count` numbers of an attribute's element. */
void assert_element(const dc_scene *scene, uint32_t draw, dc_slot slot, int64_t element,
                    const float *expected, size_t count);
#define ASSERT_ELEMENT(scene, draw, slot, element, ...)                                            \
    assert_element(scene, draw, slot, element, (float[]){__VA_ARGS__},                             \
                   sizeof((float[]){__VA_ARGS__}) / sizeof(float))

void assert_same_attribute(const dc_attribute *left, const dc_attribute *right);

/* The reference draws the two alike, and draws something. */
void assert_same_picture(const dc_scene *left, const dc_scene *right);

#endif
