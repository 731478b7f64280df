// A stand-in with no shader. It only tells when it has its first update.
#pragma once

#include "cocos2d.h"

struct RippleEffectSprite : cocos2d::Sprite {
    std::function<void()> onFirstUpdate;

    RippleEffectSprite() { scheduleUpdate(); }
    void update(float) override {
        if (onFirstUpdate) onFirstUpdate();
        onFirstUpdate = nullptr;
    }
};
