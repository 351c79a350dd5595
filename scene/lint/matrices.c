/* Rules about what the matrices hold. */
#include "scene/lint/rules.h"

/* A scene file's part has a matrix of its own; a captured one's is the identity. */
static dc_matrix_census census_of_part(const dc_lint_call *call) {
    dc_matrix_census census = dc_census_start();
    dc_census_add(&census, &call->part->transform, false);
    return census;
}

/* Names the instance that has such a matrix, or else the part; NULL if neither has. */
static const char *find_holder(const dc_lint_call *call, uint32_t instance, uint32_t of_part,
                               dc_finding *finding) {
    if (call->matrices.taken && instance != DC_ALL) {
        finding->slot = DC_SLOT_MATRIX;
        finding->place.instance = instance;
        return dc_call_label(call, DC_SLOT_MATRIX);
    }
    return of_part != DC_ALL ? "transform" : NULL;
}

bool dc_lint_not_finite(const dc_lint_call *call, dc_finding *finding) {
    const char *name =
        find_holder(call, call->matrices.not_finite, census_of_part(call).not_finite, finding);
    if (name) {
        dc_finding_say(finding, "has NaN or infinity in \"%s\"", name);
        dc_finding_fix(finding,
                       "look for a zero vector that was normalized, a division by zero, or "
                       "memory that was never written");
    }
    return name != NULL;
}

bool dc_lint_transposed(const dc_lint_call *call, dc_finding *finding) {
    /* Where other matrices have both, the bottom row holds a projection or the program's data. */
    const uint32_t instance =
        call->matrices.projective == DC_ALL ? call->matrices.transposed : DC_ALL;
    const char *name = find_holder(call, instance, census_of_part(call).transposed, finding);
    if (name) {
        dc_finding_say(
            finding, "has the translation of \"%s\" in its bottom row, not its last column", name);
        dc_finding_fix(finding, "GL reads matrices by columns, with the translation in elements 12 "
                                "to 14: transpose row-major data before uploading it");
    }
    return name != NULL;
}

/* Whether something besides the matrix can set the instances apart. */
static bool may_differ_otherwise(const dc_lint_call *call) {
    for (dc_slot slot = DC_SLOT_NORMAL; slot < DC_SLOT_COUNT; slot++) {
        if (dc_call_reads(call, slot) && call->draw->attributes[slot].divisor) {
            return true;
        }
    }
    return !call->shader && call->draw->alpha == DC_ALPHA_BLEND;
}

bool dc_lint_repeated_transform(const dc_lint_call *call, dc_finding *finding) {
    const dc_matrix_census *census = &call->matrices;
    if (!census->taken || census->count < 2 || census->different != DC_ALL ||
        census->singular != DC_ALL || may_differ_otherwise(call)) {
        return false;
    }
    finding->slot = DC_SLOT_MATRIX;
    dc_finding_say(finding, "has the same \"%s\" for all of its %u instances",
                   dc_call_label(call, DC_SLOT_MATRIX), census->count);
    dc_finding_fix(finding, "write transforms[i] for each instance i when filling the buffer");
    return true;
}

bool dc_lint_singular(const dc_lint_call *call, dc_finding *finding) {
    const char *name =
        find_holder(call, call->matrices.singular, census_of_part(call).singular, finding);
    if (name) {
        dc_finding_say(finding, "has a singular \"%s\", which leaves it flat or with no size",
                       name);
        dc_finding_fix(finding, "look for a scale of 0 or a matrix that was never written; to hide "
                                "an instance, leave it out of the count");
    }
    return name != NULL;
}

bool dc_lint_handedness(const dc_lint_call *call, dc_finding *finding) {
    const dc_matrix_census *census = &call->matrices;
    if (!census->taken || census->plain == DC_ALL || census->mirrored == DC_ALL ||
        call->draw->cull == DC_CULL_NONE || call->draw->mode < DC_TRIANGLES) {
        return false;
    }
    finding->slot = DC_SLOT_MATRIX;
    finding->place.instance = census->mirrored;
    dc_finding_say(finding,
                   "is mirrored and instance %u is not, so culling shows one of them inside out",
                   census->plain);
    dc_finding_fix(finding, "draw the mirrored instances in a call of their own with the other "
                            "glFrontFace, or turn culling off");
    return true;
}
