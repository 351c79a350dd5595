#include "compare/verdict/shown_instances.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

#define WORD_BITS 64U

/* A pixel's score is its neighbours in the same instance, and below them bits that break ties. */
#define TIE_BITS 24
#define NEIGHBOURS 4U

static inline uint64_t number_of(const dc_shown_instances *instances, const dc_pixel_id *id) {
    return instances->bounded->parts[id->part].first_instance + id->instance;
}

static inline bool has_bit(const uint64_t *bits, uint64_t number) {
    return bits[number / WORD_BITS] >> number % WORD_BITS & 1;
}

static inline void set_bit(uint64_t *bits, uint64_t number) {
    bits[number / WORD_BITS] |= UINT64_C(1) << number % WORD_BITS;
}

static dc_examined *find_examined(const dc_shown_instances *instances, uint64_t number) {
    if (!has_bit(instances->chosen, number)) {
        return NULL;
    }
    dc_examined *found = instances->examined;
    for (size_t count = instances->examined_count; count > 1; count -= count / 2) {
        found += found[count / 2].number <= number ? count / 2 : 0;
    }
    return found;
}

dc_examined *dc_shown_find(const dc_shown_instances *instances, const dc_pixel_id *id) {
    return id->part == DC_NO_PART ? NULL : find_examined(instances, number_of(instances, id));
}

static void mark_shown(dc_shown_instances *instances, const dc_pixel_id *ids, size_t words) {
    const dc_scene *scene = instances->bounded->scene;
    const dc_pixel_id *end = ids + (size_t)scene->width * scene->height;
    for (const dc_pixel_id *id = ids; id < end; id++) {
        /* Setting a bit again would wait for the last time. */
        if (id->part != DC_NO_PART && !has_bit(instances->shown, number_of(instances, id))) {
            set_bit(instances->shown, number_of(instances, id));
        }
    }
    for (size_t word = 0; word < words; word++) {
        instances->shown_count += (uint64_t)__builtin_popcountll(instances->shown[word]);
    }
}

/* Knuth's selection sampling: every subset of the wanted size is as likely. */
static void choose(dc_shown_instances *instances, size_t wanted, size_t words) {
    dc_random random = {0};
    uint32_t left = (uint32_t)instances->shown_count;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = instances->shown[word]; bits; bits &= bits - 1, left--) {
            if (dc_random_below(&random, left) < wanted - instances->examined_count) {
                const uint64_t number = word * WORD_BITS + (uint64_t)__builtin_ctzll(bits);
                instances->examined[instances->examined_count++].number = number;
                set_bit(instances->chosen, number);
            }
        }
    }
}

static uint32_t count_neighbours(const dc_scene *scene, const dc_pixel_id *id, dc_pixel pixel) {
    const int count = (pixel.x > 0 && dc_same_instance(*id, *(id - 1))) +
                      (pixel.x + 1U < scene->width && dc_same_instance(*id, *(id + 1))) +
                      (pixel.y > 0 && dc_same_instance(*id, *(id - scene->width))) +
                      (pixel.y + 1U < scene->height && dc_same_instance(*id, *(id + scene->width)));
    return (uint32_t)count;
}

static void offer(dc_examined *instance, const dc_scene *scene, const dc_pixel_id *id,
                  dc_pixel pixel) {
    const uint32_t tie = (pixel.x * 0x9e3779b9U + pixel.y * 0x85ebca6bU) >> (32 - TIE_BITS) | 1;
    uint32_t place = DC_PIXELS_AN_INSTANCE - 1;
    if ((NEIGHBOURS << TIE_BITS | tie) <= instance->scores[place]) {
        return;
    }
    const uint32_t score = count_neighbours(scene, id, pixel) << TIE_BITS | tie;
    if (score <= instance->scores[place]) {
        return;
    }
    for (; place > 0 && instance->scores[place - 1] < score; place--) {
        instance->scores[place] = instance->scores[place - 1];
        instance->pixels[place] = instance->pixels[place - 1];
    }
    instance->scores[place] = score;
    instance->pixels[place] = pixel;
}

static void find_innermost(const dc_shown_instances *instances, const dc_pixel_id *id) {
    const dc_scene *scene = instances->bounded->scene;
    for (uint32_t y = 0; y < scene->height; y++) {
        for (uint32_t x = 0; x < scene->width; x++, id++) {
            dc_examined *instance = dc_shown_find(instances, id);
            for (; instance; x++, id++) {
                offer(instance, scene, id, (dc_pixel){(uint16_t)x, (uint16_t)y});
                if (x + 1 == scene->width || !dc_same_instance(*id, *(id + 1))) {
                    break;
                }
            }
        }
    }
}

bool dc_shown_create(dc_shown_instances *instances, const dc_bounded_scene *bounded,
                     const dc_pixel_id *ids, size_t most, dc_error *error) {
    const size_t words = dc_bounded_instance_count(bounded) / WORD_BITS + 1;
    *instances =
        (dc_shown_instances){.bounded = bounded,
                             .shown = dc_allocate(words, sizeof *instances->shown, error),
                             .chosen = dc_allocate(words, sizeof *instances->chosen, error)};
    if (!instances->shown || !instances->chosen) {
        return false;
    }
    mark_shown(instances, ids, words);
    const size_t wanted = DC_MIN(instances->shown_count, most);
    instances->examined = dc_allocate(wanted + 1, sizeof *instances->examined, error);
    if (!instances->examined) {
        return false;
    }
    choose(instances, wanted, words);
    find_innermost(instances, ids);
    return true;
}

void dc_shown_free(dc_shown_instances *instances) {
    free(instances->shown);
    free(instances->chosen);
    free(instances->examined);
    *instances = (dc_shown_instances){0};
}

static void list_unverifiable(const dc_shown_instances *instances, dc_survey *survey) {
    const dc_bounded_scene *bounded = instances->bounded;
    size_t listed = 0;
    for (uint64_t number = 0; number < survey->instances && listed < DC_SURVEY_LISTED; number++) {
        const dc_examined *examined = find_examined(instances, number);
        if (examined ? !examined->verified : !has_bit(instances->shown, number)) {
            const dc_bounded_part *part = &bounded->parts[dc_bounded_part_of(bounded, number)];
            survey->first_unverifiable[listed++] =
                (dc_place){(uint32_t)(part->draw - bounded->scene->draws),
                           (uint32_t)(part->part - part->draw->parts),
                           (uint32_t)(number - part->first_instance)};
        }
    }
    survey->listed = listed;
}

void dc_shown_sum_up(const dc_shown_instances *instances, dc_survey *survey) {
    uint64_t unverified = 0;
    for (size_t i = 0; i < instances->examined_count; i++) {
        unverified += !instances->examined[i].verified;
    }
    survey->instances = dc_bounded_instance_count(instances->bounded);
    survey->estimated = instances->examined_count < instances->shown_count;
    survey->unverifiable =
        survey->instances - instances->shown_count +
        (unverified ? unverified * instances->shown_count / instances->examined_count : 0);
    list_unverifiable(instances, survey);
}
