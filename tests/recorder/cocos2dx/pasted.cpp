// Runs the lines of examples/recording/cocos2dx.cpp once, in classes that have the published members and no water.
#include <list>

#include "cocos2d.h"

using namespace cocos2d;

#define RIPPLE_DEFAULT_RADIUS 400
#define RIPPLE_DEFAULT_RIPPLE_CYCLE 0.5F
#define RIPPLE_DEFAULT_LIFESPAN 2

enum class RippleType { Rubber, Gel, Water };

struct PhysicsRippleSpriteConfig {
    int quadCountX, quadCountY, touchRadius;
    float updateInterval;
};

struct RippleEffectSprite : Sprite {
    float m_rippleDistance = 0, m_rippleRange = 0;

    bool initWithTexture(Texture2D *, const Rect &);
    void update(float) override;
    void updateRippleParams();
};

struct Mesh : Node {
    Texture2D *m_texture = TextureCache::getInstance()->addImage("tiles.ppm");
    int m_quadCountX = 3, m_quadCountY = 2, m_bufferSize = 16;
};

struct pgeRippleSprite : Mesh {
    Vec2 m_textureCoordinate[16], m_rippleCoordinate[16];
    std::list<void *> m_rippleList;

    bool initWithTexture(Texture2D *);
    void addRipple(const Vec2 &, RippleType, float);
    void setInverse(bool);
    void clearRipples();
    void update(float) override;
    void draw(Renderer *, const Mat4 &, uint32_t) override;
};

struct PhysicsRippleSprite : Mesh {
    PhysicsRippleSpriteConfig m_config = {3, 2, 1, 0.02F};
    Vec2 m_texCoords[16];
    float m_rippleSource[5 * 4] = {};

    bool init(Texture2D *, const PhysicsRippleSpriteConfig &);
    void addRipple(const Vec2 &, float);
    void reset();
    void update(float) override;
    void draw(Renderer *, const Mat4 &, uint32_t) override;
};

struct Waves1DNode : Node {
    Rect _bounds{0, 0, 120, 30};
    int _count = 4;
    float _damping = 0.5F, _diffusion = 0.75F, _h2[4] = {};

    bool init();
    void makeSplashAt(float);
    void verlet() {}
    void diffuse() {}
    void draw(Renderer *, const Mat4 &, uint32_t) override;
};

#define CCRANDOM_MINUS1_1() 0.25F
// The lines leave it to their method to use the number that they draw.
#pragma GCC diagnostic ignored "-Wunused-variable"
#include "recording/cocos2dx.cpp" // NOLINT(bugprone-suspicious-include): it has no classes of its own

// A blank picture would keep no state.
template <typename T> struct Shown : T {
    void draw(Renderer *renderer, const Mat4 &transform, uint32_t flags) override {
        T::draw(renderer, transform, flags);
        this->queue(renderer, transform, [] { draw_rect(0, 0, 0, 9, 9, 0); });
    }
};

int main() {
    if (!open_context(16, 16, 0)) return 3;
    RippleEffectSprite ring;
    ring.initWithTexture(ring.texture, ring.rect);
    {
        CW_UPDATE(&ring, 0.02F, ring.texture); // in the published class, the first of these calls the second
        ring.update(0.02F);
        ring.updateRippleParams();
    }

    Shown<pgeRippleSprite> pge;
    pge.initWithTexture(pge.m_texture);
    pge.clearRipples();
    pge.setInverse(true);
    pge.addRipple({40, 20}, RippleType::Gel, 2);
    pge.update(0.02F);

    Shown<PhysicsRippleSprite> physics;
    physics.init(physics.m_texture, physics.m_config);
    physics.reset();
    physics.addRipple({40, 20}, 1);
    physics.update(0.02F);

    Shown<Waves1DNode> waves;
    waves.init();
    waves.makeSplashAt(50);
    waves.draw(Director::getInstance()->getRenderer(), Mat4(), 0);
    return glGetError() == GL_NO_ERROR ? 0 : 4;
}
