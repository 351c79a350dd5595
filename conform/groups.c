/* A group grows from its simplest failure. What that still has after shrinking are the traits of
 * the fault. Each trait is widened as long as the cases that it lets in mostly fail. Failures that
 * shrink to the same case are one group, which is described by what its members have in common. */
#include "conform/groups.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define MOST_SHRUNK 24U
#define MOST_WORDS 6
/* Widening a trait may add a pass for every so many failures that it adds. */
#define FAILURES_FOR_A_PASS 4U

/* In the order of the bits of DC_TAKES_INDICES and its like. */
static const char *const ENTRY_KINDS[] = {"indexed",       "range", "instanced", "base-vertex",
                                          "base-instance", "multi", "indirect",  "count"};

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
    uint64_t words[DC_PARAMETER_COUNT]; /* if not 0, a bit for each value that is allowed */
    uint32_t lacks;                     /* what the entry point does not take */
} traits;

typedef struct grouping {
    dc_report *report;
    const dc_grouper *grouper;
    const dc_case *cases;
    dc_case plain;
    uint8_t *groups; /* for each result: from 1, or 0 for none yet */
    dc_case models[MOST_SHRUNK];
    uint8_t count;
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
        if (!is_like(self, group, i, test->values[i]) ||
            (group->words[i] && !(group->words[i] >> test->values[i] & 1))) {
            return false;
        }
    }
    return !dc_case_takes(test, group->lacks);
}

static bool is_open_failure(const grouping *self, size_t i) {
    const dc_result *result = &self->report->results[i];
    return !self->groups[i] && !result->trouble && dc_status_fails(result->status) &&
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

static void narrow_to(const grouping *self, traits *group, const traits *narrower) {
    const census now = count_with(self, group);
    const census then = count_with(self, narrower);
    if (now.failures > 1 && then.failures == now.failures && 2 * then.passes < now.passes) {
        *group = *narrower;
    }
}

/* A default is a trait too, if most of the passing cases lack it and no failure does. */
static void narrow(const grouping *self, traits *group) {
    for (size_t i = 0; i < DC_COUNT(ENTRY_KINDS); i++) {
        traits narrower = *group;
        narrower.lacks |= 1U << i;
        narrow_to(self, group, &narrower);
    }
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        if (group->likenesses[i] == ANY && group->model.values[i] == self->plain.values[i]) {
            traits narrower = *group;
            narrower.likenesses[i] = EQUAL;
            narrow_to(self, group, &narrower);
        }
    }
}

static void widen(const grouping *self, traits *group) {
    for (bool widened = true; widened;) {
        widened = false;
        for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
            widened |= widen_one(self, group, i);
        }
    }
}

static void print_entry_kind(dc_text *text, const traits *group) {
    const bool similar = group->likenesses[DC_NUMBER_OF(entry)] == SIMILAR;
    const uint32_t takes = similar ? dc_entry_at(group->model.entry)->takes : 0;
    dc_text_print(text, "any");
    for (size_t i = 0; i < DC_COUNT(ENTRY_KINDS); i++) {
        if ((takes | group->lacks) >> i & 1) {
            dc_text_print(text, " %s%s", takes >> i & 1 ? "" : "non-", ENTRY_KINDS[i]);
        }
    }
    dc_text_print(text, " entry point");
}

static void print_trait(dc_text *text, const grouping *self, const traits *group,
                        size_t parameter) {
    const likeness how = group->likenesses[parameter];
    const int64_t model = group->model.values[parameter];
    const char *key = dc_parameter_at(parameter)->key;
    if (parameter == DC_NUMBER_OF(entry) && (how == SIMILAR || group->lacks)) {
        print_entry_kind(text, group);
    } else if (how == NOT_DEFAULT && parameter == DC_NUMBER_OF(restart)) {
        dc_text_print(text, "restart on");
    } else if (group->words[parameter]) {
        dc_text_print(text, "%s=", key);
        for (uint64_t rest = group->words[parameter]; rest; rest &= rest - 1) {
            dc_parameter_print(text, parameter, __builtin_ctzll(rest));
            dc_text_print(text, "%s", rest & (rest - 1) ? "|" : "");
        }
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
        if (group->likenesses[i] != ANY || (i == DC_NUMBER_OF(entry) && group->lacks)) {
            dc_text_print(text, printed++ ? ", " : " ");
            print_trait(text, self, group, i);
        }
    }
    dc_text_print(text, "%s (%zu such case%s passed)", printed ? "" : " no setting in common",
                  count.passes, dc_plural(count.passes));
}

/* Adds the failures that are like the seed to the group of the case that it was shrunk to. */
static void gather(grouping *self, size_t seed, const dc_case *model) {
    traits group = traits_of(self, model, case_of(self, seed));
    widen(self, &group);
    uint8_t number = 0;
    while (number < self->count && memcmp(&self->models[number], model, sizeof *model) != 0) {
        number++;
    }
    self->models[number] = *model;
    self->count = DC_MAX(self->count, (uint8_t)(number + 1));
    for (size_t i = 0; i < self->report->count; i++) {
        if (is_open_failure(self, i) && has_traits(self, &group, case_of(self, i))) {
            self->groups[i] = (uint8_t)(number + 1);
        }
    }
}

/* "type=i32|u32" says more than "type other than f32". */
static void list_words(const grouping *self, traits *group, size_t parameter) {
    if (group->likenesses[parameter] != NOT_DEFAULT || dc_parameter_at(parameter)->numbers ||
        parameter == DC_NUMBER_OF(restart)) {
        return;
    }
    uint64_t words = 0;
    for (size_t i = 0; i < self->report->count; i++) {
        words |= (uint64_t)is_open_failure(self, i) << case_of(self, i)->values[parameter];
    }
    group->words[parameter] = __builtin_popcountll(words) <= MOST_WORDS ? words : 0;
}

/* Describes the failures that are in no group by what they share with the model. */
static char *describe_group(const grouping *self, const dc_case *model, dc_error *error) {
    traits group = traits_of(self, model, model);
    for (size_t i = 0; i < self->report->count; i++) {
        for (size_t j = 0; is_open_failure(self, i) && j < DC_PARAMETER_COUNT; j++) {
            while (!is_like(self, &group, j, case_of(self, i)->values[j])) {
                group.likenesses[j]++;
            }
        }
    }
    for (size_t i = 0; i < DC_PARAMETER_COUNT; i++) {
        list_words(self, &group, i);
    }
    narrow(self, &group);
    dc_text text = {0};
    print_group(&text, self, &group);
    return dc_text_take(&text, error);
}

/* The group is the failures that are open, of which `seed` is one. */
static bool hand_over(const grouping *self, uint32_t number, const dc_case *minimal, size_t seed,
                      dc_error *error) {
    for (size_t i = 0; i < self->report->count; i++) {
        if (is_open_failure(self, i)) {
            self->report->results[i].group = number;
        }
    }
    const dc_grouper *grouper = self->grouper;
    char *summary = describe_group(self, minimal ? minimal : case_of(self, seed), error);
    const bool ok = summary && grouper->receive(grouper->context, summary, minimal,
                                                &self->report->results[seed], error);
    free(summary);
    return ok;
}

/* One group at a time is opened again, and last the failures that were not shrunk. */
static bool hand_over_all(grouping *self, dc_error *error) {
    uint8_t *groups = self->groups;
    self->groups = dc_allocate(self->report->count + 1, 1, error);
    bool ok = self->groups != NULL;
    for (uint8_t number = 0; ok && number <= self->count; number++) {
        const bool shrunk = number < self->count;
        for (size_t i = 0; i < self->report->count; i++) {
            self->groups[i] = groups[i] != (shrunk ? number + 1 : 0);
        }
        const size_t seed = simplest_failure(self);
        ok = seed == SIZE_MAX ||
             hand_over(self, number + 1U, shrunk ? &self->models[number] : NULL, seed, error);
    }
    free(groups);
    return ok;
}

bool dc_group_failures(dc_report *report, const dc_case *cases, const dc_grouper *grouper,
                       dc_error *error) {
    grouping self = {.report = report,
                     .grouper = grouper,
                     .cases = cases,
                     .plain = dc_case_default(),
                     .groups = dc_allocate(report->count + 1, 1, error)};
    bool ok = self.groups != NULL;
    for (uint32_t shrunk = 0; ok && grouper->shrink && shrunk < MOST_SHRUNK; shrunk++) {
        const size_t seed = simplest_failure(&self);
        if (seed == SIZE_MAX) {
            break;
        }
        dc_case model = *case_of(&self, seed);
        bool in_time = true;
        ok = grouper->shrink(grouper->context, &model, report->results[seed].status, &in_time,
                             error);
        if (!in_time) {
            break;
        }
        gather(&self, seed, &model);
    }
    ok = ok && hand_over_all(&self, error);
    free(self.groups);
    return ok;
}
