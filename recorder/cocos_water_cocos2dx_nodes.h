// For cocos_water_cocos2dx.h: which of the engine's nodes a scene file can describe, and how.
// A function that returns `const char *` gives the reason why a node cannot be described, or null if it can.
#ifndef COCOS_WATER_COCOS2DX_NODES_H
#define COCOS_WATER_COCOS2DX_NODES_H

#include <cmath>
#include <typeinfo>
#include <vector>
#ifdef __GXX_ABI_VERSION
#include <cxxabi.h>
#endif

#include "cocos_water_alone_cocos2dx.h"
#include "cocos_water_follower.h"
#if COCOS2D_VERSION < 0x00030300
#include "ui/CCProtectedNode.h"
#endif

namespace cocos_water {
namespace detail {

// Each `Open` struct reads protected members of an engine class. A subclass may name such a member, and
// `object->*&Subclass::member` then reads it from any object of that class.
struct OpenTextureCache : cc::TextureCache {
    static cc::Texture2D *at(const std::string &path) {
        return cc::Director::getInstance()->getTextureCache()->getTextureForKey(path);
    }
    static std::string pathOf(const cc::Texture2D *texture) {
        for (const auto &item : cc::Director::getInstance()->getTextureCache()->*&OpenTextureCache::_textures) {
            if (item.second == texture) return item.first;
        }
        return "";
    }
};

struct OpenProtectedNode : cc::ProtectedNode {
    static const decltype(_protectedChildren) &children(cc::ProtectedNode *node) {
        return node->*&OpenProtectedNode::_protectedChildren;
    }
};

// All the node's children, including a widget's pictures and title, which getChildren omits.
inline std::vector<cc::Node *> allChildren(cc::Node *node) {
    std::vector<cc::Node *> all(node->getChildren().begin(), node->getChildren().end());
    if (auto widget = dynamic_cast<cc::ProtectedNode *>(node)) {
        for (auto child : OpenProtectedNode::children(widget)) all.push_back(child);
    }
    return all;
}

inline std::string nameOf(cc::Node *node) {
    std::string name = typeid(*node).name();
#ifdef __GXX_ABI_VERSION
    if (char *readable = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)) {
        name = readable;
        free(readable);
    }
#endif
    return name;
}

using Method = void (cc::Node::*)(cc::Renderer *, const cc::Mat4 &, uint32_t);

// Whether the node uses `Base`'s own `draw` or `visit`, and not an override. Only the virtual table can
// tell, so with Microsoft's compiler this is always true.
template <typename Base> bool inherits(cc::Node *node, Method method) {
#ifdef __GXX_ABI_VERSION
    static cc::Node *const plain = [] {
        cc::Node *made = Base::create();
        made->retain();
        return made;
    }();
    // In this ABI, a pointer to a virtual method starts with the method's offset in the table. On x86 that
    // has 1 added, which the division drops.
    size_t offset = 0;
    memcpy(&offset, &method, sizeof offset);
    const auto entry = [offset](cc::Node *of) { return (*reinterpret_cast<void ***>(of))[offset / sizeof(void *)]; };
    return entry(node) == entry(plain);
#else
    (void)node;
    (void)method;
    return true;
#endif
}

inline cc::Sprite *asSprite(cc::Node *node) {
    auto sprite = dynamic_cast<cc::Sprite *>(node);
    return sprite && inherits<cc::Sprite>(node, &cc::Node::draw) ? sprite : nullptr;
}

inline cc::LayerColor *asColorLayer(cc::Node *node) {
    auto layer = dynamic_cast<cc::LayerColor *>(node);
    return layer && inherits<cc::LayerColor>(node, &cc::Node::draw) ? layer : nullptr;
}

// Whether the node draws anything itself. A batch node only draws its children.
inline bool draws(cc::Node *node) {
    if (dynamic_cast<cc::LabelProtocol *>(node)) return true;
    if (auto particles = dynamic_cast<cc::ParticleSystem *>(node)) return particles->getParticleCount() > 0;
    return !dynamic_cast<cc::SpriteBatchNode *>(node) &&
           (node->getGLProgramState() || !inherits<cc::Node>(node, &cc::Node::draw));
}

#if COCOS2D_VERSION >= 0x00030300
struct OpenScene : cc::Scene {
    static cc::Camera *defaultCamera(cc::Scene *scene) { return scene->*&OpenScene::_defaultCamera; }
};

inline bool isCamera(cc::Node *node) { return dynamic_cast<cc::Camera *>(node); }

// Whether the node is the scene's default camera, and still agrees with the director's projection.
inline bool isUsualCamera(cc::Node *node) {
    if (!isCamera(node) || node != OpenScene::defaultCamera(node->getScene())) return false;
    const cc::Mat4 own = static_cast<cc::Camera *>(node)->getViewProjectionMatrix();
    const cc::Mat4 usual = cc::Director::getInstance()->getMatrix(cc::MATRIX_STACK_TYPE::MATRIX_STACK_PROJECTION);
    // These entries of a matrix turn and scale x and y, and the last two move them.
    for (int i : {0, 1, 4, 5, 12, 13}) {
        const float tolerance = i < 12 ? 1e-6F : 1e-4F;
        const bool isClose = std::abs(own.m[i] / own.m[15] - usual.m[i] / usual.m[15]) < tolerance;
        if (!isClose) return false;
    }
    return true;
}
#else
inline bool isCamera(cc::Node *) { return false; }
inline bool isUsualCamera(cc::Node *) { return false; }
#endif

// Whether the node can put pixels anywhere: it is a camera, or has an active grid or depth.
inline bool reachesEverywhere(cc::Node *node) {
    auto warp = dynamic_cast<cc::NodeGrid *>(node);
    const cc::Mat4 own = node->getNodeToParentTransform();
    const bool isWarped = warp && warp->getGrid() && warp->getGrid()->isActive();
    const bool hasDepth = own.m[2] != 0 || own.m[6] != 0 || own.m[14] != 0;
    return isCamera(node) || isWarped || hasDepth;
}

inline bool staysInItsSize(cc::Node *node) {
    const cc::Size size = node->getContentSize();
    const bool mayBeEmpty = dynamic_cast<cc::LabelProtocol *>(node) || asSprite(node);
    return (mayBeEmpty || size.width * size.height > 0) && !reachesEverywhere(node) &&
           !dynamic_cast<cc::ParticleSystem *>(node);
}

// Whether the node's transform is no more than its position, scale and rotation.
inline bool isFlat(cc::Node *node) {
    const cc::Mat4 own = node->getNodeToParentTransform();
    const float radiansPerDegree = 0.017453292F;
    const float angle = -node->getRotationSkewX() * radiansPerDegree;
    const float x = node->getScaleX();
    const float y = node->getScaleY();
    const float amiss = std::abs(own.m[0] - x * std::cos(angle)) + std::abs(own.m[1] - x * std::sin(angle)) +
                        std::abs(own.m[4] + y * std::sin(angle)) + std::abs(own.m[5] - y * std::cos(angle));
    const bool isWithinAScenesReach = std::abs(own.m[12]) + std::abs(own.m[13]) < 1e9F;
    return amiss <= 1e-3F * (std::abs(x) + std::abs(y)) && isWithinAScenesReach;
}

// Why neither the node nor its children can be described.
inline const char *whyNotItsTree(cc::Node *node) {
    // The caller has skipped the scene's usual camera.
    if (isCamera(node)) return "has been moved or added";
    if (reachesEverywhere(node)) return "has a grid action or depth";
    if (!isFlat(node)) return "is skewed";
    if (dynamic_cast<cc::LabelProtocol *>(node)) return "is text";
    if (dynamic_cast<cc::ProtectedNode *>(node)) return "is a widget";
    const bool isUsual = dynamic_cast<cc::SpriteBatchNode *>(node) || dynamic_cast<cc::NodeGrid *>(node) ||
                         (inherits<cc::Node>(node, &cc::Node::visit) && !dynamic_cast<cc::ClippingNode *>(node));
    return isUsual ? nullptr : "draws its children in a way of its own";
}

inline const char *draftImage(cw_follower &follower, cc::Texture2D *texture, bool isPremultiplied = true) {
    const std::string path = OpenTextureCache::pathOf(texture);
    if (path.empty()) return "shows a texture that came from no file, such as a render texture";
    cw_texture described = textureOf(texture);
    described.is_straight = !isPremultiplied;
    return cw_draft_image(&follower, path.c_str(), &described) ? nullptr : "has a texture with mipmaps or two filters";
}

struct OpenSprite : cc::Sprite {
    // Whether it is one quad of its rectangle's size. A batch has moved the quad to its own space.
    static bool isPlain(cc::Sprite *sprite) {
#if COCOS2D_VERSION >= 0x00030700
        if ((sprite->*&OpenSprite::_polyInfo).triangles.verts != &(sprite->*&OpenSprite::_quad).tl) return false;
#endif
        const cc::Size size = sprite->getTextureRect().size;
        const cc::Vec3 low = sprite->getQuad().bl.vertices;
        const cc::Vec3 high = sprite->getQuad().tr.vertices;
        return sprite->getBatchNode() || std::abs(high.x - low.x - size.width) + std::abs(high.y - low.y - size.height) < 0.01F;
    }
};

inline const char *draftSprite(cw_follower &follower, cc::Sprite *sprite, bool isRing, cc::Vec2 &trim) {
    auto usual = cc::GLProgramCache::getInstance()->getGLProgram(cc::GLProgram::SHADER_NAME_POSITION_TEXTURE_COLOR_NO_MVP);
    if (sprite->isTextureRectRotated()) return "has a sprite frame that is rotated in its sheet";
    if (!OpenSprite::isPlain(sprite)) return "is stretched, in nine parts or a polygon";
    if (!isRing && sprite->getGLProgram() != usual) return "has a shader of its own";
    if (const char *why = draftImage(follower, sprite->getTexture(), sprite->isOpacityModifyRGB())) return why;
    const cw_look look = lookOf(sprite);
    const cc::BlendFunc blend = sprite->getBlendFunc();
    if (const char *why = cw_draft_look(&follower, &look, blend.src, blend.dst)) return why;
    trim = sprite->getOffsetPosition();
    return nullptr;
}

inline const char *draftColorLayer(cw_follower &follower, cc::LayerColor *layer) {
    if (dynamic_cast<cc::LayerGradient *>(layer)) return "is a gradient";
    const cc::Size size = layer->getContentSize();
    const cc::Color3B color = layer->getDisplayedColor();
    const cw_look look = {{0, 0, size.width, size.height}, 0, 0, color.r, color.g, color.b, layer->getDisplayedOpacity()};
    cw_draft_white_image(&follower);
    return cw_draft_look(&follower, &look, layer->getBlendFunc().src, layer->getBlendFunc().dst);
}

} // namespace detail
} // namespace cocos_water

#endif
