#include "results/report/merge.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/walk.h"
#include "results/report/record.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED_SHARDS 16U

typedef struct record {
    const char *place;
    dc_report report;
    json_t *json;
    size_t driver; /* the first record of the same driver, which has the label */
    char *label;
} record;

typedef struct merger {
    record *records;
    size_t count, drivers;
    dc_report *merged;
    dc_error *error;
} merger;

static bool load(const char *place, record *loaded, dc_error *error) {
    loaded->place = place;
    char *path;
    if (dc_path_has_extension(place, ".csv")) {
        path = dc_format(error, "%.*srun.json", (int)(basename(place) - place), place);
    } else {
        path = dc_format(error, dc_is_folder(place) ? "%s/run.json" : "%s", place);
    }
    const bool ok = path && dc_report_load(path, &loaded->report, &loaded->json, error);
    free(path);
    return ok &&
           (!json_object_get(loaded->json, "side_by_side") ||
            dc_fail(error, "%s is a merge of several drivers: give the runs themselves", place));
}

static const char *fact(const record *run, const char *name) {
    const char *value = json_string_value(json_object_get(run->report.facts, name));
    return value ? value : "";
}

/* Two whole runs are never shards of one, so they stand side by side even on the same driver. */
static bool belong_together(const record *a, const record *b) {
    return a->report.shard[1] > 1 && b->report.shard[1] > 1 &&
           !strcmp(fact(a, "driver"), fact(b, "driver")) &&
           !strcmp(fact(a, "renderer"), fact(b, "renderer")) &&
           !strcmp(fact(a, "version"), fact(b, "version"));
}

/* The renderer's first word, as "llvmpipe", and then "llvmpipe-2". */
static bool label(merger *self, size_t index) {
    const record *run = &self->records[index];
    const char *word = *fact(run, "renderer") ? fact(run, "renderer") : "run";
    int length = 0;
    while (isalnum((unsigned char)word[length])) {
        length++;
    }
    size_t namesakes = 1;
    for (size_t i = 0; i < index; i++) {
        const char *other = self->records[i].label;
        namesakes += other && !strncmp(other, word, (size_t)length) && strchr("-", other[length]);
    }
    self->drivers++;
    self->records[index].label = namesakes > 1
                                     ? dc_format(self->error, "%.*s-%zu", length, word, namesakes)
                                     : dc_format(self->error, "%.*s", length, word);
    return self->records[index].label != NULL;
}

static bool join_driver(merger *self, size_t index) {
    record *run = &self->records[index];
    run->driver = index;
    for (size_t i = 0; i < index; i++) {
        const record *other = &self->records[i];
        if (!belong_together(other, run)) {
            continue;
        }
        if (other->report.shard[1] != run->report.shard[1] ||
            other->report.case_list != run->report.case_list) {
            return dc_fail(self->error,
                           "%s and %s are not shards of one run: their cases, --filter or number "
                           "of shards differ",
                           other->place, run->place);
        }
        if (other->report.shard[0] == run->report.shard[0]) {
            return dc_fail(self->error, "%s and %s are both shard %u/%u", other->place, run->place,
                           run->report.shard[0], run->report.shard[1]);
        }
        run->driver = other->driver;
    }
    return run->driver != index || label(self, index);
}

static bool has_shard(const merger *self, size_t driver, uint32_t shard) {
    for (size_t i = driver; i < self->count; i++) {
        if (self->records[i].driver == driver && self->records[i].report.shard[0] == shard) {
            return true;
        }
    }
    return false;
}

/* NULL for none. One shard may well have nothing but skips. */
static const char *problem_of(const record *run) {
    const char *problem = json_string_value(json_object_get(run->json, "problem"));
    return problem && run->report.shard[1] > 1 &&
                   !strncmp(problem, DC_NOTHING_CHECKED, strlen(DC_NOTHING_CHECKED))
               ? NULL
               : problem;
}

static void find_gaps(const merger *self, size_t index, dc_error *gaps) {
    const record *run = &self->records[index];
    const uint32_t shards = run->report.shard[1];
    uint32_t missing = 0;
    for (uint32_t shard = 1; run->label && shard <= shards && missing < MOST_NAMED_SHARDS;
         shard++) {
        if (!has_shard(self, index, shard)) {
            dc_error_append(gaps, "%sshard %u/%u of %s is missing", *gaps->message ? "; " : "",
                            shard, shards, run->label);
            missing++;
        }
    }
    if (run->report.unfinished) {
        dc_error_append(gaps, "%s%s was cut short, with %zu case%s not run",
                        *gaps->message ? "; " : "", run->place, run->report.unfinished,
                        dc_plural(run->report.unfinished));
    } else if (problem_of(run)) {
        dc_error_append(gaps, "%s%s could not be done: %s", *gaps->message ? "; " : "", run->place,
                        problem_of(run));
    }
}

static void note_gaps(merger *self) {
    for (size_t i = 0; i < self->count; i++) {
        find_gaps(self, i, &self->merged->problem);
        self->merged->unfinished += self->records[i].report.unfinished;
    }
    self->merged->unfinished += self->merged->problem.message[0] && !self->merged->unfinished;
}

static bool add_results(merger *self, const record *run) {
    const char *prefix = self->drivers > 1 ? self->records[run->driver].label : "";
    bool ok = true;
    for (size_t i = 0; ok && i < run->report.count; i++) {
        dc_result result = run->report.results[i];
        char *name = dc_format(self->error, "%s%s%s", prefix, *prefix ? "/" : "", result.name);
        result.name = name;
        ok = name && dc_report_add(self->merged, &result, self->error);
        free(name);
    }
    for (size_t i = 0; ok && i < json_array_size(run->report.notes); i++) {
        const char *own = json_string_value(json_array_get(run->report.notes, i));
        char *note = dc_format(self->error, "%s: %s", run->place, own ? own : "");
        ok = dc_report_note(self->merged, note, self->error);
    }
    return ok;
}

/* `rows` maps each case's name to [name, status, ...], with null where a driver has none. */
static bool fill_column(const merger *self, const record *run, size_t column, json_t *rows) {
    bool ok = true;
    for (size_t i = 0; ok && i < run->report.count; i++) {
        const dc_result *result = &run->report.results[i];
        json_t *row = json_object_get(rows, result->name);
        if (!row) {
            row = json_pack("[s]", result->name);
            ok = json_object_set_new(rows, result->name, row) == 0;
        }
        while (ok && json_array_size(row) <= self->drivers) {
            ok = json_array_append_new(row, json_null()) == 0;
        }
        ok = ok && !json_array_set_new(row, column, json_string(dc_status_name(result->status)));
    }
    return ok;
}

/* A feature that one driver lacks and another passes is no news. */
static bool is_quiet(const json_t *status) {
    const char *name = json_string_value(status);
    return !name || !strcmp(name, dc_status_name(DC_STATUS_PASS)) ||
           !strcmp(name, dc_status_name(DC_STATUS_SKIP));
}

static bool row_differs(const json_t *row) {
    bool quiet = true;
    bool same = true;
    for (size_t i = 1; i < json_array_size(row); i++) {
        quiet = quiet && is_quiet(json_array_get(row, i));
        same = same && json_equal(json_array_get(row, i), json_array_get(row, 1));
    }
    return !quiet && !same;
}

static bool set_side_by_side(merger *self) {
    json_t *table = self->merged->side_by_side = json_pack("{s[] s[]}", "drivers", "cases");
    json_t *drivers = json_object_get(table, "drivers");
    json_t *rows = json_object();
    bool ok = table != NULL;
    for (size_t first = 0; ok && first < self->count; first++) {
        const record *run = &self->records[first];
        ok = !run->label ||
             (!json_object_set_new(run->report.facts, "label", json_string(run->label)) &&
              !json_array_append(drivers, run->report.facts));
        for (size_t i = first; ok && i < self->count; i++) {
            ok = self->records[i].driver != first ||
                 fill_column(self, &self->records[i], json_array_size(drivers), rows);
        }
    }
    const char *name;
    json_t *row;
    json_object_foreach(rows, name, row) {
        ok = ok && (!row_differs(row) || !json_array_append(json_object_get(table, "cases"), row));
    }
    json_decref(rows);
    return ok || dc_fail_memory(self->error);
}

static bool merge(merger *self, const dc_words *places) {
    for (size_t i = 0; i < self->count; i++) {
        if (!load(places->items[i], &self->records[i], self->error) || !join_driver(self, i)) {
            return false;
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        if (!add_results(self, &self->records[i])) {
            return false;
        }
    }
    if (self->drivers == 1) {
        self->merged->facts = json_incref(self->records[0].report.facts);
        self->merged->case_list = self->records[0].report.case_list;
    }
    note_gaps(self);
    return self->drivers == 1 || set_side_by_side(self);
}

bool dc_merge(const dc_words *places, dc_report *report, dc_error *error) {
    *report = (dc_report){.command = "merge"};
    merger self = {dc_allocate(places->count, sizeof(record), error), places->count, 0, report,
                   error};
    const bool ok = self.records && merge(&self, places);
    for (size_t i = 0; self.records && i < self.count; i++) {
        dc_report_free(&self.records[i].report);
        json_decref(self.records[i].json);
        free(self.records[i].label);
    }
    free(self.records);
    return ok;
}
