/* Runs a routine's steps on a band of lanes at a time: as many as fit in the accumulator. */
#include "ref/kernel/evaluate.h"

#include "ref/kernel/evaluate_reads.h"
#include "shader/arithmetic.h"
#include "shader/limits.h"

/* Half of the 16 vector registers that every set has at least. */
#define VECTORS 8
#define BAND_LANES (VECTORS * LANES)

#define EACH_VECTOR for (int v = 0; v < VECTORS; v++)

typedef struct band {
    const dc_routine_code *code;
    const dc_bindings *bindings;
    const uint32_t *constants;
    uint32_t *lanes; /* its first, in row 0 */
    uint32_t count;
    uint64_t loop_steps;  /* of all its lanes together */
    vint in_use[VECTORS]; /* a mask */
    vint lane_loop_steps[VECTORS];
    vint before[VECTORS], after[VECTORS]; /* the accumulator, around a call */
} band;

INLINE vint *row_of(uint32_t *lanes, uint32_t row) {
    return (vint *)(lanes + (size_t)row * DC_ROW_LANES);
}

/* Most steps work on the whole band. What an idle lane holds may be a denormal, which would take a
 * hundred times as long. */
static void clear_idle_lanes(const band *b, uint32_t row) {
    vint *vectors = row_of(b->lanes, row);
    for (uint32_t v = b->count / LANES; v < VECTORS; v++) {
        vectors[v] &= b->in_use[v];
    }
}

static __attribute__((noinline)) void run_long_step(band *b, const dc_routine_step *step) {
    const vint constant =
        step->kind & DC_A_CONSTANT ? (vint)splat_uint(b->constants[step->a]) : (vint){0};
    const vint *second = step->kind & DC_A_CONSTANT ? &constant : row_of(b->lanes, step->a);
    const size_t stride = step->kind & DC_A_CONSTANT ? 0 : 1;
    const size_t vectors = (b->count + LANES - 1) / LANES;
    switch (step->c) {
#define LONG_STEP(name, traits, definition)                                                        \
    case DC_OP_##name:                                                                             \
        _Pragma("GCC unroll 1") for (size_t v = 0; v < vectors; v++) {                             \
            b->after[v] = apply_##name(b->before[v], second[v * stride]);                          \
        }                                                                                          \
        break;
        DC_LONG_OPERATIONS(LONG_STEP)
    default:
        __builtin_unreachable();
    }
}

static __attribute__((noinline)) void take_derivatives(band *b, uint32_t kind) {
    for (size_t v = 0; v < (b->count + LANES - 1) / LANES; v++) {
        const vfloat pixels = (vfloat)b->before[v];
        const vfloat low = zip_low(pixels, pixels);
        const vfloat high = zip_high(pixels, pixels);
        const vfloat corners[4] = {zip_low(low, low), zip_high(low, low), zip_low(high, high),
                                   zip_high(high, high)};
        const vfloat first = (kind & DC_ALONG_Y ? corners[2] : corners[1]) - corners[0];
        const vfloat second = corners[3] - (kind & DC_ALONG_Y ? corners[1] : corners[2]);
        const vfloat pair = zip_low(first, kind & DC_COARSE ? first : second);
        b->after[v] = (vint)(kind & DC_ALONG_Y ? pair : zip_low(pair, pair));
    }
}

static __attribute__((noinline)) void run_read(const band *b, const dc_read *read) {
    evaluate_read(b->code, b->bindings, read, b->lanes, b->count);
    for (size_t i = 0; b->count < BAND_LANES && i < DC_COUNT(read->results); i++) {
        if (read->results[i] != DC_NOT_FOUND) {
            clear_idle_lanes(b, read->results[i]);
        }
    }
}

INLINE bool has_lanes(const band *b, const vint *mask) {
    vint any = {0};
    EACH_VECTOR {
        any |= mask[v] & b->in_use[v];
    }
    return lane_bits(any_bit(any));
}

/* Each lane has its own count, so that the limit does not depend on the rest of its batch. */
INLINE bool count_loop_step(band *b, const vint *mask) {
    vint past = {0};
    EACH_VECTOR {
        b->lane_loop_steps[v] = (b->loop_steps ? b->lane_loop_steps[v] : past) - mask[v];
    }
    if (++b->loop_steps <= DC_MAX_LOOP_STEPS) {
        return true;
    }
    /* The step that finds the loop's test false is none of its own. */
    for (int v = 0; v < VECTORS; v++) {
        past |= (b->lane_loop_steps[v] > (int32_t)DC_MAX_LOOP_STEPS + 1) & b->in_use[v];
    }
    return !lane_bits(any_bit(past));
}

/* The operands of a step, for vector v. */
#define SUM accumulator[v]
#define ROW_A row_a[v]
#define ROW_B row_b[v]

#define STEP(kind, result)                                                                         \
    case kind: {                                                                                   \
        __attribute__((unused)) const vint *const row_a =                                          \
            row_of(lanes, (kind)&DC_A_CONSTANT ? 0 : step->a);                                     \
        __attribute__((unused)) const vint *const row_b = row_of(lanes, step->b);                  \
        EACH_VECTOR {                                                                              \
            SUM = result;                                                                          \
        }                                                                                          \
        continue;                                                                                  \
    }
#define CONSTANT_A ((vint)splat_uint(constants[step->a]))
#define CONSTANT_B ((vint)splat_uint(constants[step->b]))

#define UNARY_STEP(name, traits, definition)                                                       \
    STEP(DC_STEP(DC_OP_##name, DC_A_CONSTANT), apply_##name(SUM, SUM))
#define BINARY_STEPS(name, traits, definition)                                                     \
    STEP(DC_STEP(DC_OP_##name, 0), apply_##name(SUM, ROW_A))                                       \
    STEP(DC_STEP(DC_OP_##name, DC_A_CONSTANT), apply_##name(SUM, CONSTANT_A))                      \
    STEP(DC_STEP(DC_OP_##name, DC_A_FIRST), apply_##name(ROW_A, SUM))                              \
    STEP(DC_STEP(DC_OP_##name, DC_A_FIRST + DC_A_CONSTANT), apply_##name(CONSTANT_A, SUM))

static __attribute__((noinline)) bool run_band(band *b) {
    const dc_routine_step *const steps = b->code->steps;
    const uint32_t *const constants = b->constants;
    uint32_t *const lanes = b->lanes;
    vint accumulator[VECTORS] = {0};
    for (const dc_routine_step *next = steps;;) {
        const dc_routine_step *const step = next++;
        switch (step->kind) {
            DC_UNARY_OPERATIONS(UNARY_STEP)
            DC_BINARY_OPERATIONS(BINARY_STEPS)
            STEP(DC_STEP_SELECT, blend_int(SUM, ROW_A, ROW_B))
            STEP(DC_STEP_SELECT + DC_A_CONSTANT, blend_int(SUM, CONSTANT_A, ROW_B))
            STEP(DC_STEP_SELECT + DC_B_CONSTANT, blend_int(SUM, ROW_A, CONSTANT_B))
            STEP(DC_STEP_SELECT + DC_A_CONSTANT + DC_B_CONSTANT,
                 blend_int(SUM, CONSTANT_A, CONSTANT_B))
            STEP(DC_STEP_LOAD, ROW_A)
            STEP(DC_STEP_LOAD + DC_A_CONSTANT, CONSTANT_A)
            STEP(DC_STEP_PRODUCT, apply_MULTIPLY(ROW_A, ROW_B))
            STEP(DC_STEP_PRODUCT + DC_A_CONSTANT, apply_MULTIPLY(CONSTANT_A, ROW_B))
            STEP(DC_STEP_ADD_PRODUCT, apply_ADD(SUM, apply_MULTIPLY(ROW_A, ROW_B)))
            STEP(DC_STEP_ADD_PRODUCT + DC_A_CONSTANT,
                 apply_ADD(SUM, apply_MULTIPLY(CONSTANT_A, ROW_B)))
            STEP(DC_STEP_SUBTRACT_PRODUCT, apply_SUBTRACT(SUM, apply_MULTIPLY(ROW_A, ROW_B)))
            STEP(DC_STEP_SUBTRACT_PRODUCT + DC_A_CONSTANT,
                 apply_SUBTRACT(SUM, apply_MULTIPLY(CONSTANT_A, ROW_B)))
        case DC_STEP_STORE: {
            vint *const row = row_of(lanes, step->a);
            EACH_VECTOR {
                row[v] = SUM;
            }
            continue;
        }
        case DC_STEP_SKIP:
            next = has_lanes(b, row_of(lanes, step->a)) ? next : steps + step->c;
            continue;
        case DC_STEP_SKIP + DC_A_CONSTANT:
            next = constants[step->a] ? next : steps + step->c;
            continue;
        case DC_STEP_REPEAT:
            if (!has_lanes(b, row_of(lanes, step->a))) {
                next = steps + step->c;
            } else if (!count_loop_step(b, row_of(lanes, step->a))) {
                return false;
            }
            continue;
        case DC_STEP_JUMP:
            next = steps + step->c;
            continue;
        case DC_STEP_LONG:
        case DC_STEP_LONG + DC_A_CONSTANT:
        case DC_STEP_DERIVATIVE:
            EACH_VECTOR {
                b->before[v] = SUM;
            }
            if (step->kind == DC_STEP_DERIVATIVE) {
                take_derivatives(b, step->c);
            } else {
                run_long_step(b, step);
            }
            break;
        case DC_STEP_READ:
            run_read(b, &b->code->reads[step->c]);
            break;
        case DC_STEP_END:
            return true;
        default:
            __builtin_unreachable();
        }
        /* No vector register outlives a call. */
        EACH_VECTOR {
            SUM = b->after[v];
        }
    }
}

bool evaluate(const dc_routine *routine, const dc_bindings *bindings, const uint32_t *constants,
              dc_row *rows, uint32_t count) {
    assert(count <= DC_ROW_LANES);
    band b;
    b.code = routine->code;
    b.bindings = bindings;
    b.constants = constants;
    for (uint32_t first = 0; first < count; first += BAND_LANES) {
        b.lanes = (uint32_t *)rows + first;
        b.count = DC_MIN(count - first, BAND_LANES);
        b.loop_steps = 0;
        EACH_VECTOR {
            b.in_use[v] = lane_numbers() + v * LANES < (int32_t)b.count;
            b.after[v] = (vint){0};
        }
        for (uint32_t i = 0; b.count < BAND_LANES && i < routine->input_count; i++) {
            clear_idle_lanes(&b, routine->inputs[i].row);
        }
        if (!run_band(&b)) {
            return false;
        }
    }
    return true;
}
