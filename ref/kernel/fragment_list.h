/* Fragments of a pass that wait to be shaded together: those of calls that are shaded alike, listed
 * triangle by triangle. */
#ifndef DC_REF_KERNEL_FRAGMENT_LIST_H
#define DC_REF_KERNEL_FRAGMENT_LIST_H

#include "ref/kernel/tile.h"

/* Shades the list, takes its fragments through what is left of their way, and empties it. */
#define flush_fragments KERNEL(flush_fragments)
void flush_fragments(tile *work);

/* Before a triangle's footprints are added. There is then room for a whole tile of them. */
INLINE void open_triangle(tile *work, const dc_planned_call *call) {
    fragment_list *list = &work->list;
    if (list->count && (list->count >= TILE_BLOCKS || list->triangle_count == DC_LISTED_TRIANGLES ||
                        !dc_shaded_alike(list->call, call))) {
        flush_fragments(work);
    }
    list->call = call;
}

/* After them, with the list's new count. */
INLINE void close_triangle(tile *work, int32_t place, uint32_t count) {
    fragment_list *list = &work->list;
    __builtin_prefetch(links_at(work, place));
    list->places[list->triangle_count] = place;
    list->triangle_count += count > list->count;
    list->count = count;
}

/* Shades each pixel once for each triangle that won a sample of it. */
#define shade_pass_winners KERNEL(shade_pass_winners)
void shade_pass_winners(tile *work);

#endif
