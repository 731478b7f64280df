// Classes of an app's own on the stand-in engine, recorded alone. It prints a hash of all its frames.
//
// usage: alone FOLDER right | wrong | additive | invisible | unwatched
#include "../rubber.h"
#include "../waves.h"
#include "cocos_water_alone_cocos2dx.h"

using namespace cocos2d;

namespace {

bool isWatched = true;
float loggedStrength = 1;
GLenum flashDestination = GL_ONE_MINUS_SRC_ALPHA;
GLubyte flashOpacity = 140;

class Pond : public Node {
public:
    Pond() {
        flatten_mesh(_coordinates);
        scheduleUpdate();
        if (isWatched) cw_watch(this, "PgeRippleSprite; quad_count = [%d, %d]", QUADS_X, QUADS_Y);
    }
    void touch(Vec2 at) {
        cw_called(this, "add_ripple; at = [%f, %f]; ripple_type = '%s'; strength = %f", at.x, at.y, "rubber", loggedStrength);
        _at = at;
    }
    void update(float dt) override {
        CW_UPDATE(this, dt, texture);
        if (_at.x == 0) return;
        flatten_mesh(_coordinates);
        run_ripple(_coordinates, _at.x, _at.y, 1, &_front, &_age, dt);
    }
    void draw(Renderer *renderer, const Mat4 &transform, uint32_t) override {
        cw_state(this, "tex_coords", _coordinates, size_t{2} * MESH_VERTICES);
        queue(renderer, transform, [this] { draw_mesh(texture->name, _coordinates); });
    }

    Texture2D *texture = TextureCache::getInstance()->addImage("tiles.ppm");

private:
    Vec2 _at;
    float _coordinates[2 * MESH_VERTICES] = {}, _front = 0, _age = 0;
};

struct Sea : Node {
    float now[COLUMNS] = {}, before[COLUMNS] = {};

    void splash(int column) { now[column] += 20 * cw_splash(this, 5 * static_cast<float>(column) + 2, 0.5F); }

    Sea() {
        if (isWatched) cw_watch_waves(this, 0, 0, 120, 30.25F, COLUMNS, 0.98F, 0.75F);
    }
    void draw(Renderer *renderer, const Mat4 &transform, uint32_t) override {
        CW_WAVES_STEP(this, now) step_waves(now, before, 0.98F, 0.75F);
        queue(renderer, transform, [this] { draw_waves(now, 120, 30.25F); });
    }
};

struct Flash : Sprite {
    Flash() {
        rect = Rect(8, 4, 48, 32);
        trim = {5, -3};
        flippedX = true;
        color = {255, 128, 64};
        opacity = flashOpacity;
        blend.dst = flashDestination;
        scheduleUpdate();
        if (isWatched) cw_watch(this, "Sprite");
    }
    void update(float dt) override { CW_UPDATE(this, dt, getTexture()); }
};

template <typename T> T *add(Node *parent, T *child) {
    parent->addChild(child);
    child->release();
    return child;
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 3 || !open_context(300, 240, 0)) return 3;
    isWatched = strcmp(argv[2], "unwatched") != 0;
    if (strcmp(argv[2], "wrong") == 0) loggedStrength = 1.2F;
    if (strcmp(argv[2], "additive") == 0) flashDestination = GL_ONE;
    if (strcmp(argv[2], "invisible") == 0) flashOpacity = 0;
    cw_watch_in(argv[1], 3);

    auto scene = new Scene;
    auto pond = add(scene, new Pond);
    auto sea = add(scene, new Sea);
    pond->position = {40, 30};
    pond->rotation = 20;
    Director::getInstance()->runWithScene(scene);
    std::vector<unsigned char> screen(size_t{300} * 240 * 4);
    size_t hash = 0;
    Flash *flash = nullptr;
    for (int frame = 0; frame < 30; ++frame) {
        if (frame == 4) pond->touch({40.5F, 27});
        if (frame == 11) pond->update(0.05F);
        if (frame == 16) pond->texture = TextureCache::getInstance()->addImage("stripes.ppm");
        if (frame % 7 == 2) sea->splash(frame % COLUMNS);
        if (flash) flash->removeFromParent();
        flash = add(scene, new Flash);
        Director::getInstance()->drawScene(0.02F);
        glReadPixels(0, 0, 300, 240, GL_RGBA, GL_UNSIGNED_BYTE, screen.data());
        for (const unsigned char level : screen) hash = 31 * hash + level;
    }
    printf("%d nodes alive, frames %zx\n", Node::alive(), hash);
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
