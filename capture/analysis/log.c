#include "capture/analysis/log.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* Past this many, findings of one id are folded whatever their place. */
#define MOST_FINDINGS 100U

dc_count_text dc_count(uint64_t number) {
    char digits[sizeof(dc_count_text)];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    dc_count_text grouped = {""};
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0) {
            grouped.text[to++] = ',';
        }
        grouped.text[to++] = digits[from];
    }
    return grouped;
}

bool dc_log_allows(const dc_log *log, const char *id) {
    for (size_t i = 0; i < log->allowed_count; i++) {
        if (!strcmp(log->allowed[i], id)) {
            return true;
        }
    }
    return false;
}

static char *fold_key(const dc_log *log, const char *id, const dc_site *site, bool apart,
                      dc_error *error) {
    const dc_record_caller *caller =
        site->caller == DC_NO_CALLER ? NULL : &log->sink->callers[site->caller].record;
    return dc_format(error, "%s %" PRIx64 " %s %u", id, caller ? caller->address : 0,
                     site->attribute ? site->attribute : "", apart ? site->call : 0);
}

static char *describe(const dc_finding *finding, const dc_site *site, dc_error *error) {
    dc_text text = {0};
    dc_text_print(&text, "frame %u", site->frame);
    if (site->draw != DC_ALL) {
        dc_text_print(&text, ", draw %u", site->draw);
    }
    if (site->part != DC_ALL) {
        dc_text_print(&text, ", part %u", site->part);
    }
    if (site->instance != DC_ALL) {
        dc_text_print(&text, ": instance %s", dc_count(site->instance).text);
    }
    dc_text_print(&text, " %s", finding->predicate);
    return dc_text_take(&text, error);
}

static bool set_number(json_t *entry, const char *key, uint32_t number) {
    return number == DC_ALL || json_object_set_new(entry, key, json_integer(number)) == 0;
}

static json_t *make_entry(dc_log *log, const dc_finding *finding, const dc_site *site,
                          dc_error *error) {
    char *message = describe(finding, site, error);
    json_t *entry = json_pack("{ss ss ss ss*}", "id", finding->id, "message", message, "fix",
                              finding->fix, "attribute", site->attribute);
    free(message);
    if (!entry || !set_number(entry, "frame", site->frame) ||
        !set_number(entry, "draw", site->draw) || !set_number(entry, "part", site->part) ||
        !set_number(entry, "instance", site->instance) || !set_number(entry, "call", site->call) ||
        (site->caller != DC_NO_CALLER &&
         json_object_set(entry, "caller", dc_sink_caller(log->sink, site->caller)) != 0)) {
        json_decref(entry);
        return NULL;
    }
    return entry;
}

bool dc_log_repeat(json_t *entry, uint32_t frame, uint64_t times, dc_error *error) {
    const json_int_t repeats = json_integer_value(json_object_get(entry, "repeats"));
    return !times ||
           (json_object_set_new(entry, "repeats", json_integer(repeats + (json_int_t)times)) == 0 &&
            set_number(entry, "last_frame", frame)) ||
           dc_fail_memory(error);
}

bool dc_log_add(dc_log *log, const dc_finding *finding, const dc_site *site, bool apart,
                json_t **entry, dc_error *error) {
    json_t *stored = NULL;
    entry = entry ? entry : &stored;
    *entry = NULL;
    if (dc_log_allows(log, finding->id)) {
        log->allowed_findings++;
        return true;
    }
    log->findings = log->findings ? log->findings : json_array();
    log->by_key = log->by_key ? log->by_key : json_object();
    char *key = fold_key(log, finding->id, site, apart, error);
    *entry = key ? json_object_get(log->by_key, key) : NULL;
    if (!*entry && json_array_size(log->findings) >= MOST_FINDINGS) {
        *entry = json_object_get(log->by_key, finding->id);
    }
    const bool known = *entry != NULL;
    bool ok = key != NULL;
    if (ok && !known) {
        *entry = make_entry(log, finding, site, error);
        ok = json_array_append_new(log->findings, *entry) == 0 &&
             json_object_set(log->by_key, key, *entry) == 0 &&
             json_object_set(log->by_key, finding->id, *entry) == 0;
    }
    free(key);
    return ok ? dc_log_repeat(*entry, site->frame, (uint64_t)finding->repeats + known, error)
              : dc_fail_memory(error);
}

void dc_log_free(dc_log *log) {
    json_decref(log->findings);
    json_decref(log->by_key);
}
