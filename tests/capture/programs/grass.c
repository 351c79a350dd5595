/* examples/grass with no window. It never swaps. */
#include "examples/grass/grass.h"
#include "tests/capture/programs/stage.h"

int main(int argc, char **argv) {
    static grass state;
    grass_read_arguments(&state, argc, argv);
    stage_open(STAGE_CORE, WIDTH, HEIGHT);
    grass_create(&state);
    for (int frame = 0; !state.frames || frame < state.frames; frame++) {
        grass_draw(&state, frame);
        glFinish();
    }
    return state.screenshot && !grass_write_screenshot(&state);
}
