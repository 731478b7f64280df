// Plays the class of the worked lesson on the stand-in engine.
#include "slosh.h"

int main() {
    using namespace cocos2d;
    if (!open_context(300, 240, 0)) return 3;
    auto scene = new Scene;
    auto tank = new Slosh(TextureCache::getInstance()->addImage("tiles.ppm"));
    scene->addChild(tank);
    Director::getInstance()->runWithScene(scene);
    for (int frame = 0; frame <= 120; ++frame) {
        if (frame == 5 || frame == 70) tank->push(60);
        Director::getInstance()->drawScene(0.016F + 0.001F * static_cast<float>(frame % 3));
    }
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
