// A stand-in with the listing's public names. It has rubber ripples only, which never end.
#pragma once

#include "../rubber.h"
#include "cocos2d.h"

enum class RippleType { Rubber, Gel, Water };

struct RippleData {
    cocos2d::Vec2 center;
    float strength = 1, runtime = 0, currentRadius = 0, radius = 500, rippleCycle = 0.25F, lifespan = 3.6F;
    RippleType rippleType = RippleType::Rubber;
    bool parent = true;
};

class pgeRippleSprite : public cocos2d::Block {
public:
    pgeRippleSprite() {
        flatten_mesh(&_flat[0].x);
        scheduleUpdate();
    }

    void addRipple(cocos2d::Vec2 at) {
        _storage.emplace_back();
        _storage.back().center = at;
        _ripples.push_back(&_storage.back());
    }
    void reset() { _ripples.clear(); }

    void update(float dt) override {
        if (!_ripples.empty()) flatten_mesh(&_moved[0].x);
        std::for_each(_ripples.rbegin(), _ripples.rend(), [&](RippleData *ripple) {
            run_ripple(&_moved[0].x, ripple->center.x, ripple->center.y, ripple->strength, &ripple->currentRadius,
                       &ripple->runtime, dt);
        });
    }
    void draw(cocos2d::Renderer *renderer, const cocos2d::Mat4 &transform, uint32_t) override {
        queue(renderer, transform, [this] { draw_mesh(getTexture()->name, _ripples.empty() ? &_flat[0].x : &_moved[0].x); });
    }

    cocos2d::Texture2D *getTexture() const { return cocos2d::TextureCache::getInstance()->addImage("tiles.ppm"); }
    const std::list<RippleData *> &getRippleList() const { return _ripples; }
    const cocos2d::Vec2 *getTextureCoordinate() const { return _flat; }
    const cocos2d::Vec2 *getRippleCoordinate() const { return _moved; }
    int getBuffSize() const { return MESH_VERTICES; }
    int getQuadCountX() const { return QUADS_X; }
    int getQuadCountY() const { return QUADS_Y; }
    bool getInverse() const { return false; }

private:
    std::list<RippleData> _storage;
    std::list<RippleData *> _ripples;
    cocos2d::Vec2 _flat[MESH_VERTICES], _moved[MESH_VERTICES];
};
