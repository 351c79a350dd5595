#include "scene/lint/usage.h"

#include "base/memory.h"

#include <stdlib.h>

static int compare_arrays(const dc_usage *a, const dc_usage *b) {
    return 2 * DC_COMPARE(a->array[0], b->array[0]) + DC_COMPARE(a->array[1], b->array[1]);
}

static int compare_purposes(const dc_usage *a, const dc_usage *b) {
    return 4 * DC_COMPARE(a->length, b->length) + 2 * DC_COMPARE(a->purpose[0], b->purpose[0]) +
           DC_COMPARE(a->purpose[1], b->purpose[1]);
}

static int by_purpose(const void *first, const void *second) {
    const dc_usage *a = *(dc_usage *const *)first;
    const dc_usage *b = *(dc_usage *const *)second;
    return 32 * compare_arrays(a, b) + 16 * DC_COMPARE(a->start, b->start) +
           2 * compare_purposes(a, b) + DC_COMPARE(a, b);
}

static int by_draw_order(const void *first, const void *second) {
    return DC_COMPARE(*(dc_usage *const *)first, *(dc_usage *const *)second);
}

static void measure_pile(dc_usage **pile, size_t count, int64_t limit, int64_t previous_end) {
    for (size_t i = 1; i < count; i++) {
        pile[i]->repeat = compare_purposes(pile[i - 1], pile[i]) == 0;
    }
    qsort(pile, count, sizeof(dc_usage *), by_draw_order);
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        pile[i]->below = sum;
        sum += pile[i]->repeat ? 0 : pile[i]->length;
    }
    for (size_t i = 0; i < count; i++) {
        dc_usage *usage = pile[i];
        usage->pile = sum;
        usage->rank = (uint32_t)i;
        usage->calls = (uint32_t)count;
        usage->room = DC_MIN(limit, usage->capacity) - usage->start;
        usage->previous_end = previous_end;
    }
}

static void measure_array(dc_usage **uses, size_t count) {
    int64_t covered = 0;
    int64_t reached = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const int64_t previous_end = reached;
        for (; end < count && uses[end]->start == uses[first]->start; end++) {
            const int64_t last = DC_MIN(uses[end]->start + uses[end]->length, uses[end]->capacity);
            covered += DC_MAX(last - DC_MAX(uses[end]->start, reached), 0);
            reached = DC_MAX(reached, last);
        }
        measure_pile(uses + first, end - first, end < count ? uses[end]->start : INT64_MAX,
                     previous_end);
    }
    qsort(uses, count, sizeof(dc_usage *), by_draw_order);
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uses[i]->earlier = total;
        total += uses[i]->repeat ? 0 : uses[i]->length;
    }
    for (size_t i = 0; i < count; i++) {
        uses[i]->total = total;
        uses[i]->covered = covered;
    }
}

bool dc_compare_usages(dc_usage *usages, size_t count, dc_error *error) {
    dc_usage **sorted = dc_allocate(count, sizeof(dc_usage *), error);
    if (!sorted) {
        return false;
    }
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (usages[i].length > 0) {
            sorted[used++] = &usages[i];
        }
    }
    qsort(sorted, used, sizeof(dc_usage *), by_purpose);
    for (size_t first = 0, end = 0; first < used; first = end) {
        while (end < used && compare_arrays(sorted[first], sorted[end]) == 0) {
            end++;
        }
        measure_array(sorted + first, end - first);
    }
    free(sorted);
    return true;
}
