// Records a water node of a cocos2d-x 3.x app alone. C++11. In the node's own class:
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

#if !defined(COCOS2D_VERSION) || COCOS2D_VERSION < 0x00030100 || COCOS2D_VERSION >= 0x00040000 || defined(AX_VERSION)
#error "this header is for cocos2d-x 3.1 to 3.17; on any other engine that draws with OpenGL, use cocos_water_alone.h"
#else
#define CW_HAS_COCOS2DX_

#include <string>

#include "cocos_water_alone.h"

namespace cocos_water {
namespace detail {

namespace cc = cocos2d;

// The engine has no getters for the members that the `Open` classes reach. None is ever instantiated.
struct OpenNode : cc::Node {
    static cc::Mat4 &modelView(cc::Node *node) { return node->*&OpenNode::_modelViewTransform; }
};

struct OpenRenderer : cc::Renderer {
    static bool isBusy() { return cc::Director::getInstance()->getRenderer()->*&OpenRenderer::_isRendering; }
};

// Until it ends, `box` fills the viewport and the engine blends as a scene starts.
class Looking {
public:
    explicit Looking(cw_box box) {
        cc::Mat4 projection;
        cc::Mat4::createOrthographicOffCenter(box.left, box.right, box.bottom, box.top, -1024, 1024, &projection);
        push(cc::MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION, projection);
        push(cc::MATRIX_STACK_TYPE::MATRIX_STACK_MODELVIEW, cc::Mat4::IDENTITY);
        cc::GL::blendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
    Looking(const Looking &) = delete;
    ~Looking() {
        // The app's meshes inherit the blend function, and the engine remembers what it set.
        cc::GL::blendFunc(static_cast<GLenum>(_source), static_cast<GLenum>(_destination));
        _blends ? glEnable(GL_BLEND) : cc::GL::blendFunc(GL_ONE, GL_ZERO);
        cc::Director::getInstance()->popMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_MODELVIEW);
        cc::Director::getInstance()->popMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION);
    }

private:
    const GLint _source = cw_get_(GL_BLEND_SRC_RGB), _destination = cw_get_(GL_BLEND_DST_RGB);
    const bool _blends = glIsEnabled(GL_BLEND) != 0;

    static void push(cc::MATRIX_STACK_TYPE stack, const cc::Mat4 &matrix) {
        cc::Director::getInstance()->pushMatrix(stack);
        cc::Director::getInstance()->loadMatrix(stack, matrix);
    }
};

inline cw_texture textureOf(cc::Texture2D *texture) {
    const auto draw = [](void *object, cw_box box) {
        const Looking looking(box);
        static_cast<cc::Texture2D *>(object)->drawInRect(cc::Rect(0, 0, box.right, box.top));
    };
    const cc::Size size = texture->getContentSizeInPixels();
    const int width = static_cast<int>(size.width), height = static_cast<int>(size.height);
    const bool isPadded = width != texture->getPixelsWide() || height != texture->getPixelsHigh();
    return {texture->getName(), width, height, isPadded, {draw, texture}};
}

inline cw_look lookOf(cc::Sprite *sprite) {
    const cc::Rect rect = sprite->getTextureRect();
    const cc::Color3B color = sprite->getDisplayedColor();
    return {{rect.origin.x, rect.origin.y, rect.size.width, rect.size.height},
            sprite->isFlippedX(), sprite->isFlippedY(), color.r, color.g, color.b, sprite->getDisplayedOpacity()};
}

// The app's own renderer may hold commands that are not due yet. This one is never destroyed, as
// the engine may be gone by then.
inline cc::Renderer *ownRenderer() {
    static cc::Renderer *renderer = nullptr;
    if (!renderer) (renderer = new cc::Renderer)->initGLView();
    return renderer;
}

inline void drawNode(void *object, cw_box box) {
    auto node = static_cast<cc::Node *>(object);
    auto sprite = dynamic_cast<cc::Sprite *>(node);
    const cc::Mat4 modelView = OpenNode::modelView(node);
    const cc::BlendFunc blend = sprite ? sprite->getBlendFunc() : cc::BlendFunc::ALPHA_PREMULTIPLIED;
    const Looking looking(box);
    if (sprite) sprite->setBlendFunc(cc::BlendFunc::ALPHA_PREMULTIPLIED);
    OpenNode::modelView(node).set(cc::Mat4::IDENTITY);
    node->draw(ownRenderer(), cc::Mat4::IDENTITY, cc::Node::FLAGS_TRANSFORM_DIRTY);
    ownRenderer()->render();
    OpenNode::modelView(node).set(modelView);
    if (sprite) sprite->setBlendFunc(blend);

    // The app may have queued the node's one command already. A draw that shows nothing sets it up again.
    glViewport(0, 0, 0, 0);
    node->draw(ownRenderer(), modelView, cc::Node::FLAGS_TRANSFORM_DIRTY);
    ownRenderer()->clean();
}

// A sprite's quad may be trimmed or stretched, and the port's has the size of its rectangle.
inline void drawSprite(void *node, cw_box box) {
    auto sprite = static_cast<cc::Sprite *>(static_cast<cc::Node *>(node));
    const cc::Size size = sprite->getTextureRect().size;
    const cc::Vec3 low = sprite->getQuad().bl.vertices, high = sprite->getQuad().tr.vertices;
    drawNode(node, {low.x, low.y, low.x + (high.x - low.x) * box.right / size.width,
                    low.y + (high.y - low.y) * box.top / size.height});
}

inline void endStep(const void *watched, cc::Node *node, float dt, cc::Texture2D *texture) {
    cw_watched_ *w = cw_watched_at_(watched);
    if (!w) return;
    static const std::string home = cc::FileUtils::getInstance()->getWritablePath();
    const cc::Size window = cc::Director::getInstance()->getWinSize(), own = node->getContentSize();
    cc::Size size = texture ? texture->getContentSize() : own.width * own.height > 0 ? own : window;
    cw_view view = {};
    cw_look look = {};
    view.drawing = {drawNode, node};
    auto sprite = dynamic_cast<cc::Sprite *>(node);
    if (sprite && texture && sprite->getTexture() == texture) {
        if (sprite->isTextureRectRotated()) cw_stop_(&w->recorder, "the water's sprite frame is rotated in its sheet");
        size = sprite->getTextureRect().size;
        look = lookOf(sprite);
        if (!sprite->isOpacityModifyRGB()) look.opacity = 255; // it does not reach the colours
        view.look = &look;
        view.drawing = {drawSprite, node};
    }
    // The node's command would be replaced while it runs.
    if (OpenRenderer::isBusy()) cw_stop_(&w->recorder, "the water steps in a render command; step in update or draw");
    if (!node->isVisible() || size.width * size.height <= 0) view.drawing = {};
    if (texture) view.texture = textureOf(texture);
    view.width = size.width;
    view.height = size.height;
    view.content_scale = cc::Director::getInstance()->getContentScaleFactor();
    view.window[0] = window.width;
    view.window[1] = window.height;
    view.home = home.c_str();
    cw_end_step(watched, dt, &view);
}

template <typename End> struct Finally {
    End &end;
    ~Finally() { end(); }
};

} // namespace detail
} // namespace cocos_water

// Makes the rest of the function one step, however it returns. `texture` may be null.
#define CW_UPDATE(node, dt, texture)                                                                     \
    cw_begin_step(node);                                                                                 \
    const float cw_dt_ = (dt);                                                                           \
    const auto cw_end_ = [&] { ::cocos_water::detail::endStep(node, node, cw_dt_, texture); };           \
    const ::cocos_water::detail::Finally<decltype(cw_end_)> cw_finally_{cw_end_}

// Makes the next statement one step of waves. It is left out while they are drawn for a picture.
#define CW_WAVES_STEP(node, heights) \
    CW_AROUND_STEP_(node, heights, ::cocos_water::detail::endStep(node, node, 1 / 60.0F, nullptr))

#endif
#endif
