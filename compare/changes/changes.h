/* The diff of two draw lists. Their pictures decide whether anything is wrong, and their manifests
 * say why. docs/goldens.md has the reasoning. */
#ifndef DC_COMPARE_CHANGES_CHANGES_H
#define DC_COMPARE_CHANGES_CHANGES_H

#include "compare/diff.h"
#include "compare/manifest/manifest.h"
#include "scene/finding.h"

#define DC_MOST_CAUSES 8U

typedef struct dc_cause {
    dc_cause_kind kind;
    dc_blob name, member; /* the second is of a block, or 0 */
} dc_cause;

/* A finding or a hint: all that one cause changed. */
typedef struct dc_difference {
    const char *id;
    bool hint;
    char *message, *fix;
    /* The earliest call that it is in, or DC_ALL. It is BEFORE's if AFTER has no such call. */
    uint32_t call;
    bool is_before;
    uint32_t draw, part;
    uint32_t instances[DC_LISTED_INSTANCES], instance_count;
    dc_pixel_id *outlined; /* those of AFTER that are at fault, in any call */
    size_t outlined_count;
    uint64_t pixels;
    dc_cause causes[DC_MOST_CAUSES];
    uint32_t cause_count;
} dc_difference;

/* Findings come first. */
typedef struct dc_differences {
    dc_difference *items;
    size_t count, capacity, finding_count;
    uint64_t rounded_pixels; /* that differ by rounding alone, where there is no finding */
    uint8_t *mask;           /* a byte a pixel, 1 where they differ; or NULL */
} dc_differences;

typedef struct dc_earlier_frame {
    const dc_manifest *manifest;
    uint32_t number;
} dc_earlier_frame;

typedef struct dc_frame_pair {
    dc_blobs *blobs;
    const dc_manifest *before, *after;
    const dc_image *pictures[2];
    /* Of AFTER alone: */
    const dc_scene *scene;
    const dc_pixel_id *ids;
    dc_renderer *renderer;

    const dc_region *ignored;
    size_t ignored_count;
    const dc_earlier_frame *earlier; /* than BEFORE, by which stale data is known */
    size_t earlier_count;
} dc_frame_pair;

/* `differences` must be freed even on failure. */
bool dc_diff_frames(const dc_frame_pair *pair, dc_differences *differences, dc_error *error);
void dc_differences_free(dc_differences *differences);

/* Two scenes' manifests, pictures and differences. */
typedef struct dc_scene_diff {
    dc_blobs blobs;
    dc_manifest manifests[2];
    dc_image pictures[2];
    dc_differences differences;
} dc_scene_diff;

/* `diff` must be freed even on failure. */
bool dc_diff_scenes(dc_scene_diff *diff, dc_renderer *renderer, const dc_scene *before,
                    const dc_scene *after, const dc_region *ignored, size_t ignored_count,
                    dc_error *error);
void dc_scene_diff_free(dc_scene_diff *diff);

/* Says how the second settings differ from the first, with `prefix` before each key. */
void dc_word_settings(dc_blobs *blobs, const dc_blob settings[2], const char *prefix,
                      dc_text *text);

/* An array of {"kind", "name"}. A member of a block has one, and so has the block. */
json_t *dc_causes_json(const dc_blobs *blobs, const dc_difference *difference);

/* {"id", "message", "fix", "pixels", "causes"}, with "draw", "part" and "instances" if it has any.
 */
json_t *dc_difference_json(const dc_blobs *blobs, const dc_difference *difference);

/* The ids that a difference can have; NULL past the last. */
const char *dc_difference_id_at(size_t index);

#endif
