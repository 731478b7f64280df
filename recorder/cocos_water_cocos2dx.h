// Records a cocos2d-x 3.x app as a capture that `cocos-water compare` can check. C++11.
//
//     cocos_water::start();                                   once, before the first scene is made
//
// Sprites, pgeRippleSprite and RippleEffectSprite need nothing more. PhysicsRippleSprite hides what
// it knows, so it needs these:
//
//     cocos_water::physicsCreated(pool, "pool.png", config);  straight after create
//     cocos_water::physicsRippled(pool, at, strength);        beside each addRipple
#ifndef COCOS_WATER_COCOS2DX_H
#define COCOS_WATER_COCOS2DX_H

#include <string>
#include <typeinfo>
#include <vector>

#include "cocos2d.h"

#include "cocos_water_follower.h"

// An app has only some of the listings.
#if __has_include("pgeRippleSprite.h")
#include "pgeRippleSprite.h"
#define CW_HAS_PGE_
#endif
#if __has_include("RippleEffectSprite.h")
#include "RippleEffectSprite.h"
#define CW_HAS_RING_
#endif

namespace cocos_water {
namespace detail {

namespace cc = cocos2d;

// The engine has no getters for the members that these three reach. None is ever instantiated.
struct OpenTextureCache : cc::TextureCache {
    static std::string pathOf(const cc::Texture2D *texture) {
        for (const auto &item : cc::Director::getInstance()->getTextureCache()->*&OpenTextureCache::_textures) {
            if (item.second == texture) return item.first;
        }
        return "";
    }
};

struct OpenDirector : cc::Director {
    static std::vector<cc::Node *> statsLabels() {
        auto director = getInstance();
        return {director->*&OpenDirector::_FPSLabel, director->*&OpenDirector::_drawnBatchesLabel,
                director->*&OpenDirector::_drawnVerticesLabel};
    }
};

struct OpenTransition : cc::TransitionScene {
    static std::vector<cc::Node *> scenes(cc::TransitionScene *transition) {
        return {transition->*&OpenTransition::_outScene, transition->*&OpenTransition::_inScene};
    }
};

// The running scene, or the two that a transition holds.
inline std::vector<cc::Node *> runningScenes() {
    cc::Scene *scene = cc::Director::getInstance()->getRunningScene();
    if (auto transition = dynamic_cast<cc::TransitionScene *>(scene)) return OpenTransition::scenes(transition);
    return std::vector<cc::Node *>(scene ? 1 : 0, scene);
}

inline bool isRing(cc::Node *node) {
#ifdef CW_HAS_RING_
    if (dynamic_cast<RippleEffectSprite *>(node)) return true;
#endif
    (void)node;
    return false;
}

// Whether a scene file can express the node's transform.
inline bool isFlat(cc::Node *node) {
    const cc::Vec3 turn =
        node->getRotationSkewX() == node->getRotationSkewY() ? node->getRotation3D() : cc::Vec3{1, 1, 1};
    return turn.x == 0 && turn.y == 0 && node->getSkewX() == 0 && node->getSkewY() == 0 && node->getPositionZ() == 0;
}

// An empty child of a PhysicsRippleSprite, which holds its settings. It is scheduled straight after
// its parent, so its update tells whether a call came before the parent's or after.
struct PhysicsWitness : cc::Node {
    std::string path;
    float quadCount[2] = {0, 0}, touchRadius = 0, updateInterval = 0;

    static PhysicsWitness *of(cc::Node *node) {
        for (auto child : node->getChildren()) {
            if (auto witness = dynamic_cast<PhysicsWitness *>(child)) return witness;
        }
        return nullptr;
    }

    void update(float) override;
};

class Adapter {
public:
    cw_follower follower = {};

    // Never destroyed, as the engine may be gone by then.
    static Adapter &instance() {
        static Adapter *adapter = new Adapter;
        return *adapter;
    }

    void start(const std::string &folder, unsigned long keepEvery) {
        if (_isOn) return;
        _isOn = true;
        _folder = folder;
        _keepEvery = keepEvery;
        follower.retain = [](void *node) { static_cast<cc::Node *>(node)->retain(); };
        follower.release = [](void *node) { static_cast<cc::Node *>(node)->release(); };
        cc::Director::getInstance()->getEventDispatcher()->addCustomEventListener(
            cc::Director::EVENT_AFTER_DRAW, [this](cc::EventCustom *) { afterDraw(); });
    }

    bool isOn() const { return _isOn; }

    // Scheduled last among the nodes' updates. A ring that is there now has its update in this
    // frame. One that a timer or a new scene brings later is drawn without one.
    void update(float dt) {
        _dt = dt;
        _hasTicked = true;
        for (auto scene : runningScenes()) noteRingUpdates(scene);
    }

    void noteCall(cc::Node *node, const char *call) { cw_follow_call(&follower, cw_entry(&follower, node), call); }

private:
    // What a node hands down to its children.
    struct Parent {
        cw_followed *entry;
        cc::Vec2 trim; // a trimmed sprite is logged by the corner of its picture, not its own
        bool isShown;
    };

    // Scheduled before the nodes' updates. A transition turns the engine's events off, the one after
    // the draw too, so its frames are ended here, when their pictures are gone.
    struct Latecomer {
        void update(float) { instance().endFrame(false); }
    } _latecomer;

    std::string _folder;
    unsigned long _keepEvery = 1;
    float _dt = 0;
    bool _isOn = false, _hasTicked = false;

    void noteRingUpdates(cc::Node *node) {
        if (isRing(node) && node->isRunning()) cw_follow_update(cw_entry(&follower, node));
        for (auto child : node->getChildren()) noteRingUpdates(child);
    }

    void afterDraw() {
        endFrame(true);
        auto scheduler = cc::Director::getInstance()->getScheduler();
        scheduler->unscheduleUpdate(&_latecomer);
        scheduler->unscheduleUpdate(this);
        if (!_isOn) return;
        scheduler->scheduleUpdate(&_latecomer, cc::Scheduler::PRIORITY_NON_SYSTEM_MIN, false);
        scheduler->scheduleUpdate(this, 0, false);
    }

    void endFrame(bool hasPicture) {
        // A draw with no update before it, the first or a paused one, is no frame of the capture.
        if (!_isOn || !_hasTicked) return;
        _hasTicked = false;
        auto director = cc::Director::getInstance();
        if (!follower.recorder) open();
        _isOn = cw_is_following(&follower);
        if (!_isOn) return;

        const auto scenes = runningScenes();
        const bool isShown = hasPicture && scenes.size() == 1;
        follower.spoils_picture = !isShown;
        for (auto scene : scenes) visit(scene, {nullptr, cc::Vec2(), isShown});
        if (auto notifications = director->getNotificationNode()) ignoreTree(notifications);
        for (auto label : OpenDirector::statsLabels()) {
            if (label && director->isDisplayStats()) ignore(label);
        }
        cw_follow_end_frame(&follower, _dt);
    }

    void open() {
        auto director = cc::Director::getInstance();
        auto view = director->getOpenGLView();
        const cc::Size size = director->getWinSize(), window = view->getFrameSize();
        const float zoom = view->getFrameZoomFactor() * static_cast<float>(view->getRetinaFactor());
        cw_follow_open(&follower, _folder.c_str(), size.width, size.height, director->getContentScaleFactor(),
                       director->getProjection() == cc::Director::Projection::_2D);
        cw_window(follower.recorder, static_cast<int>(window.width * zoom), static_cast<int>(window.height * zoom));
        cw_keep_every(follower.recorder, _keepEvery);
    }

    void visit(cc::Node *node, const Parent &parent) {
        const bool isShown = parent.isShown && node->isVisible();
        if (!isFlat(node) || dynamic_cast<cc::LabelProtocol *>(node)) {
            if (isShown) ignoreTree(node);
            return;
        }
        const bool draws = hasShader(node);
        if (!draws && node->getChildren().empty()) return;

        cw_followed *entry = cw_entry(&follower, node);
        if ((isRing(node) || PhysicsWitness::of(node)) && !entry->was_updated) {
            // A scene updates a node before it draws it, so this one is added with its first update.
            follower.spoils_picture |= isShown;
            return;
        }
        cc::Vec2 trim;
        const char *type = draftContent(node, entry, trim);
        if (!type && draws && isShown) ignore(node);

        const cc::Vec2 corner = cc::PointApplyTransform(trim, node->getNodeToParentTransform()) - parent.trim;
        cw_draft_placement(&follower, corner.x, corner.y, node->getScaleX(), node->getScaleY(),
                           node->getRotationSkewX(), node->isVisible());
        cw_follow(&follower, entry, type ? type : "Node", parent.entry, node->getLocalZOrder() < 0);
        for (auto child : node->getChildren()) visit(child, {entry, trim, isShown});
    }

    // A batch has a shader only to draw its children with.
    static bool hasShader(cc::Node *node) {
        return node->getGLProgramState() && !dynamic_cast<cc::SpriteBatchNode *>(node);
    }

    // Drafts what the node draws, and returns its type in a scene, or null if it has none.
    const char *draftContent(cc::Node *node, cw_followed *entry, cc::Vec2 &trim) {
        if (auto sprite = dynamic_cast<cc::Sprite *>(node)) return draftSprite(sprite, trim);
        if (auto layer = dynamic_cast<cc::LayerColor *>(node)) return draftColorLayer(layer);
        if (auto witness = PhysicsWitness::of(node)) return draftPhysics(*witness);
#ifdef CW_HAS_PGE_
        if (auto mesh = dynamic_cast<pgeRippleSprite *>(node)) return draftPge(mesh, entry);
#endif
        (void)entry;
        return nullptr;
    }

    const char *picture(const std::string &path) {
        if (path == "/cc_2x2_white_image") return cw_white_picture(&follower); // of a sprite with no texture
        // The engine reads the file, which may be inside the app's package.
        const auto read = [](cw_recorder *r, const char *file) {
            const cc::Data data = cc::FileUtils::getInstance()->getDataFromFile(file);
            cw_text_ content = {nullptr, 0, 0};
            cw_put_(r, &content, data.getBytes(), static_cast<size_t>(data.getSize()));
            return content;
        };
        return path.empty() ? nullptr : cw_follow_picture(&follower, path.c_str(), read);
    }

    void draftLook(cc::Node *node, const char *image, const cc::Rect &rect, bool flippedX, bool flippedY,
                   const cc::BlendFunc &blend) {
        const cc::Color3B color = node->getDisplayedColor();
        const cw_look look = {image, {rect.origin.x, rect.origin.y, rect.size.width, rect.size.height},
                              flippedX, flippedY, color.r, color.g, color.b, node->getDisplayedOpacity(),
                              blend.src, blend.dst};
        cw_draft_look(&follower, &look);
    }

    const char *draftSprite(cc::Sprite *sprite, cc::Vec2 &trim) {
        auto usual =
            cc::GLProgramCache::getInstance()->getGLProgram(cc::GLProgram::SHADER_NAME_POSITION_TEXTURE_COLOR_NO_MVP);
        const cc::Rect rect = sprite->getTextureRect();
        if (sprite->isTextureRectRotated() || rect.size.width <= 0 || rect.size.height <= 0) return nullptr;
        if (!isRing(sprite) && sprite->getGLProgram() != usual) return nullptr;
        const char *image = picture(OpenTextureCache::pathOf(sprite->getTexture()));
        if (!image) return nullptr;
        draftLook(sprite, image, rect, sprite->isFlippedX(), sprite->isFlippedY(), sprite->getBlendFunc());
        trim = sprite->getOffsetPosition();
        return isRing(sprite) ? "RippleEffectSprite" : "Sprite";
    }

    const char *draftColorLayer(cc::LayerColor *layer) {
        const cc::Size size = layer->getContentSize();
        if (dynamic_cast<cc::LayerGradient *>(layer) || size.width <= 0 || size.height <= 0) return nullptr;
        draftLook(layer, cw_white_picture(&follower), cc::Rect(0, 0, size.width, size.height), false, false,
                  layer->getBlendFunc());
        return "Sprite";
    }

    const char *draftPhysics(const PhysicsWitness &witness) {
        const char *image = picture(witness.path);
        if (!image) return nullptr;
        cw_string(&follower.draft, "image", image);
        cw_numbers(&follower.draft, "quad_count", witness.quadCount, 2);
        cw_number(&follower.draft, "touch_radius", witness.touchRadius);
        cw_number(&follower.draft, "update_interval", witness.updateInterval);
        return "PhysicsRippleSprite";
    }

#ifdef CW_HAS_PGE_
    const char *draftPge(pgeRippleSprite *mesh, cw_followed *entry) {
        const char *image = picture(OpenTextureCache::pathOf(mesh->getTexture()));
        if (!image) return nullptr;
        notePgeCalls(mesh, entry);
        const cc::Vec2 *drawn =
            mesh->getRippleList().empty() ? mesh->getTextureCoordinate() : mesh->getRippleCoordinate();
        cw_follow_array(entry, "tex_coords", &drawn->x, 2 * static_cast<size_t>(mesh->getBuffSize()));
        cw_string(&follower.draft, "image", image);
        cw_pair(&follower.draft, "quad_count", static_cast<float>(mesh->getQuadCountX()),
                static_cast<float>(mesh->getQuadCountY()));
        return "PgeRippleSprite";
    }

    // The ripples are public, and each shows which update first moved it. No call needs a line.
    void notePgeCalls(pgeRippleSprite *mesh, cw_followed *entry) {
        if (mesh->getInverse() != (entry->is_inverse != 0)) {
            entry->is_inverse = mesh->getInverse();
            cw_flag(&follower.draft, "inverse", entry->is_inverse);
            noteCall(mesh, "set_inverse");
            follower.spoils_picture = 1; // it shows a frame later if it came after the update
        }
        const auto &ripples = mesh->getRippleList();
        for (const RippleData *ripple : ripples) {
            entry->has_reflections |= !ripple->parent;
            // The front lags the time by one update.
            if (ripple->parent && ripple->runtime > 0 && ripple->currentRadius == 0) noteRipple(mesh, *ripple);
        }
        cw_follow_update(entry);
        // Until a first ripple has had an update, the listing draws from a buffer that is not filled.
        if (!ripples.empty() && ripples.front()->runtime == 0) follower.spoils_picture = 1;
    }

    void noteRipple(pgeRippleSprite *mesh, const RippleData &ripple) {
        const RippleType type = ripple.rippleType;
        cw_pair(&follower.draft, "at", ripple.center.x, ripple.center.y);
        cw_string(&follower.draft, "ripple_type",
                  type == RippleType::Rubber ? "rubber" : type == RippleType::Gel ? "gel" : "water");
        cw_number(&follower.draft, "strength", ripple.strength);
        cw_number(&follower.draft, "radius", ripple.radius);
        cw_number(&follower.draft, "cycle", ripple.rippleCycle);
        cw_number(&follower.draft, "lifespan", ripple.lifespan);
        noteCall(mesh, "add_ripple");
    }
#endif

    void ignore(cc::Node *node) {
        const cc::Size size = node->getContentSize();
        const bool mayBeEmpty = dynamic_cast<cc::LabelProtocol *>(node) || dynamic_cast<cc::Sprite *>(node);
        cw_warn_of_ignoring(&follower, typeid(*node).name(), mayBeEmpty || size.width * size.height > 0);
        const cc::Vec2 a = node->convertToWorldSpace({0, 0}), b = node->convertToWorldSpace({size.width, 0}),
                       c = node->convertToWorldSpace({0, size.height}),
                       d = node->convertToWorldSpace({size.width, size.height});
        const float corners[8] = {a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y};
        cw_follow_ignore(&follower, corners);
    }

    void ignoreTree(cc::Node *node) {
        if (!node->isVisible()) return;
        if (hasShader(node) || dynamic_cast<cc::LabelProtocol *>(node)) ignore(node);
        for (auto child : node->getChildren()) ignoreTree(child);
    }
};

inline void PhysicsWitness::update(float) {
    Adapter &adapter = Adapter::instance();
    if (adapter.isOn()) cw_follow_update(cw_entry(&adapter.follower, getParent()));
}

} // namespace detail

// Records from the next frame on, and keeps every nth picture. A relative folder is in the engine's
// writable path. Calls after the first do nothing.
inline void start(const std::string &folder = "capture", unsigned long keepEvery = 1) {
    auto files = cocos2d::FileUtils::getInstance();
    detail::Adapter::instance().start(files->isAbsolutePath(folder) ? folder : files->getWritablePath() + folder,
                                      keepEvery);
}

// Call it straight after PhysicsRippleSprite::create, with the same file and config.
template <typename Config> void physicsCreated(cocos2d::Node *node, const std::string &file, const Config &config) {
    if (!node) return;
    auto witness = new detail::PhysicsWitness;
    witness->path = cocos2d::FileUtils::getInstance()->fullPathForFilename(file);
    witness->quadCount[0] = static_cast<float>(config.quadCountX);
    witness->quadCount[1] = static_cast<float>(config.quadCountY);
    witness->touchRadius = static_cast<float>(config.touchRadius);
    witness->updateInterval = config.updateInterval;
    witness->scheduleUpdate();
    node->addChild(witness);
    witness->release();
}

// Call it beside PhysicsRippleSprite::addRipple. It accepts a null node.
inline void physicsRippled(cocos2d::Node *node, const cocos2d::Vec2 &at, float strength) {
    auto &adapter = detail::Adapter::instance();
    if (!node || !adapter.isOn()) return;
    cw_pair(&adapter.follower.draft, "at", at.x, at.y);
    cw_number(&adapter.follower.draft, "strength", strength);
    adapter.noteCall(node, "add_ripple");
}

// Call it beside the reset of either mesh node. It accepts a null node.
inline void wasReset(cocos2d::Node *node) {
    auto &adapter = detail::Adapter::instance();
    if (node && adapter.isOn()) adapter.noteCall(node, "reset");
}

} // namespace cocos_water

#endif
