/* The words that go into a stage, and come out of it. */
#ifndef DC_SHADER_PORT_H
#define DC_SHADER_PORT_H

/* Each has an index, which is the component unless it says otherwise. */
typedef enum dc_port_kind {
    DC_PORT_INPUT, /* a word of the program's inputs */
    DC_PORT_VERTEX_ID,
    DC_PORT_INSTANCE_ID,
    DC_PORT_POSITION,
    DC_PORT_POINT_SIZE,
    DC_PORT_CLIP_DISTANCE,
    DC_PORT_CLIP_VERTEX,
    DC_PORT_VARYING,      /* one of the program's: out of a vertex, and into a fragment */
    DC_PORT_FRAG_COORD,   /* in GL's own convention: the routine applies the shader's qualifiers */
    DC_PORT_FRONT_FACING, /* 0 or all ones */
    DC_PORT_POINT_COORD,
    DC_PORT_PRIMITIVE_ID,
    DC_PORT_COLOR,        /* 4 * location + component; gl_FragColor is given for every location */
    DC_PORT_SECOND_COLOR, /* for blending with two sources */
    DC_PORT_DEPTH,
    DC_PORT_SAMPLE_MASK,
    DC_PORT_DISCARDED /* 0 or all ones */
} dc_port_kind;

#endif
