// Records a water node of a cocos2d-x 2.2 or 3.x app alone. In the node's own class:
//
//     cw_watch(this, "PgeRippleSprite; quad_count = [%d, %d]", m_quadCountX, m_quadCountY);   in init
//     CW_UPDATE(this, dt, m_texture);                                                         first in update
//     cw_called(this, "add_ripple; at = [%f, %f]; strength = %f", pos.x, pos.y, strength);    in each call
//
// cocos_water_alone.h has the rest.
#ifndef COCOS_WATER_ALONE_COCOS2DX_H
#define COCOS_WATER_ALONE_COCOS2DX_H

#if defined(__has_include) && !defined(COCOS2D_VERSION)
#if __has_include("cocos2d.h") && !__has_include("axmol.h")
#include "cocos2d.h"
#endif
#elif !defined(COCOS2D_VERSION)
#include "cocos2d.h"
#endif

// Some releases of 2.2 report their version as 2.1.
#if !defined(COCOS2D_VERSION) || COCOS2D_VERSION < 0x00020100 || COCOS2D_VERSION >= 0x00040000 || \
    (COCOS2D_VERSION >= 0x00030000 && COCOS2D_VERSION < 0x00030200) || defined(AX_VERSION)
#error "this header is checked on cocos2d-x 2.2, 3.2 to 3.4 and 3.17; on this engine, use cocos_water_alone.h"
#else
#define CW_HAS_COCOS2DX_

#include <string>

#include "cocos_water_alone.h"

namespace cocos_water {
namespace detail {

// First come the few things that the two generations of the engine spell differently.
#if COCOS2D_VERSION < 0x00030000
namespace cc {
typedef cocos2d::CCNode Node;
typedef cocos2d::CCSprite Sprite;
typedef cocos2d::CCTexture2D Texture2D;
typedef cocos2d::CCSize Size;
typedef cocos2d::CCRect Rect;
} // namespace cc

inline cocos2d::CCDirector *theDirector() { return cocos2d::CCDirector::sharedDirector(); }
inline std::string writablePath() { return cocos2d::CCFileUtils::sharedFileUtils()->getWritablePath(); }
inline bool isFlippedX(cc::Sprite *sprite) { return sprite->isFlipX(); }
inline bool isFlippedY(cc::Sprite *sprite) { return sprite->isFlipY(); }
inline void setBlend(GLenum source, GLenum destination) { cocos2d::ccGLBlendFunc(source, destination); }
inline bool isRendering() { return false; }
inline void drawUntransformed(cc::Node *node, cw_box) { node->draw(); }

inline void pushMatrices(cw_box box) {
    kmMat4 projection;
    kmMat4OrthographicProjection(&projection, box.left, box.right, box.bottom, box.top, -1024, 1024);
    kmGLMatrixMode(KM_GL_PROJECTION);
    kmGLPushMatrix();
    kmGLLoadMatrix(&projection);
    kmGLMatrixMode(KM_GL_MODELVIEW);
    kmGLPushMatrix();
    kmGLLoadIdentity();
}

inline void popMatrices() {
    kmGLMatrixMode(KM_GL_PROJECTION);
    kmGLPopMatrix();
    kmGLMatrixMode(KM_GL_MODELVIEW);
    kmGLPopMatrix();
}
#else
namespace cc = cocos2d;

// The `Open` classes reach protected members that the engine has no getters for. None is ever instantiated.
struct OpenNode : cc::Node {
    static cc::Mat4 &modelView(cc::Node *node) { return node->*&OpenNode::_modelViewTransform; }
};

struct OpenRenderer : cc::Renderer {
    static bool isBusy() { return cc::Director::getInstance()->getRenderer()->*&OpenRenderer::_isRendering; }
};

inline cc::Director *theDirector() { return cc::Director::getInstance(); }
inline std::string writablePath() { return cc::FileUtils::getInstance()->getWritablePath(); }
inline bool isFlippedX(cc::Sprite *sprite) { return sprite->isFlippedX(); }
inline bool isFlippedY(cc::Sprite *sprite) { return sprite->isFlippedY(); }
inline void setBlend(GLenum source, GLenum destination) { cc::GL::blendFunc(source, destination); }
inline bool isRendering() { return OpenRenderer::isBusy(); }

inline void drawUntransformed(cc::Node *node, cw_box) {
    // Use a separate renderer, since the app's may hold commands that are not due yet. It is never
    // destroyed, as the engine may be gone by the time the program exits.
    static cc::Renderer *renderer = nullptr;
    if (!renderer) {
        renderer = new cc::Renderer;
        renderer->initGLView();
    }

    const cc::Mat4 modelView = OpenNode::modelView(node);
    OpenNode::modelView(node).set(cc::Mat4::IDENTITY);
    node->draw(renderer, cc::Mat4::IDENTITY, cc::Node::FLAGS_TRANSFORM_DIRTY);
    renderer->render();
    OpenNode::modelView(node).set(modelView);

    // The app may have queued the node's only render command, which the draw above overwrote. Draw again
    // with the real transform and an empty viewport, to restore the command.
    glViewport(0, 0, 0, 0);
    node->draw(renderer, modelView, cc::Node::FLAGS_TRANSFORM_DIRTY);
    renderer->clean();
}

inline void pushMatrices(cw_box box) {
    cc::Mat4 projection;
    cc::Mat4::createOrthographicOffCenter(box.left, box.right, box.bottom, box.top, -1024, 1024, &projection);
    theDirector()->pushMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION);
    theDirector()->loadMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION, projection);
    theDirector()->pushMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_MODELVIEW);
    theDirector()->loadMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_MODELVIEW, cc::Mat4::IDENTITY);
}

inline void popMatrices() {
    theDirector()->popMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_MODELVIEW);
    theDirector()->popMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION);
}
#endif

// Calls `draw` with `box` over the viewport, and the blend function with which a scene starts.
template <typename T, void (*draw)(T *, cw_box)> void drawInBox(void *object, cw_box box) {
    const GLint source = cw_get_(GL_BLEND_SRC_RGB);
    const GLint destination = cw_get_(GL_BLEND_DST_RGB);
    const bool blends = glIsEnabled(GL_BLEND) != 0;
    pushMatrices(box);
    // The engine skips a blend function that it thinks is set, but a class may have called GL directly.
    // Setting another function first defeats that cache.
    setBlend(GL_ONE, GL_ZERO);
    setBlend(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw(static_cast<T *>(object), box);
    // Restore the blend function, which the app's meshes inherit.
    setBlend(GL_ONE, GL_ZERO);
    setBlend(static_cast<GLenum>(source), static_cast<GLenum>(destination));
    if (blends) {
        glEnable(GL_BLEND);
    } else {
        setBlend(GL_ONE, GL_ZERO);
    }
    popMatrices();
}

inline void drawTexture(cc::Texture2D *texture, cw_box box) { texture->drawInRect(cc::Rect(0, 0, box.right, box.top)); }

inline cw_texture textureOf(cc::Texture2D *texture) {
    const cc::Size size = texture->getContentSizeInPixels();
    const int width = static_cast<int>(size.width);
    const int height = static_cast<int>(size.height);
    const bool isPadded = width != static_cast<int>(texture->getPixelsWide()) ||
                          height != static_cast<int>(texture->getPixelsHigh());
    const cw_texture described = {texture->getName(), width, height, isPadded,
                                  {drawInBox<cc::Texture2D, drawTexture>, texture}, !texture->hasPremultipliedAlpha()};
    return described;
}

inline cw_look lookOf(cc::Sprite *sprite) {
    const cc::Rect rect = sprite->getTextureRect();
    const cw_look look = {{rect.origin.x, rect.origin.y, rect.size.width, rect.size.height},
                          isFlippedX(sprite), isFlippedY(sprite), sprite->getDisplayedColor().r,
                          sprite->getDisplayedColor().g, sprite->getDisplayedColor().b, sprite->getDisplayedOpacity()};
    return look;
}

// Draws a sprite with `box` mapped onto its quad. That quad may be trimmed or stretched, whereas the port's
// has the size of its texture rectangle.
inline void drawSprite(void *node, cw_box box) {
    cc::Sprite *sprite = static_cast<cc::Sprite *>(static_cast<cc::Node *>(node));
    const float x = sprite->getQuad().bl.vertices.x;
    const float y = sprite->getQuad().bl.vertices.y;
    const float across = (sprite->getQuad().tr.vertices.x - x) / sprite->getTextureRect().size.width;
    const float up = (sprite->getQuad().tr.vertices.y - y) / sprite->getTextureRect().size.height;
    const cw_box onQuad = {x + across * box.left, y + up * box.bottom, x + across * box.right, y + up * box.top};
    drawInBox<cc::Node, drawUntransformed>(node, onQuad);
}

inline void endStep(const void *watched, cc::Node *node, float dt, cc::Texture2D *texture) {
    cw_watched_ *w = cw_watched_at_(watched);
    if (!w) return;
    static const std::string home = writablePath();
    const cc::Size window = theDirector()->getWinSize();
    const cc::Size own = node->getContentSize();
    cc::Size size = own.width * own.height > 0 ? own : window;
    if (texture) size = texture->getContentSize();

    cw_view view = cw_view();
    cw_look look;
    view.drawing.draw = drawInBox<cc::Node, drawUntransformed>;
    view.drawing.object = node;

    // Water that is a sprite of its texture shows only its rectangle, with its own flips and colour.
    cc::Sprite *sprite = dynamic_cast<cc::Sprite *>(node);
    if (sprite && texture && sprite->getTexture() == texture) {
        if (sprite->isTextureRectRotated()) cw_stop_(&w->recorder, "the water's sprite frame is rotated in its sheet");
        size = sprite->getTextureRect().size;
        look = lookOf(sprite);
        view.look = &look;
        view.drawing.draw = drawSprite;
    }

    // Drawing the node now would replace its render command while that command runs.
    if (isRendering()) cw_stop_(&w->recorder, "the water steps in a render command; step in update or draw");
    if (!node->isVisible() || size.width * size.height <= 0) view.drawing.draw = NULL;
    if (texture) view.texture = textureOf(texture);
    view.width = size.width;
    view.height = size.height;
    view.content_scale = theDirector()->getContentScaleFactor();
    view.window[0] = window.width;
    view.window[1] = window.height;
    view.home = home.c_str();
    cw_end_step(watched, dt, &view);
}

// The step may change the texture, so a lambda fetches it at the step's end. cocos2d-x 2.x builds as C++98,
// which has no lambdas, so there it is fetched at the start.
#if COCOS2D_VERSION < 0x00030000
typedef cc::Texture2D *TextureSource;
#define CW_TEXTURE_SOURCE_(texture) (texture)
inline cc::Texture2D *fetch(TextureSource source) { return source; }
#else
typedef std::function<cc::Texture2D *()> TextureSource;
#define CW_TEXTURE_SOURCE_(texture) ([&]() -> ::cocos2d::Texture2D * { return (texture); })
inline cc::Texture2D *fetch(const TextureSource &source) { return source(); }
#endif

struct Step {
    const void *watched;
    cc::Node *node;
    float dt;
    TextureSource texture;
    ~Step() { endStep(watched, node, dt, fetch(texture)); }
};

} // namespace detail
} // namespace cocos_water

// Makes the rest of the function one step, however it returns. `texture` may be null.
#define CW_UPDATE(node, dt, texture) \
    cw_begin_step(node);             \
    const ::cocos_water::detail::Step cw_step_ = {node, node, static_cast<float>(dt), CW_TEXTURE_SOURCE_(texture)}

// Makes the next statement one step of waves. The statement is skipped while they are drawn for a picture.
#define CW_WAVES_STEP(node, heights) \
    CW_AROUND_STEP_(node, heights, ::cocos_water::detail::endStep(node, node, 1 / 60.0F, NULL))

#endif
#endif
