// Classes on the stand-in for cocos2d-x 2.2, with the lines of 3.x. It prints a hash of all its frames.
//
// usage: app FOLDER right | wrong | unwatched
#include "../rubber.h"
#include "../waves.h"
#include "cocos_water_alone_cocos2dx.h"

using namespace cocos2d;

namespace {

struct Pond : CCNode {
    CCTexture2D *texture;
    float coordinates[2 * MESH_VERTICES], front, age;

    explicit Pond(CCTexture2D *picture) : texture(picture), coordinates(), front(0), age(0) {}
    void update(float dt) {
        CW_UPDATE(this, dt, texture);
        flatten_mesh(coordinates);
        run_ripple(coordinates, 40.5F, 27, 1, &front, &age, dt);
    }
    void draw() { draw_mesh(texture->name, coordinates); }
};

struct Sea : CCNode {
    float now[COLUMNS], before[COLUMNS];

    Sea() : now(), before() {}
    void draw() {
        CW_WAVES_STEP(this, now) step_waves(now, before, 0.98F, 0.75F);
        draw_waves(now, 120, 30.25F);
    }
};

struct Flash : CCSprite {
    explicit Flash(CCTexture2D *picture) : CCSprite(picture) {}
    void update(float dt) { CW_UPDATE(this, dt, getTexture()); }
};

} // namespace

int main(int argc, char **argv) {
    if (argc != 3 || !open_context(180, 120, 0)) return 3;
    CCTexture2D tiles = {load_texture("tiles.ppm")};
    Pond pond(&tiles);
    Sea sea;
    Flash flash(&tiles);
    if (strcmp(argv[2], "unwatched") != 0) {
        cw_watch_in(argv[1], 3);
        cw_watch(&pond, "PgeRippleSprite; quad_count = [%d, %d]", QUADS_X, QUADS_Y);
        cw_watch_waves(&sea, 0, 0, 120, 30.25F, COLUMNS, 0.98F, 0.75F);
        cw_watch(&flash, "Sprite");
    }
    cw_called(&pond, "add_ripple; at = [40.5, 27]; ripple_type = 'rubber'; strength = %f", argv[2][0] == 'w' ? 1.2 : 1);

    static unsigned char screen[180 * 120 * 4];
    unsigned long hash = 0;
    for (int frame = 0; frame < 30; ++frame) {
        if (frame % 7 == 2) sea.now[frame % COLUMNS] += 9.3F;
        pond.update(0.02F);
        flash.update(0.02F);
        begin_picture(180, 120);
        pond.draw();
        // Behind the engine's back, so that it still takes its usual function to be in force.
        ccGLBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glBlendFunc(GL_ONE, GL_ONE);
        sea.draw();
        flash.draw();
        glReadPixels(0, 0, 180, 120, GL_RGBA, GL_UNSIGNED_BYTE, screen);
        for (size_t i = 0; i < sizeof screen; ++i) hash = 31 * hash + screen[i];
    }
    printf("frames %lx\n", hash);
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
