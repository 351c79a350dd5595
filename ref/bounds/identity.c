#include "ref/bounds/identity.h"

#include "base/memory.h"
#include "base/table.h"

#include <float.h>

/* Adding 0 makes the two zeros one. */
static uint64_t hash_floats(uint64_t hash, const float *values, size_t count) {
    float canonical[16];
    for (size_t i = 0; i < count; i++) {
        canonical[i] = values[i] + 0;
    }
    return dc_hash(hash, canonical, count * sizeof *values);
}

/* The bits from the sum of the values' magnitudes down to the lowest bit of any. */
static int bits_spanned(const float *values, size_t count) {
    int lowest = INT16_MAX;
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        int exponent;
        const uint32_t digits = (uint32_t)ldexpf(frexpf(fabsf(values[i]), &exponent), FLT_MANT_DIG);
        if (digits) {
            lowest = DC_MIN(lowest, exponent - FLT_MANT_DIG + __builtin_ctz(digits));
            sum += fabsf(values[i]);
        }
    }
    return sum > 0 ? (int)ceilf(log2f(sum)) - lowest : 0;
}

/* The bits that multiplying by the matrix may add to a vector's x, y, w and, if asked, z. */
static int bits_added(const dc_mat4 *matrix, bool with_z) {
    const dc_mat4 rows = dc_mat4_transpose(matrix);
    int most = 0;
    for (size_t row = 0; row < 4; row++) {
        most = row == DC_Z && !with_z ? most : DC_MAX(most, bits_spanned(rows.m + 4 * row, 4));
    }
    return most;
}

/* Any other would be rounded on its way through a quaternion. */
static bool only_moves_and_scales(const dc_mat4 *matrix) {
    for (int i = 0; i < 12; i++) {
        if (i % 5 == 0 ? !(matrix->m[i] > 0) : matrix->m[i] != 0) {
            return false;
        }
    }
    return true;
}

/* What is left of single precision for a position, once the matrices have had theirs. */
static int spare_bits(const dc_primitive *primitive, const dc_bounded_scene *bounded,
                      const dc_mat4 *instance) {
    const dc_draw *draw = primitive->part->draw;
    if (!only_moves_and_scales(instance) || primitive->depth_clipped || draw->morph_targets ||
        draw->order != DC_ORDER_VP_INSTANCE_PART || draw->attributes[DC_SLOT_POSITION].normalized ||
        bounded->tolerance.vertex_rounding > DC_FLOAT_ROUNDING) {
        return -1;
    }
    const int left = FLT_MANT_DIG - bits_added(&draw->view_projection, false);
    /* Rows may differ in scale, so these two count as wholes. */
    return left <= 0 ? -1
                     : left - bits_spanned(instance->m, 16) -
                           bits_spanned(primitive->part->part->transform.m, 16);
}

/* No order of the arithmetic rounds, so only the result matters. */
static uint64_t exact_identity(const dc_bounded_part *part, const dc_mat4 *instance,
                               const float position[4]) {
    float local[4];
    float world[4];
    float clip[4];
    dc_mat4_apply(&part->part->transform, position, local);
    dc_mat4_apply(instance, local, world);
    dc_mat4_apply(&part->draw->view_projection, world, clip);
    clip[DC_Z] = 0;
    return hash_floats(0, clip, 4);
}

static uint64_t hash_morphs(uint64_t hash, const dc_invocation *at) {
    const uint32_t targets = at->part->draw->morph_targets;
    float value[4];
    for (uint32_t target = 0; target < targets; target++) {
        dc_invocation_fetch(at, DC_SLOT_MORPH_POSITION + target, value);
        hash = hash_floats(hash, value, 4);
    }
    if (targets) {
        dc_invocation_fetch(at, DC_SLOT_MORPH_WEIGHTS, value);
        hash = hash_floats(hash, value, 4);
    }
    return hash;
}

/* A lit draw's shader may work out its positions in another order. */
static uint64_t hash_matrices(const dc_bounded_part *part, const dc_mat4 *instance) {
    uint64_t hash = 2U * part->draw->order + part->draw->lit;
    hash = hash_floats(hash, part->draw->view_projection.m, 16);
    hash = hash_floats(hash, part->part->transform.m, 16);
    return hash_floats(hash, instance->m, 16);
}

void dc_primitive_identify(dc_primitive *primitive, const dc_bounded_scene *bounded) {
    dc_mat4 instance;
    uint64_t matrices = 0;
    int spare = 0;
    for (int i = 0; !primitive->has_identities && i < 3; i++) {
        const dc_invocation at = dc_primitive_invocation(primitive, bounded, i);
        if (i == 0 || !primitive->part->rigid) {
            dc_invocation_matrix(&at, &instance);
            matrices = hash_matrices(primitive->part, &instance);
            spare = spare_bits(primitive, bounded, &instance);
        }
        float position[4];
        dc_invocation_fetch(&at, DC_SLOT_POSITION, position);
        primitive->identities[i].inputs = hash_morphs(hash_floats(matrices, position, 4), &at);
        primitive->identities[i].exact_place =
            spare >= 0 && bits_spanned(position, 4) <= spare
                ? exact_identity(primitive->part, &instance, position)
                : 0;
    }
    primitive->has_identities = true;
}

static bool moves_vertices(dc_slot slot) {
    return slot == DC_SLOT_POSITION || (slot >= DC_SLOT_MATRIX && slot < DC_SLOT_MATRIX + 4) ||
           (slot >= DC_SLOT_MORPH_WEIGHTS && slot < DC_SLOT_MORPH_NORMAL);
}

static bool reads_the_same(const dc_invocation *one, const dc_invocation *other, dc_slot slot) {
    const dc_attribute *attribute = &one->part->draw->attributes[slot];
    if (!attribute->enabled || !attribute->divisor) {
        return true;
    }
    return dc_mask4_all(dc_invocation_read(one, slot) == dc_invocation_read(other, slot));
}

/* GL 4.6, A.1: the same shader with the same inputs gives the same fragments. */
bool dc_instance_is_eclipsed(const dc_bounded_scene *bounded, const dc_bounded_part *part,
                             uint32_t instance) {
    const dc_draw *draw = part->draw;
    const bool first_wins = draw->depth_test == DC_DEPTH_LESS && !draw->depth_read_only;
    const uint32_t winner = first_wins ? instance - 1 : instance + 1;
    const dc_screen_box *places = bounded->places + part->first_instance;
    const dc_invocation one = {bounded->scene, part, instance, 0};
    const dc_invocation other = {bounded->scene, part, winner, 0};
    if (winner >= part->part->instance_count || (draw->alpha == DC_ALPHA_BLEND && !first_wins) ||
        memcmp(&places[instance].pixels, &places[winner].pixels, sizeof(dc_box)) != 0) {
        return false;
    }
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if ((moves_vertices(slot) || draw->alpha_cutoff > 0) && dc_draw_reads(draw, slot) &&
            !reads_the_same(&one, &other, slot)) {
            return false;
        }
    }
    return true;
}
