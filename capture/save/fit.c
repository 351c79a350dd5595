#include "capture/save/fit.h"

#include "base/memory.h"
#include "scene/element.h"

#include <math.h>

#define SAMPLED_INSTANCES 8U
#define SAMPLED_ENTRIES 32U
#define LONGEST_PRODUCT 3U

/* Pulls what a flat mesh leaves open towards the identity, and moves nothing else noticeably. */
#define REGULARIZATION 1e-9

typedef struct sample {
    float position[4], clip[4];
    dc_mat4 instance;
} sample;

typedef struct samples {
    sample items[SAMPLED_INSTANCES * SAMPLED_ENTRIES];
    size_t count;
} samples;

/* The i-th of at most `most` numbers spread evenly below `count`. */
static uint32_t spread(uint32_t i, uint32_t most, uint32_t count) {
    return count <= most ? i : (uint32_t)((uint64_t)i * (count - 1) / (most - 1));
}

static void add_samples(const dc_fit_case *work, uint32_t instance, samples *taken) {
    const uint32_t entries = work->shaded.entry_count;
    for (uint32_t i = 0; i < DC_MIN(entries, SAMPLED_ENTRIES); i++) {
        sample *item = &taken->items[taken->count];
        uint32_t position;
        int64_t vertex;
        if (!dc_shaded_position(&work->shaded, spread(i, SAMPLED_ENTRIES, entries), &position,
                                &vertex)) {
            continue;
        }
        memcpy(item->clip,
               work->call->positions[(size_t)instance * work->call->shaded.vertex_count + position],
               sizeof item->clip);
        bool defined = isfinite(item->clip[0] + item->clip[1] + item->clip[2] + item->clip[3]);
        for (size_t column = 0; column <= 4; column++) {
            const dc_attribute *attribute =
                &work->draw->attributes[column < 4 ? DC_SLOT_MATRIX + column : DC_SLOT_POSITION];
            defined &= dc_element_read(work->scene, attribute,
                                       dc_element_index(attribute, work->part, vertex, instance),
                                       column < 4 ? &item->instance.m[4 * column] : item->position);
        }
        taken->count += defined;
    }
}

static void take_samples(const dc_fit_case *work, samples *taken) {
    const uint32_t instances = work->part->instance_count;
    taken->count = 0;
    for (uint32_t i = 0; i < DC_MIN(instances, SAMPLED_INSTANCES); i++) {
        add_samples(work, spread(i, SAMPLED_INSTANCES, instances), taken);
    }
}

/* Stops once it is past `limit`. */
static double error_of(const dc_fit *fit, const samples *taken, double limit) {
    double worst = 0;
    for (size_t i = 0; i < taken->count && worst < limit; i++) {
        const sample *item = &taken->items[i];
        float local[4], world[4], clip[4];
        dc_mat4_apply(&fit->part, item->position, local);
        dc_mat4_apply(&item->instance, local, world);
        dc_mat4_apply(&fit->view_projection, world, clip);
        double difference = 0, size = 0x1p-100;
        for (int c = 0; c < 4; c++) {
            difference += fabsf(clip[c] - item->clip[c]);
            size += fabsf(item->clip[c]);
        }
        worst = isnan(difference) ? INFINITY : DC_MAX(worst, difference / size);
    }
    return worst;
}

/* The products of up to LONGEST_PRODUCT different uniforms, numbered from the shortest. False for
 * a number that stands for none. `used` gets a bit for each factor. */
static bool product_at(const dc_fit_case *work, uint32_t number, dc_mat4 *product, uint32_t *used) {
    *product = dc_mat4_identity();
    *used = 0;
    for (; number; number /= work->uniform_count + 1) {
        const uint32_t digit = number % (work->uniform_count + 1);
        if (!digit || *used >> digit & 1) {
            return false;
        }
        *used |= 1U << digit;
        *product = dc_mat4_multiply(product, &work->uniforms[digit - 1]);
    }
    return true;
}

static uint32_t product_count(const dc_fit_case *work) {
    return (uint32_t)pow(work->uniform_count + 1, LONGEST_PRODUCT);
}

/* With each uniform that is not `used` as the part's matrix, and last with none. */
static void try_parts(const dc_fit_case *work, const samples *taken, const dc_mat4 *view_projection,
                      uint32_t used, dc_fit *best) {
    for (uint32_t digit = work->uniform_count + 1; digit-- > 0 && best->error > DC_EXACT_FIT;) {
        if (used >> digit & 1) {
            continue;
        }
        dc_fit fit = {*view_projection, digit ? work->uniforms[digit - 1] : dc_mat4_identity(), 0};
        fit.error = error_of(&fit, taken, best->error);
        *best = fit.error < best->error ? fit : *best;
    }
}

dc_fit dc_fit_uniforms(const dc_fit_case *work, const dc_mat4 *previous) {
    samples taken;
    take_samples(work, &taken);
    dc_fit best = {dc_mat4_identity(), dc_mat4_identity(), INFINITY};
    if (previous) {
        try_parts(work, &taken, previous, taken.count ? 0 : ~1U, &best);
    }
    for (uint32_t number = 0; number < product_count(work); number++) {
        dc_mat4 product;
        uint32_t used;
        if (product_at(work, number, &product, &used)) {
            /* The camera is never left to the part's matrix. */
            try_parts(work, &taken, &product, used ? used : ~1U, &best);
        }
    }
    return best;
}

/* Gauss-Jordan elimination of [A | B], which leaves the inverse of A times B in B's place. */
static bool solve(double rows[4][8]) {
    for (int column = 0; column < 4; column++) {
        int pivot = column;
        for (int row = column + 1; row < 4; row++) {
            pivot = fabs(rows[row][column]) > fabs(rows[pivot][column]) ? row : pivot;
        }
        const double divisor = rows[pivot][column];
        if (!(fabs(divisor) > 0)) {
            return false;
        }
        for (int i = 0; i < 8; i++) {
            const double value = rows[pivot][i] / divisor;
            rows[pivot][i] = rows[column][i];
            rows[column][i] = value;
        }
        for (int row = 0; row < 4; row++) {
            const double factor = row == column ? 0 : rows[row][column];
            for (int i = 0; i < 8; i++) {
                rows[row][i] -= factor * rows[column][i];
            }
        }
    }
    return true;
}

typedef struct camera {
    dc_mat4 matrix;
    double inverse[4][8]; /* in the right half */
    bool affine;          /* undoing it gives every sample a w of 1 */
} camera;

static double undo(const camera *view, const float clip[4], int row) {
    const double *inverse = &view->inverse[row][4];
    return inverse[0] * clip[0] + inverse[1] * clip[1] + inverse[2] * clip[2] +
           inverse[3] * clip[3];
}

static bool try_camera(const dc_mat4 *matrix, const samples *taken, camera *view) {
    enum {
        W_SLACK = 100 /* undoing a perspective magnifies rounding errors */
    };
    *view = (camera){.matrix = *matrix, .affine = true};
    for (int i = 0; i < 16; i++) {
        view->inverse[i % 4][i / 4] = matrix->m[i];
        view->inverse[i % 4][4 + i / 4] = i % 4 == i / 4;
    }
    const bool invertible = solve(view->inverse);
    for (size_t i = 0; i < taken->count; i++) {
        view->affine &= fabs(undo(view, taken->items[i].clip, 3) - 1) < W_SLACK * DC_EXACT_FIT;
    }
    return invertible && view->affine;
}

/* The longest product of uniforms that can be the camera; or else the identity. */
static void find_camera(const dc_fit_case *work, camera *view) {
    samples taken;
    take_samples(work, &taken);
    for (uint32_t number = product_count(work); number-- > 0;) {
        dc_mat4 product;
        uint32_t used;
        if (product_at(work, number, &product, &used) && try_camera(&product, &taken, view)) {
            return;
        }
    }
}

/* Solves the normal equations of world = matrix * position. */
static dc_mat4 fit_matrix(const camera *view, const samples *taken) {
    double rows[4][8] = {{0}};
    for (int i = 0; i < 4; i++) {
        rows[i][i] = rows[i][4 + i] = REGULARIZATION;
    }
    for (size_t s = 0; s < taken->count; s++) {
        const sample *item = &taken->items[s];
        const double w = view->affine ? undo(view, item->clip, 3) : 1;
        for (int j = 0; j < 4; j++) {
            const double world = undo(view, item->clip, j) / w;
            for (int i = 0; i < 4; i++) {
                rows[i][j] += (double)item->position[i] * item->position[j];
                rows[i][4 + j] += item->position[i] * world;
            }
        }
    }
    dc_mat4 matrix = dc_mat4_identity();
    const bool solved = solve(rows);
    for (int i = 0; solved && i < 16; i++) {
        if (!view->affine || i % 4 < 3) {
            matrix.m[i] = (float)rows[i / 4][4 + i % 4];
        }
    }
    return matrix;
}

dc_fit dc_fit_instances(const dc_fit_case *work, dc_mat4 *instances) {
    camera view;
    find_camera(work, &view);
    dc_fit fit = {view.matrix, dc_mat4_identity(), 0};
    samples taken;
    for (uint32_t instance = 0; instance < work->part->instance_count; instance++) {
        taken.count = 0;
        add_samples(work, instance, &taken);
        instances[instance] = fit_matrix(&view, &taken);
        for (size_t i = 0; i < taken.count; i++) {
            taken.items[i].instance = instances[instance];
        }
        fit.error = DC_MAX(fit.error, error_of(&fit, &taken, INFINITY));
    }
    return fit;
}
