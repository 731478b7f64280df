/* Sprites that move in every frame, logged through the C header. It needs no GL context.
 *
 * usage: crowd SPRITES FRAMES. It records in a folder whose name is not ASCII, and keeps one array.
 * With no sprites, it ignores another speck in each frame. */
#include <GL/gl.h>

#include "cocos_water_recorder.h"

int main(int argc, char **argv) {
    if (argc != 3) return 3;
    const long sprites = strtol(argv[1], NULL, 10), frames = strtol(argv[2], NULL, 10);
    const float bounds[4] = {0, 0, 48, 16}, calm[2] = {0, 0};
    char name[32];
    cw_recorder *r = cw_open("Zo\xC3\xAB\xE6\xB0\xB4", 48, 32, 1);
    cw_node(r, "sea", "Waves1DNode");
    cw_numbers(r, "bounds", bounds, 4);
    cw_number(r, "count", 2);
    cw_number(r, "damping", 0.99);
    cw_number(r, "diffusion", 0.8);
    for (long frame = 0; frame < frames; ++frame) {
        for (long sprite = 0; sprite < sprites; ++sprite) {
            (void)snprintf(name, sizeof name, "s%ld", sprite);
            if (frame == 0) cw_node(r, name, "Node");
            cw_call(r, name, "set");
            cw_pair(r, "position", (float)frame / 7, (float)sprite);
        }
        if (sprites == 0) cw_ignore(r, (float)(frame % 191) / 4, (float)(frame % 127) / 4, 0.01F, 0.01F);
        cw_skip_frame(r, 1 / 60.0F);
        if (frame == 1) cw_array(r, "sea", "heights", calm, 2);
    }
    return cw_close(r);
}
