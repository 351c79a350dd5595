/* The stated limits of a program. docs/limits.md lists them. */
#ifndef DC_SHADER_LIMITS_H
#define DC_SHADER_LIMITS_H

#define DC_MAX_SHADER_BYTES (4U << 20) /* the text of all a program's shaders */
#define DC_MAX_SHADERS 256U
#define DC_MAX_COMPILER_SECONDS 10U /* of glslang's processor time */
#define DC_MAX_COMPILER_BYTES (1U << 30)

#define DC_MAX_INSTRUCTIONS (1U << 20)   /* of one stage, with its functions inlined */
#define DC_MAX_VARIABLE_WORDS (1U << 16) /* in all the variables that exist at one time */
#define DC_MAX_UNIFORM_WORDS (1U << 18)  /* outside blocks */
#define DC_MAX_INTERFACE_ITEMS 4096U     /* of each: inputs, outputs, uniforms, blocks */
#define DC_MAX_NAME_BYTES 1024U          /* with its members and indices */
#define DC_MAX_NESTING 256U              /* of branches, loops and calls together, and of types */

#define DC_MAX_LOOP_STEPS 1000000U /* of one vertex or fragment, in all its loops */

#endif
