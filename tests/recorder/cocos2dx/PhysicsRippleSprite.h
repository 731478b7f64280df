// A stand-in with no water. It only tells when an update takes up a ripple.
#pragma once

#include "cocos2d.h"

struct PhysicsRippleSpriteConfig {
    int quadCountX, quadCountY, touchRadius;
    float updateInterval;
    PhysicsRippleSpriteConfig(int across, int up, int radius, float interval)
        : quadCountX(across), quadCountY(up), touchRadius(radius), updateInterval(interval) {}
};

struct PhysicsRippleSprite : cocos2d::Block {
    std::function<void()> onRipple;
    int waiting = 0;

    static PhysicsRippleSprite *create(const char *, const PhysicsRippleSpriteConfig &) {
        cocos2d::TextureCache::getInstance()->addImage("tiles.ppm");
        auto node = new PhysicsRippleSprite;
        node->scheduleUpdate();
        return node;
    }
    void addRipple(cocos2d::Vec2, float) { ++waiting; }
    void reset() { waiting = 0; }
    void update(float) override {
        for (; waiting > 0; --waiting) onRipple();
    }
};
