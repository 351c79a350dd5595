#include "base/embed.h"
#include "base/json.h"
#include "base/output.h"
#include "results/report/formats.h"
#include "results/report/record.h"

#include <stdlib.h>
#include <string.h>

DC_EMBED(dc_page_style, "results/report/page/page.css");
DC_EMBED(dc_page_body, "results/report/page/body.html");
DC_EMBED(dc_pictures_script, "results/report/page/pictures.js");
DC_EMBED(dc_viewer_script, "results/report/page/viewer.js");
DC_EMBED(dc_page_script, "results/report/page/page.js");

/* Of each status, so that the page stays small. results.csv has them all. */
#define MOST_LISTED_QUIET 300U
#define MOST_LISTED 3000U

static json_t *describe(const dc_result *result) {
    json_t *entry = dc_result_to_json(result);
    return result->pictures ? dc_json_with(entry, "pictures", json_incref(result->pictures))
                            : entry;
}

static json_t *list_results(const dc_report *report) {
    json_t *list = json_array();
    size_t listed[DC_STATUS_COUNT] = {0};
    for (size_t i = 0; i < report->count; i++) {
        const dc_result *result = &report->results[i];
        const bool quiet = result->status == DC_STATUS_PASS || result->status == DC_STATUS_SKIP;
        if (listed[result->status]++ >= (quiet ? MOST_LISTED_QUIET : MOST_LISTED) &&
            !result->pictures) {
            continue;
        }
        list = dc_json_append(list, describe(result));
    }
    return list;
}

static json_t *list_groups(const dc_report *report) {
    json_t *list = json_array();
    for (size_t i = 0; i < report->group_count; i++) {
        const dc_group *group = &report->groups[i];
        list =
            dc_json_append(list, json_pack("{ss so*}", "summary", group->summary, "minimal",
                                           group->minimal.name ? describe(&group->minimal) : NULL));
    }
    return list;
}

/* With no '<' in it, nothing that a name holds can end the script element. */
static void write_data(const dc_report *report, dc_text *page) {
    dc_text data = {0};
    dc_text_take_json(&data, json_pack("{so so so}", "run", dc_report_summary(report), "results",
                                       list_results(report), "groups", list_groups(report)));
    page->failed |= data.failed;
    dc_text_print(page, "<script type=\"application/json\" id=\"data\">");
    for (const char *rest = data.data; !page->failed && *rest;) {
        const size_t plain = strcspn(rest, "<");
        dc_text_append(page, rest, plain);
        rest += plain;
        if (*rest) {
            dc_text_print(page, "\\u003c");
            rest++;
        }
    }
    dc_text_print(page, "</script>\n");
    free(data.data);
}

void dc_format_html(const dc_report *report, dc_text *text) {
    dc_text_print(text,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "%s\n<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>drawcheck</title>\n<style>\n%s</style>\n</head>\n<body>\n%s",
                  DC_HTML_MARK, dc_page_style, dc_page_body);
    write_data(report, text);
    for (size_t i = 0; i < json_array_size(report->pngs); i++) {
        const json_t *png = json_array_get(report->pngs, i);
        dc_text_print(text, "<script type=\"text/plain\" id=\"png-%zu\">data:image/png;base64,", i);
        dc_text_append_base64(text, (const uint8_t *)json_string_value(png),
                              json_string_length(png));
        dc_text_print(text, "</script>\n");
    }
    dc_text_print(text, "<script>\n%s%s%s</script>\n</body>\n</html>\n", dc_pictures_script,
                  dc_viewer_script, dc_page_script);
}
