/* However the vertices move, triangles cover a point as often as the edges that they do not share
 * wind round it. If none of those is near the pixel, that number is the exact triangles'. */
#include "ref/bounds/seams.h"

#include "base/memory.h"
#include "ref/bounds/identity.h"

/* Where the winding number is counted: well within any radius, and on no likely edge. */
static const dc_point OFF_CENTRE = {DC_RADIUS_GRAIN / M_PI, DC_RADIUS_GRAIN / (M_E * M_E)};

typedef struct edge {
    const dc_identity *from, *to; /* with the side that is drawn on its left */
    bool near, matched;
} edge;

typedef struct member {
    int parent; /* of a union-find forest; the rest holds for a whole tree at its root */
    int winding;
    bool open, steady;
    int sheet;
} member;

void dc_seams_offer(dc_seams *seams, const dc_hit *hit, const dc_bounded_scene *bounded,
                    dc_point at) {
    if (!hit->inside && hit->in_depth_range && seams->hit_count < DC_SEAM_HITS &&
        dc_primitive_is_triangle(hit->primitive) &&
        dc_primitive_clears_border(hit->primitive, &bounded->tolerance, at)) {
        seams->hits[seams->hit_count++] = hit;
    }
}

static bool is_between(double value, double a, double b, double margin) {
    return value >= DC_MIN(a, b) - margin && value <= DC_MAX(a, b) + margin;
}

static void list_edges(const dc_primitive *primitive, dc_point at, edge edges[3]) {
    const double radius = dc_primitive_radius(primitive, at);
    const bool reversed = primitive->clockwise != dc_primitive_faces_away(primitive);
    for (int i = 0; i < 3; i++) {
        const int from = (i + (reversed ? 2 : 1)) % 3;
        const int to = (i + (reversed ? 1 : 2)) % 3;
        const dc_point a = primitive->corners[from];
        const dc_point b = primitive->corners[to];
        const bool beside = !primitive->projected || (is_between(at.x, a.x, b.x, radius) &&
                                                      is_between(at.y, a.y, b.y, radius));
        edges[i] = (edge){&primitive->identities[from], &primitive->identities[to],
                          .near = beside && dc_plane_at(&primitive->edges[i], at) <= radius};
    }
}

static int winding_of(const dc_primitive *primitive, dc_point at) {
    const dc_point point = {at.x + OFF_CENTRE.x, at.y + OFF_CENTRE.y};
    for (int i = 0; i < 3; i++) {
        if (!(dc_plane_at(&primitive->edges[i], point) > 0)) {
            return 0;
        }
    }
    return dc_primitive_faces_away(primitive) ? -1 : 1;
}

static int root_of(member *members, int index) {
    while (members[index].parent != index) {
        index = members[index].parent = members[members[index].parent].parent;
    }
    return index;
}

/* The edge that runs the other way between the same vertices, or -1. */
static int find_twin(const edge *edges, int count, const edge *wanted) {
    for (int i = 0; i < count; i++) {
        if (!edges[i].matched && dc_identity_equal(edges[i].from, wanted->to) &&
            dc_identity_equal(edges[i].to, wanted->from)) {
            return i;
        }
    }
    return -1;
}

static void match_edges(edge *edges, member *members, int count) {
    for (int i = 0; i < 3 * count; i++) {
        if (!edges[i].near || edges[i].matched) {
            continue;
        }
        const int twin = find_twin(edges, 3 * count, &edges[i]);
        member *root = &members[root_of(members, i / 3)];
        if (twin < 0) {
            root->open = true;
            continue;
        }
        edges[i].matched = edges[twin].matched = true;
        member *other = &members[root_of(members, twin / 3)];
        if (other != root) {
            other->parent = root->parent;
            root->winding += other->winding;
            root->open |= other->open;
            root->steady &= other->steady;
        }
    }
}

static void collect_sheets(dc_seams *seams, member *members) {
    for (int i = 0; i < seams->hit_count; i++) {
        const dc_hit *hit = seams->hits[i];
        member *root = &members[root_of(members, i)];
        if (root->sheet < 0 && !root->open && root->winding > 0) {
            root->sheet = seams->sheet_count++;
            seams->sheets[root->sheet] =
                (dc_sheet){hit->farthest, root->steady && root->winding == 1, hit};
        }
        seams->sheet_of[i] = root->sheet;
        if (root->sheet >= 0) {
            dc_sheet *sheet = &seams->sheets[root->sheet];
            sheet->farthest = DC_MAX(sheet->farthest, hit->farthest);
            sheet->last = DC_MAX(sheet->last, hit);
        }
    }
}

void dc_seams_join(dc_seams *seams, const dc_bounded_scene *bounded, dc_point at) {
    seams->sheet_count = 0;
    if (seams->hit_count < 1) {
        return;
    }
    edge edges[3 * DC_SEAM_HITS];
    member members[DC_SEAM_HITS];
    for (int i = 0; i < seams->hit_count; i++) {
        dc_primitive *primitive = seams->hits[i]->primitive;
        if (seams->hit_count > 1) {
            dc_primitive_identify(primitive, bounded);
        }
        list_edges(primitive, at, edges + 3 * (size_t)i);
        members[i] = (member){i, winding_of(primitive, at), false, primitive->steady_facing, -1};
    }
    if (seams->hit_count > 1) {
        match_edges(edges, members, seams->hit_count);
    } else {
        members[0].open = edges[0].near || edges[1].near || edges[2].near;
    }
    collect_sheets(seams, members);
}
