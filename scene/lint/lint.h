/* Faults that show in the draws alone. Time is linear in the indices and the instance data. */
#ifndef DC_SCENE_LINT_LINT_H
#define DC_SCENE_LINT_LINT_H

#include "scene/finding.h"

/* What a program's own vertex shader calls the input in each slot; NULL where it has none. The
 * four columns of a matrix share a name.
 *
 * Inputs with no known role go in the morph slots, which are only checked for range. A divisor
 * counts as leaked only on position, uv, colour and normal. The draw's view_projection and its
 * parts' transforms and colours are taken to be unknown, so equal parts are normal. */
typedef struct dc_lint_shader {
    const char *names[DC_SLOT_COUNT];
    bool inverts_matrix;
} dc_lint_shader;

/* Adds to `findings`. `shaders` is NULL for a scene file, or has one entry for each draw of a
 * captured frame. Rules about parts look across the draws that share a buffer number, so the same
 * bytes must have the same number throughout the frame. A fault that recurs in one buffer is
 * reported once, with `repeats`. Hints are among the findings, and are marked. */
bool dc_lint(const dc_scene *scene, const dc_lint_shader *shaders, dc_findings *findings,
             dc_error *error);

/* Every id that dc_lint can report, each once; NULL past the last. */
const char *dc_lint_id_at(size_t index);

#endif
