/* The format's words, shared by its reader and its writer. Each list is in the order of its enum,
 * and ends with NULL. */
#ifndef DC_SCENE_JSON_NAMES_H
#define DC_SCENE_JSON_NAMES_H

#define DC_SCENE_VERSION 1

extern const char *const dc_mode_words[];
extern const char *const dc_cull_words[];
extern const char *const dc_front_face_words[]; /* by clockwise_front */
extern const char *const dc_depth_test_words[];
extern const char *const dc_alpha_words[];
extern const char *const dc_order_words[];
extern const char *const dc_filter_words[];
extern const char *const dc_mipmap_words[];
extern const char *const dc_wrap_words[];
extern const char *const dc_index_type_words[]; /* by index_size / 2 */

#endif
