#include "scene/generate/height_field.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

/* Each octave has half the spacing of the last, and a smaller share of the height. */
static const double OCTAVE_SHARES[] = {0.7, 0.22, 0.08};

/* Beyond this the noise repeats, so that a lattice point fits in 32 bits. */
#define LATTICE_PERIOD 0x1p31

static double lattice_value(uint64_t seed, uint64_t column, uint64_t row) {
    dc_random random = {seed + (row << 32 | column)};
    return dc_random_between(&random, 0, 1);
}

static double smooth_mix(double from, double to, double share) {
    return from + (to - from) * (share * share * (3 - 2 * share));
}

static double value_noise(uint64_t seed, double x, double z) {
    x = fmod(x, LATTICE_PERIOD);
    z = fmod(z, LATTICE_PERIOD);
    const uint64_t column = (uint64_t)x;
    double rows[2];
    for (uint64_t i = 0; i < 2; i++) {
        const uint64_t row = (uint64_t)z + i;
        rows[i] = smooth_mix(lattice_value(seed, column, row), lattice_value(seed, column + 1, row),
                             x - floor(x));
    }
    return smooth_mix(rows[0], rows[1], z - floor(z));
}

void dc_height_field_fill(const dc_height_field *field, double height, double spacing,
                          uint64_t seed) {
    float *out = field->heights;
    for (uint32_t row = 0; row <= field->cells[1]; row++) {
        for (uint32_t column = 0; column <= field->cells[0]; column++) {
            dc_random seeds = {seed};
            double sum = 0;
            for (size_t octave = 0; octave < DC_COUNT(OCTAVE_SHARES); octave++) {
                const double frequency = (double)(1U << octave) / spacing;
                sum += OCTAVE_SHARES[octave] *
                       value_noise(dc_random_next(&seeds),
                                   frequency * field->size[0] * column / field->cells[0],
                                   frequency * field->size[1] * row / field->cells[1]);
            }
            *out++ = (float)(height * sum);
        }
    }
}

double dc_height_field_at(const dc_height_field *field, double x, double z) {
    double within[2] = {x, z};
    size_t cell[2];
    for (int axis = 0; axis < 2; axis++) {
        const double share = within[axis] / field->size[axis] + 0.5;
        const double along = (share > 0 ? DC_MIN(share, 1) : 0) * field->cells[axis];
        cell[axis] = DC_MIN((size_t)along, field->cells[axis] - 1);
        within[axis] = along - (double)cell[axis];
    }
    const size_t row = field->cells[0] + 1;
    const float *corner = field->heights + cell[1] * row + cell[0];
    /* A cell is cut along the diagonal from its first corner to its last. */
    const double beside = within[0] > within[1] ? corner[1] : corner[row];
    return corner[0] + DC_MAX(within[0], within[1]) * (beside - corner[0]) +
           DC_MIN(within[0], within[1]) * (corner[row + 1] - beside);
}
