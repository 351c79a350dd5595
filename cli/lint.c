#include "scene/lint/lint.h"
#include "base/nearest.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/results.h"

typedef struct settings {
    dc_load_options load;
    dc_words allowed;
    bool json;
} settings;

static const dc_option OPTIONS[] = {
    {"allow", "ID", dc_parse_texts, DC_FIELD(allowed),
     "leave out the findings with this id; may be repeated"},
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

static void drop_allowed(dc_findings *findings, const dc_words *allowed) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (!dc_words_have(allowed, findings->items[i].id)) {
            findings->items[kept++] = findings->items[i];
        }
    }
    findings->count = kept;
}

static bool print_findings(const settings *chosen, const dc_scene *scene,
                           const dc_findings *findings, dc_error *error) {
    if (chosen->json) {
        return dc_print_json(json_pack("{so}", "findings", dc_findings_json(findings)), error);
    }
    for (size_t i = 0; i < findings->count; i++) {
        const dc_finding *finding = &findings->items[i];
        printf("%s: %s\n  fix: %s\n", finding->id, dc_finding_message(finding).text, finding->fix);
    }
    printf("%s: %zu finding%s in %u draw%s\n", findings->count ? "FAIL" : "PASS", findings->count,
           dc_plural(findings->count), scene->draw_count, dc_plural(scene->draw_count));
    return true;
}

static int run(const void *context, const dc_words *operands, dc_error *error) {
    const settings *chosen = context;
    const char *path = operands->items[0];
    dc_scene *scene =
        check_ids(&chosen->allowed, error) ? dc_scene_load(path, &chosen->load, error) : NULL;
    dc_findings findings = {0};
    bool ok = scene && (scene->draw_count || dc_fail(error, "%s has no draws to check", path)) &&
              dc_lint(scene, NULL, &findings, error);
    drop_allowed(&findings, &chosen->allowed);
    ok = ok && print_findings(chosen, scene, &findings, error);
    const int status = !ok ? DC_EXIT_TROUBLE : findings.count ? DC_EXIT_DIFFERENCE : DC_EXIT_RIGHT;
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
