// The lines that record each of the four classes alone on cocos2d-x 2.2 or 3.x. Paste each function's
// lines into your method of that name, where their comment says, and the #include into the same file.
//
// The names of the members are those of the published classes. A number that stands here is one that
// the class has inside a method, so change it if your copy has another.
#include "cocos_water_alone_cocos2dx.h"

// The ring.

bool RippleEffectSprite::initWithTexture(Texture2D *, const Rect &) {
    // First.
    cw_watch(this, "RippleEffectSprite; speed = 0.25; range = 0.02");
    return true;
}

void RippleEffectSprite::update(float delta) {
    // First.
    CW_UPDATE(this, delta, getTexture());
}

void RippleEffectSprite::updateRippleParams() {
    // First.
    const float uniforms[2] = {m_rippleDistance, m_rippleRange};
    cw_state(this, "uniforms", uniforms, 2);
}

// The mesh with sine ripples. If your copy makes child ripples, say `reflections = true`.

bool pgeRippleSprite::initWithTexture(Texture2D *) {
    // Last, before the return. Some copies do this work in initWithFile.
    cw_watch(this, "PgeRippleSprite; quad_count = [%d, %d]; radius = %f; cycle = %f; lifespan = %f; reflections = false",
             m_quadCountX, m_quadCountY, (double)RIPPLE_DEFAULT_RADIUS, (double)RIPPLE_DEFAULT_RIPPLE_CYCLE,
             (double)RIPPLE_DEFAULT_LIFESPAN);
    return true;
}

void pgeRippleSprite::addRipple(const Vec2 &pos, RippleType type, float strength) {
    // First.
    const char *const typeNames[3] = {"rubber", "gel", "water"};
    cw_called(this, "add_ripple; at = [%f, %f]; ripple_type = '%s'; strength = %f", pos.x, pos.y, typeNames[(int)type],
              strength);
}

void pgeRippleSprite::setInverse(bool inverse) {
    // First.
    cw_called(this, "set_inverse; inverse = %s", inverse ? "true" : "false");
}

void pgeRippleSprite::clearRipples() {
    // First.
    cw_called(this, "reset");
}

void pgeRippleSprite::update(float dt) {
    // First.
    CW_UPDATE(this, dt, m_texture);
}

void pgeRippleSprite::draw(Renderer *, const Mat4 &, uint32_t) {
    // First.
    cw_state(this, "tex_coords", m_rippleList.empty() ? m_textureCoordinate : m_rippleCoordinate, 2 * (size_t)m_bufferSize);
}

// The mesh with a grid of heights. A step takes 1/32 off each height, and a drop is twice 256 deep.

bool PhysicsRippleSprite::init(Texture2D *, const PhysicsRippleSpriteConfig &config) {
    // Last, before the return.
    cw_watch(this,
             "PhysicsRippleSprite; quad_count = [%d, %d]; touch_radius = %d; update_interval = %f; loss = %f; depth = %f",
             config.quadCountX, config.quadCountY, config.touchRadius, config.updateInterval, 1 / 32.0, 2 * 256.0);
    return true;
}

void PhysicsRippleSprite::addRipple(const Vec2 &pos, float strength) {
    // First.
    cw_called(this, "add_ripple; at = [%f, %f]; strength = %f", pos.x, pos.y, strength);
}

void PhysicsRippleSprite::reset() {
    // First.
    cw_called(this, "reset");
}

void PhysicsRippleSprite::update(float deltaTime) {
    // First.
    CW_UPDATE(this, deltaTime, m_texture);
}

void PhysicsRippleSprite::draw(Renderer *, const Mat4 &, uint32_t) {
    // First.
    cw_state(this, "heights", m_rippleSource, (size_t)(m_config.quadCountX + 2) * (size_t)(m_config.quadCountY + 2));
    cw_state(this, "tex_coords", m_texCoords, 2 * (size_t)m_bufferSize);
}

// The waves, in a C++ class with the members of the Objective-C one.

bool Waves1DNode::init() {
    // Last, before the return. Without the second call, any colour and opacity are accepted.
    cw_watch_waves(this, _bounds.origin.x, _bounds.origin.y, _bounds.size.width, _bounds.size.height, _count, _damping,
                   _diffusion);
    cw_called(this, "set; color = [105, 193, 212]; opacity = %f", 0.3 * 255);
    return true;
}

void Waves1DNode::draw(Renderer *, const Mat4 &, uint32_t) {
    // Around your own two calls. It keeps the heights too. Lembcke's own file spells the first `vertlet`.
    CW_WAVES_STEP(this, _h2) {
        verlet();
        diffuse();
    }
}

void Waves1DNode::makeSplashAt(float x) {
    // First. Then write `drawn` in place of the method's own CCRANDOM_MINUS1_1().
    const float drawn = cw_splash(this, x, CCRANDOM_MINUS1_1());
}
