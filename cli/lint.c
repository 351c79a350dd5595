#include "scene/lint/lint.h"
#include "base/memory.h"
#include "base/nearest.h"
#include "base/text.h"
#include "cli/backend.h"
#include "cli/options.h"
#include "cli/results.h"
#include "scene/validate.h"

typedef struct settings {
    dc_load_options load;
    dc_words allowed;
    bool strict, json;
} settings;

static const dc_option OPTIONS[] = {
    {"allow", "ID", dc_parse_texts, DC_FIELD(allowed),
     "leave out the findings with this id; may be repeated"},
    {"strict", NULL, dc_parse_flag, DC_FIELD(strict), "fail on hints too"},
    DC_OUTSIDE_OPTION("the"),
    {"json", NULL, dc_parse_flag, DC_FIELD(json), "print the findings as JSON"},
    {0},
};

static bool check_ids(const dc_words *ids, dc_error *error) {
    for (size_t i = 0; i < ids->count; i++) {
        dc_nearest nearest = {.word = ids->items[i]};
        bool known = false;
        for (size_t rule = 0; dc_lint_id_at(rule); rule++) {
            known |= dc_nearest_offer(&nearest, dc_lint_id_at(rule));
        }
        if (!known) {
            return dc_fail(error, "--allow: \"%s\" is not a lint rule; the nearest is \"%s\"",
                           nearest.word, nearest.name);
        }
    }
    return true;
}

/* Leaves out what is allowed, and moves the hints to their own list. */
static bool sort_out(dc_findings *findings, dc_findings *hints, const dc_words *allowed,
                     dc_error *error) {
    const size_t count = findings->count;
    if (!DC_RESERVE(hints->items, hints->capacity, count, error)) {
        return false;
    }
    findings->count = 0;
    for (size_t i = 0; i < count; i++) {
        dc_findings *list = findings->items[i].hint ? hints : findings;
        if (!dc_words_have(allowed, findings->items[i].id)) {
            list->items[list->count++] = findings->items[i];
        }
    }
    return true;
}

static void print_list(const dc_findings *findings, const char *prefix) {
    for (size_t i = 0; i < findings->count; i++) {
        const dc_finding *finding = &findings->items[i];
        printf("%s%s: %s\n  fix: %s\n", prefix, finding->id, dc_finding_message(finding).text,
               finding->fix);
    }
}

static int conclude(const settings *chosen, const dc_scene *scene, const dc_findings *findings,
                    const dc_findings *hints, dc_error *error) {
    const bool pass = !findings->count && !(chosen->strict && hints->count);
    const int status = pass ? DC_EXIT_RIGHT : DC_EXIT_DIFFERENCE;
    if (chosen->json) {
        json_t *json = json_pack("{sb s{sI si} so so}", "pass", pass, "checked", "calls",
                                 (json_int_t)dc_part_count(scene), "redrawn", 0, "findings",
                                 dc_findings_json(findings), "hints", dc_findings_json(hints));
        return dc_print_json(json, error) ? status : DC_EXIT_TROUBLE;
    }
    print_list(findings, "");
    print_list(hints, "hint: ");
    printf("%s: %zu finding%s", pass ? "PASS" : "FAIL", findings->count,
           dc_plural(findings->count));
    if (hints->count) {
        printf(" and %zu hint%s", hints->count, dc_plural(hints->count));
    }
    printf(" in %u draw%s\n", scene->draw_count, dc_plural(scene->draw_count));
    return status;
}

static int run(const void *context, const dc_words *operands, dc_error *error) {
    const settings *chosen = context;
    const char *path = operands->items[0];
    dc_scene *scene =
        check_ids(&chosen->allowed, error) ? dc_scene_load(path, &chosen->load, error) : NULL;
    if (scene) {
        dc_warn_of_omissions(scene, path);
    }
    dc_findings findings = {0}, hints = {0};
    const bool ok = scene &&
                    (scene->draw_count || dc_fail(error, "%s has no draws to check", path)) &&
                    dc_lint(scene, NULL, &findings, error) &&
                    sort_out(&findings, &hints, &chosen->allowed, error);
    const int status = ok ? conclude(chosen, scene, &findings, &hints, error) : DC_EXIT_TROUBLE;
    dc_findings_free(&hints);
    dc_findings_free(&findings);
    dc_scene_free(scene);
    return status;
}

const dc_command dc_lint_command = {
    .name = "lint",
    .operands = "SCENE",
    .summary = "find faults in a scene's draws, with no rendering",
    .details = "Looks for fetches out of range, parts that read each other's vertices, wrong\n"
               "divisors, strides and counts, and transposed or singular matrices.",
    .examples = "drawcheck lint scene.json\n"
                "drawcheck lint model.glb --allow matrix-singular --json",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS,
    .settings_size = sizeof(settings),
    .run = run,
};
