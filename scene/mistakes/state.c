/* Mistakes in render state. */
#include "scene/mistakes/makers.h"

bool dc_skip_normal_matrix(const dc_alteration *change) {
    change->draw->normals_by_model = change->was->lit;
    return true;
}

bool dc_reverse_winding(const dc_alteration *change) {
    change->draw->clockwise_front ^=
        change->was->cull != DC_CULL_NONE && change->was->mode >= DC_TRIANGLES;
    return true;
}

bool dc_disable_depth_test(const dc_alteration *change) {
    change->draw->depth_test = DC_DEPTH_OFF;
    return true;
}

/* A mirror turns every triangle round, so the front face must follow. */
bool dc_flip_rows(const dc_alteration *change) {
    if (change->scene->passes) {
        return true;
    }
    for (int column = 0; column < 4; column++) {
        change->draw->view_projection.m[4 * column + 1] *= -1;
    }
    change->draw->clockwise_front ^= true;
    return true;
}
