/* A group grows from its simplest failure. What that still has after shrinking are the traits of
 * the fault. Each trait is widened as long as the cases that have them all mostly fail. */
#include "suite/conform/groups.h"

#include "base/memory.h"

#include <stdlib.h>

#define MOST_GROUPS 8U
/* Widening a trait may add a pass for every so many failures that it adds. */
#define FAILURES_FOR_A_PASS 4U

/* How a case's value must relate to the model's: from the strictest to the widest. */
typedef enum likeness {
    EQUAL,
    SIMILAR, /* a number that is as far from 0; an entry point that takes all that it takes */
    NOT_DEFAULT,
    ANY
} likeness;

typedef struct traits {
    dc_case model;
    likeness likenesses[DC_PARAMETER_COUNT];
} traits;

typedef struct grouping {
    dc_report *report;
    const dc_case *cases;
    dc_case plain;
    bool *grouped; /* for each result */
} grouping;

typedef struct census {
    size_t failures, passes;
} census;

static bool is_like(const grouping *self, const traits *group, size_t parameter, int64_t value) {
    const int64_t model = group->model.values[parameter];
    switch (group->likenesses[parameter]) {
    case SIMILAR:
        if (parameter == DC_NUMBER_OF(entry)) {
            return (dc_entry_at(model)->takes & ~dc_entry_at(value)->takes) == 0;
        }
        if (dc_parameter_at(parameter)->numbers && model) {
            return model > 0 ? value >= model : value <= model;
        }
        return value == model;
    case EQUAL:
        return value == model;
    case NOT_DEFAULT:
        return value != self->plain.values[parameter];
    default:
        return true;
    }
}

static bool has_traits(const grouping *self, const traits *group, const dc_case *test) {
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        if (!is_like(self, group, i, test->values[i])) {
            return false;
        }
    }
    return true;
}

static bool is_open_failure(const grouping *self, size_t i) {
    const dc_result *result = &self->report->results[i];
    return !self->grouped[i] && !result->trouble && dc_status_fails(result->status) &&
           result->status != DC_STATUS_UNEXPECTED_IMPROVEMENT;
}

static const dc_case *case_of(const grouping *self, size_t i) {
    return &self->cases[self->report->results[i].index];
}

static census count_with(const grouping *self, const traits *group) {
    census count = {0};
    for (size_t i = 0; i < self->report->count; i++) {
        const bool passed = self->report->results[i].status == DC_STATUS_PASS;
        if ((passed || is_open_failure(self, i)) && has_traits(self, group, case_of(self, i))) {
            ++*(passed ? &count.passes : &count.failures);
        }
    }
    return count;
}

static size_t settings_of(const grouping *self, const dc_case *test) {
    size_t count = 0;
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        count += test->values[i] != self->plain.values[i];
    }
    return count;
}

/* SIZE_MAX if none is left. */
static size_t simplest_failure(const grouping *self) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < self->report->count; i++) {
        if (is_open_failure(self, i) &&
            (best == SIZE_MAX ||
             settings_of(self, case_of(self, i)) < settings_of(self, case_of(self, best)))) {
            best = i;
        }
    }
    return best;
}

/* The narrowest traits that the model and the case that it was shrunk from both have. */
static traits traits_of(const grouping *self, const dc_case *model, const dc_case *seed) {
    traits group = {.model = *model};
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        group.likenesses[i] = model->values[i] == self->plain.values[i] ? ANY : EQUAL;
        while (!is_like(self, &group, i, seed->values[i])) {
            group.likenesses[i]++;
        }
    }
    return group;
}

static bool widen_one(const grouping *self, traits *group, size_t parameter) {
    const census now = count_with(self, group);
    traits wider = *group;
    while (wider.likenesses[parameter]++ < ANY) {
        const census then = count_with(self, &wider);
        if (then.failures > now.failures &&
            then.failures - now.failures >= (then.passes - now.passes) * FAILURES_FOR_A_PASS) {
            *group = wider;
            return true;
        }
    }
    return false;
}

static void widen(const grouping *self, traits *group) {
    for (bool widened = true; widened;) {
        widened = false;
        for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
            widened |= widen_one(self, group, i);
        }
    }
}

static void print_entry_kind(dc_text *text, uint32_t takes) {
    static const char *const kinds[] = {"indexed",       "range", "instanced", "base-vertex",
                                        "base-instance", "multi", "indirect",  "count"};
    dc_text_print(text, "any");
    for (size_t i = 0; i < DC_COUNT(kinds); i++) {
        if (takes >> i & 1) {
            dc_text_print(text, " %s", kinds[i]);
        }
    }
    dc_text_print(text, " entry point");
}

static void print_trait(dc_text *text, const grouping *self, const traits *group,
                        size_t parameter) {
    const likeness how = group->likenesses[parameter];
    const int64_t model = group->model.values[parameter];
    const char *key = dc_parameter_at(parameter)->key;
    if (how == SIMILAR && parameter == DC_NUMBER_OF(entry)) {
        print_entry_kind(text, dc_entry_at(model)->takes);
    } else if (how == NOT_DEFAULT && parameter == DC_NUMBER_OF(restart)) {
        dc_text_print(text, "restart on");
    } else if (how == NOT_DEFAULT) {
        dc_text_print(text, "%s other than ", key);
        dc_parameter_print(text, parameter, self->plain.values[parameter]);
    } else {
        const bool ranges = how == SIMILAR && dc_parameter_at(parameter)->numbers && model;
        dc_text_print(text, "%s%s", key, !ranges ? "=" : model > 0 ? ">=" : "<=");
        dc_parameter_print(text, parameter, model);
    }
}

static void print_group(dc_text *text, const grouping *self, const traits *group) {
    const census count = count_with(self, group);
    dc_text_print(text,
                  count.failures == 1 ? "%zu failure, which has" : "%zu failures, which all have",
                  count.failures);
    size_t printed = 0;
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        if (group->likenesses[i] != ANY) {
            dc_text_print(text, printed++ ? ", " : " ");
            print_trait(text, self, group, i);
        }
    }
    dc_text_print(text, "%s (%zu such case%s passed)", printed ? "" : " no setting in common",
                  count.passes, dc_plural(count.passes));
}

/* With nothing shrunk, the traits are the values that all the remaining failures share. */
static traits common_traits(const grouping *self, size_t seed) {
    traits group = traits_of(self, case_of(self, seed), case_of(self, seed));
    for (size_t i = 0; i < self->report->count; i++) {
        for (size_t j = 0; is_open_failure(self, i) && j < DC_PARAMETER_COUNT; j++) {
            while (!is_like(self, &group, j, case_of(self, i)->values[j])) {
                group.likenesses[j]++;
            }
        }
    }
    return group;
}

static bool note_group(const grouping *self, const traits *group, bool shrunk, dc_error *error) {
    dc_text text = {0};
    print_group(&text, self, group);
    if (shrunk) {
        dc_text_print(&text, "\n    shrunk to ");
        dc_case_print_name(&text, "minimal", &group->model);
    }
    for (size_t i = 0; i < self->report->count; i++) {
        self->grouped[i] |= has_traits(self, group, case_of(self, i));
    }
    char *note = dc_text_take(&text, error);
    const bool ok = note && dc_report_note(self->report, note, error);
    free(note);
    return ok;
}

bool dc_note_failure_groups(dc_report *report, const dc_case *cases, dc_case_shrinker *shrink,
                            void *context, dc_error *error) {
    const grouping self = {report, cases, dc_case_default(),
                           dc_allocate(report->count + 1, sizeof(bool), error)};
    bool ok = self.grouped != NULL;
    size_t seed;
    for (uint32_t count = 0; ok && (seed = simplest_failure(&self)) != SIZE_MAX; count++) {
        const bool shrinks = shrink && count < MOST_GROUPS;
        traits group = common_traits(&self, seed);
        if (shrinks) {
            dc_case model = *case_of(&self, seed);
            ok = shrink(context, &model, report->results[seed].status, error);
            group = traits_of(&self, &model, case_of(&self, seed));
            widen(&self, &group);
        }
        ok = ok && note_group(&self, &group, shrinks, error);
    }
    free(self.grouped);
    return ok;
}
